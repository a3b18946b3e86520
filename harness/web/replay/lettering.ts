import { fitted, FONT, textWidth } from "../base/dom";
import { BLUE, INK, MUTED, PAPER } from "../base/palette";
import type { Geometry } from "./geometry";
import { drawBadge } from "./glyphs";
import type { Spot } from "./layout";
import type { Player } from "./player";
import type { Step } from "./timeline";
import type { Values } from "./values";

export const MOST_NAMED = 64;
const MOST_WORDED = 400;
const COMPASS = Array.from({ length: 8 }, (_, at): Spot => {
  return [Math.cos((at * Math.PI) / 4), Math.sin((at * Math.PI) / 4)];
});

type Label = [middle: Spot, width: number];

/** Writes in and beside the vertices of one frame, as far as there is room. */
export class Lettering {
  private readonly radius: number;
  private readonly count: number;
  private readonly small: number;
  /** The middle and the width of each name in words so far. */
  private readonly words: Label[] = [];
  /** The same for all that stands beside the vertices. */
  private readonly labels: Label[] = [];
  private readonly thinkers: [number, Step][] = [];

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly geometry: Geometry,
    private readonly player: Player,
    private readonly values: Values,
    private readonly size: number,
  ) {
    this.radius = geometry.radius;
    this.count = geometry.spots.length;
    this.small = Math.max(size * 0.7, Math.min(size * 0.85, this.radius * 0.85));
  }

  writeValue(vertex: number, step: Step | undefined): void {
    if (this.radius >= this.size * 0.5)
      this.writeInside(step?.value, this.geometry.spots[vertex], this.radius);
  }

  /** The vertex's name, its round and its proposal, each in a gap between its links. */
  annotate(vertex: number, step: Step | undefined, marks: Step["marks"]): void {
    const { radius, small } = this;
    const { timeline, time } = this.player;
    const isSmall = radius < this.size * 0.75;
    const name = timeline.graph.labels[vertex] || timeline.graph.names[vertex];
    const isWord = Number.isNaN(Number(name));
    // Close neighbours on a map make every vertex small, though there is room for their names.
    if (isSmall && this.count > (isWord ? MOST_WORDED : MOST_NAMED)) return;
    const [x, y] = this.geometry.spots[vertex];
    const [forName, forRound, forProposal] = this.geometry.clearings(
      vertex,
      timeline.neighbours[vertex],
    );
    if (isWord) this.writeWord(fitted(name, small, small * 9), [x, y], forName);
    else this.writeBeside(fitted(name, small, small * 6), [x, y], forName, MUTED, 400);
    if ((isSmall && this.count > MOST_NAMED / 2) || timeline.faults.outage(vertex, time)) return;
    const hasRounds = step && timeline.recording.style !== "events";
    const round = step?.halted ? "✓" : hasRounds ? `r${step.round}` : "";
    const words = [round, timeline.faults.flaw(vertex, time), step && this.values.role(step)]
      .filter(Boolean)
      .join(" ");
    if (timeline.end > 0) this.writeBeside(words, [x, y], forRound, BLUE, 700);
    const proposal = marks.find(([mark]) => mark === "proposal");
    if (proposal && !this.values.onEdges) {
      const [right, down] = forProposal.map((part) => part * radius * 1.6);
      const spot: Spot = [this.inView(x + right, radius * 0.6), y + down];
      drawBadge(this.pen, spot, radius * 0.55, this.values.swatch(String(proposal[1])).fill);
      this.writeInside(String(proposal[1]), spot, radius * 0.68);
    } else if (step) {
      this.thinkers.push([vertex, step]);
    }
  }

  /** Comes last, to find the places that are left. */
  writeThoughts(): void {
    for (const [vertex, step] of this.thinkers) this.writeLines(vertex, this.values.thoughts(step));
  }

  /** Towards the middle of the picture, past the other labels, if there is a free place. */
  private writeLines(vertex: number, lines: string[]): void {
    if (lines.length === 0) return;
    const { pen, small, geometry } = this;
    const [x, y] = geometry.spots[vertex];
    const room = Math.min(small * 14, geometry.nearest([x, y], vertex)[1] * 0.95);
    if (room < small * 6) return;
    const [offset, height] = [this.radius * 1.35 + small * 1.9, small * 1.2];
    const isLow = y > pen.canvas.clientHeight / 2 + 1;
    const top = isLow ? y - offset - height * (lines.length - 1) : y + offset;
    const texts = lines.map((line) => fitted(line, small, room));
    const width = Math.max(...texts.map((text) => textWidth(text, small)));
    const inwards = x > pen.canvas.clientWidth / 2 ? -width : width;
    const starts: Spot[] = [
      [x, top],
      [x + inwards / 2, top],
      [x + inwards * 1.4, y - (height * (lines.length - 1)) / 2],
      [x, top + height * (isLow ? -1 : 1)],
    ];
    const places = starts
      .map(([middle, first]) =>
        texts.map((_, line): Spot => [this.inView(middle, width / 2 + 2), first + line * height]),
      )
      .find((spots) => spots.every((spot) => this.clears(this.labels, spot, width)));
    places?.forEach((place, index) => this.writeOnPaper(texts[index], place, INK));
  }

  private clears(others: Label[], [x, y]: Spot, width: number): boolean {
    return others.every(
      ([[otherX, otherY], other]) =>
        Math.abs(otherX - x) > (width + other) / 2 + 2 || Math.abs(otherY - y) > this.small,
    );
  }

  private inView(x: number, half: number): number {
    return Math.max(half, Math.min(x, this.pen.canvas.clientWidth - half));
  }

  private placeBeside(text: string, [x, y]: Spot, [dx, dy]: Spot): Spot {
    const { radius, small } = this;
    const half = textWidth(text, small) / 2 + Math.min(textWidth(text, small) / 10, small / 2);
    const wanted = x + dx * radius * 1.35 + Math.max(-1, Math.min(1, dx * 1.3)) * half;
    const centre = this.inView(wanted, half);
    // What the edge of the picture pushes back onto its vertex goes above or below it.
    const down = Math.abs(centre - wanted) < 3 ? dy : Math.sign(dy) || 1;
    return [centre, y + down * (radius * 1.35 + small * 0.55)];
  }

  private writeBeside(text: string, spot: Spot, way: Spot, ink: string, weight: number): void {
    const place = this.placeBeside(text, spot, way);
    this.labels.push([place, textWidth(text, this.small)]);
    this.write(text, place, this.small, ink, weight);
  }

  /** Where it covers no other name, and seems to be no other vertex's. Or else not at all. */
  private writeWord(text: string, spot: Spot, best: Spot): void {
    const { small } = this;
    const width = textWidth(text, small);
    const gap = ([x, y]: Spot, [otherX, otherY]: Spot) =>
      Math.hypot(
        Math.max(0, Math.abs(x - otherX) - width / 2),
        Math.max(0, Math.abs(y - otherY) - small / 2),
      );
    const isFree = (place: Spot) => {
      const own = gap(place, spot);
      return (
        this.clears(this.words, place, width) &&
        this.geometry.spots.every((it) => gap(place, it) >= own)
      );
    };
    const place = [best, ...COMPASS].map((way) => this.placeBeside(text, spot, way)).find(isFree);
    if (!place) return;
    this.words.push([place, width]);
    this.writeOnPaper(text, place, MUTED);
  }

  /** Links may run beneath it. */
  private writeOnPaper(text: string, [x, y]: Spot, ink: string): void {
    const { pen, small } = this;
    const [width, height] = [textWidth(text, small) + 4, small * 1.1];
    this.labels.push([[x, y], width]);
    Object.assign(pen, { fillStyle: PAPER, globalAlpha: 0.75 });
    pen.fillRect(x - width / 2, y - height / 2, width, height);
    pen.globalAlpha = 1;
    this.write(text, [x, y], small, ink, 400);
  }

  private writeInside(value: string | undefined, spot: Spot, room: number): void {
    const label = this.values.label(value);
    const size = Math.min(room * 1.15, (room * 1.5 * 20) / textWidth(label, 20));
    this.write(label, spot, size, this.values.swatch(value).text, 700);
  }

  private write(text: string, [x, y]: Spot, size: number, colour: string, weight: number): void {
    Object.assign(this.pen, {
      font: `${weight} ${size}px ${FONT}`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: colour,
    });
    this.pen.fillText(text, x, y + size * 0.04);
  }
}

import { fitted, FONT, svg, textWidth } from "../base/dom";
import { FAINT, INK, PAPER, VERMILION, WIRE } from "../base/palette";
import { commas, listed } from "../base/words";
import { rulerFor } from "../plots/axes";
import { CHAIN, kindOf, type PacketKind } from "./glyphs";
import { inWords } from "./operations";
import { keyOf, strokeOf } from "./spacetime_key";
import type { Origin, Scene } from "./story";
import type { Packet, Timeline } from "./timeline";
import type { Values } from "./values";

export const MOST_PACKETS = 4000;
/** Lets a text be read over strokes. */
const HALO = { stroke: PAPER, "stroke-width": 3, "paint-order": "stroke" };

/** A time, and a height in the picture. */
type Point = [time: number, y: number];

/** A line for each vertex with time running to the right, and a stroke for each packet. */
export class Diagram {
  readonly root: SVGSVGElement;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
  private readonly radius: number;
  private readonly size: number;

  constructor(
    private readonly timeline: Timeline,
    private readonly story: Scene[],
    private readonly values: Values,
    readonly rows: number[],
    private readonly period: [number, number],
    [width, height, size]: [number, number, number],
  ) {
    this.size = size;
    const names = rows.map((vertex) =>
      fitted(timeline.graph.labels[vertex] || timeline.graph.names[vertex], size * 0.85, size * 6),
    );
    this.left = Math.max(...names.map((name) => textWidth(name, size * 0.85))) + size * 1.6;
    this.root = svg(
      "svg",
      {
        width,
        height,
        viewBox: `0 0 ${width} ${height}`,
        role: "img",
        "font-family": FONT,
        "font-size": size * 0.85,
      },
      svg("title", {}, "Space–time diagram"),
      svg("rect", { width, height, fill: PAPER }),
    );
    const key = keyOf(timeline, story.length > 0, width, size);
    this.root.append(...key.shapes);
    [this.right, this.top, this.bottom] = [width - size * 1.4, key.height, height - size * 2.7];
    this.radius = Math.min(size * 0.75, ((this.bottom - this.top) / rows.length) * 0.4);
    const shown = new Set(rows);
    const packets = timeline
      .packetsBetween(...period)
      .filter(({ from, to }) => shown.has(from) && shown.has(to));
    const labels = this.drawCuts();
    this.drawAxis(packets.length);
    this.drawChain();
    rows.forEach((vertex, row) => {
      this.root.append(
        svg(
          "text",
          {
            x: this.left - size * 1.1,
            y: this.y(vertex) + size * 0.3,
            "text-anchor": "end",
            fill: INK,
          },
          names[row],
        ),
      );
      this.root.append(
        svg("path", {
          class: "life",
          d: `M${this.left} ${this.y(vertex)}H${this.right}`,
          stroke: WIRE,
          "stroke-width": 2,
        }),
      );
    });
    this.drawPackets(packets.slice(0, MOST_PACKETS), labels);
    rows.forEach((vertex) => this.drawLife(vertex));
    rows.forEach((vertex) => this.drawOperations(vertex));
  }

  x(time: number): number {
    const [first, last] = this.period;
    return (
      this.left +
      ((Math.max(first, Math.min(time, last)) - first) / (last - first)) * (this.right - this.left)
    );
  }

  timeAt(x: number): number {
    const [first, last] = this.period;
    return first + Math.max(0, (x - this.left) / (this.right - this.left)) * (last - first);
  }

  private get rowHeight(): number {
    return (this.bottom - this.top) / this.rows.length;
  }

  private y(vertex: number): number {
    return this.top + (this.rows.indexOf(vertex) + 0.5) * this.rowHeight;
  }

  /** A path for as much of the line as lies in the period. */
  private stretch([start, from]: Point, [end, to]: Point): string {
    const [first, last] = this.period;
    if (start > last || end < first) return "";
    const at = (time: number, y: number) => {
      const inside = Math.max(first, Math.min(time, last));
      const shift = inside === time ? 0 : ((inside - time) / (end - start)) * (to - from);
      return `${this.x(time).toFixed(1)} ${(y + shift).toFixed(1)}`;
    };
    return `M${at(start, from)}L${at(end, to)}`;
  }

  /** A partition shades its smaller side, and a cut runs beside its sender. Returns their words. */
  private drawCuts(): SVGElement[] {
    const { rows, rowHeight, timeline } = this;
    const size = Math.min(this.size * 0.8, rowHeight * 0.4);
    const namesOf = (vertices: number[]) => listed(vertices.map((it) => timeline.graph.names[it]));
    const labels: SVGElement[] = [];
    for (const { kind, side, vertices, to = [], from, until } of timeline.faults.all) {
      if (kind !== "cut" || side === "larger") continue;
      if (from > this.period[1] || (until ?? Infinity) < this.period[0]) continue;
      const x = this.x(from);
      const width = Math.max(3, this.x(until ?? Infinity) - x);
      const label = (words: string, y: number) => {
        const style = { x: x + 3, y, fill: VERMILION, "font-size": size, ...HALO };
        if (textWidth(words, size) < width) labels.push(svg("text", style, words));
      };
      const isIn = (row: number) => vertices.includes(rows[row]);
      for (const row of [...rows.keys()].filter(isIn)) {
        if (side) {
          if (isIn(row - 1)) continue;
          let count = 1;
          while (isIn(row + count)) count++;
          const [y, height] = [this.top + (row + 0.04) * rowHeight, (count - 0.08) * rowHeight];
          const fill = strokeOf("partition", size).stroke;
          this.root.append(svg("rect", { class: "partition", x, y, width, height, fill }));
          label(`${namesOf(vertices)} cut off`, row === 0 ? y + size : y + height - size * 0.25);
        } else {
          const way = Math.sign(to[0] - rows[row]);
          const y = this.y(rows[row]) + way * this.radius * 1.2;
          const d = `M${x} ${y}h${width}`;
          this.root.append(svg("path", { class: "cut", d, ...strokeOf("cut", this.size) }));
          label(`cut to ${namesOf(to)}`, y + size * (0.35 + way * 0.7));
        }
      }
    }
    return labels;
  }

  private drawAxis(packets: number): void {
    const { size, period } = this;
    const centred = { "text-anchor": "middle", fill: INK };
    for (const { value, text } of rulerFor(
      { label: "" },
      period.map((time) => time / 1e6),
      (this.right - this.left) / (size * 4),
      false,
    ).ticks) {
      if (value * 1e6 < period[0] || value * 1e6 > period[1]) continue;
      const x = this.x(value * 1e6);
      this.root.append(svg("path", { d: `M${x} ${this.top}V${this.bottom}`, stroke: FAINT }));
      this.root.append(svg("text", { x, y: this.bottom + size, ...centred }, text));
    }
    const count = this.timeline.steps.length;
    let part = this.rows.length < count ? `; ${this.rows.length} of ${count} vertices` : "";
    if (packets > MOST_PACKETS) part += `; the first ${commas(MOST_PACKETS)} packets`;
    const number = this.timeline.recording.style === "events" ? "depth" : "round";
    const caption = this.timeline.recording.realTime
      ? `real time (ms); each circle ends an operation, with its number${part}`
      : `virtual time (ms); each circle is a step, with its ${number}${part}`;
    this.root.append(
      svg(
        "text",
        {
          x: this.right / 2 + size,
          y: this.bottom + size * 2.3,
          "font-size": size * Math.min(0.85, this.right / textWidth(caption, size)),
          ...centred,
        },
        caption,
      ),
    );
  }

  private drawChain(): void {
    const [first, last] = this.period;
    const isShown = ({ vertex }: Origin) => this.rows.includes(vertex);
    const at = ({ time, vertex }: Origin): Point => [time, this.y(vertex)];
    for (const scene of this.story.filter(isShown)) {
      if (scene.line.kind !== "step") continue;
      const d = scene.causes
        .filter(isShown)
        .map((cause) => this.stretch(at(cause), at(scene)))
        .join("");
      this.root.append(svg("path", { class: "chain", d, ...strokeOf("chain", this.size) }));
      if (scene.time < first || scene.time > last) continue;
      const [cx, cy] = [this.x(scene.time), this.y(scene.vertex)];
      this.root.append(svg("circle", { cx, cy, r: this.radius * 1.5, fill: CHAIN }));
    }
  }

  /** The `labels` lie over the packets, and under the crosses. */
  private drawPackets(packets: Packet[], labels: SVGElement[]): void {
    const paths = { control: "", message: "", resent: "", lost: "" };
    const arm = Math.min(this.size * 0.28, this.rowHeight * 0.14);
    // A lost packet stops just short of its receiver. Halfway it might be on a bystander's line.
    const gap = Math.min(this.rowHeight * 0.3, this.radius * 1.8);
    for (const packet of packets) {
      const [from, to] = [this.y(packet.from), this.y(packet.to)];
      const end = packet.lost ? to - Math.sign(to - from) * gap : to;
      paths[kindOf(packet)] += this.stretch([packet.sent, from], [packet.gone, end]);
      if (!packet.lost || packet.gone > this.period[1]) continue;
      paths.lost += `M${this.x(packet.gone).toFixed(1)} ${end.toFixed(1)}m${-arm} ${-arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
    }
    for (const [kind, d] of Object.entries(paths)) {
      if (kind === "lost") this.root.append(...labels);
      this.root.append(svg("path", { class: kind, d, ...strokeOf(kind as PacketKind, this.size) }));
    }
  }

  /** As bars above the vertex's line, each with its words where they have room. */
  private drawOperations(vertex: number): void {
    const [first, last] = this.period;
    const size = Math.min(this.size * 0.85, this.radius * 1.3);
    const y = this.y(vertex) - this.radius - size * 0.3;
    const shown = this.timeline.operations[vertex].filter(
      ({ start, end }) => start <= last && end >= first,
    );
    for (const [index, operation] of shown.slice(0, MOST_PACKETS).entries()) {
      const kind = operation.contradicts ? "contradiction" : "operation";
      // The gap tells it from one that follows at once.
      const start = this.x(operation.start) + 1.5;
      const end = Math.max(this.x(operation.end) - 1.5, start + 4);
      const words = inWords(operation);
      const bar = { class: kind, d: `M${start} ${y}H${end}`, ...strokeOf(kind, size) };
      this.root.append(svg("path", bar, svg("title", {}, words)));
      const next = shown.at(index + 1);
      const room = (next ? this.x(next.start) : this.right + this.size) - start;
      if (room < size * 3) continue;
      this.root.append(
        svg(
          "text",
          { x: start, y: y - size * 0.45, fill: INK, "font-size": size, ...HALO },
          fitted(words, size, room - size / 2),
        ),
      );
    }
  }

  private drawLife(vertex: number): void {
    const [first, last] = this.period;
    const { radius } = this;
    const y = this.y(vertex);
    for (const { kind, from, until } of this.timeline.faults.of(vertex)) {
      if (kind !== "crash" && kind !== "stop" && kind !== "absent" && kind !== "byzantine")
        continue;
      if (from > last || (until ?? Infinity) < first) continue;
      const [start, end] = [this.x(from), this.x(until ?? Infinity)];
      // One that is too short to see stands upright, and shows past a step's circle.
      const d =
        end - start < radius
          ? `M${start} ${y - 2 * radius}v${4 * radius}`
          : `M${start} ${y}H${end}`;
      this.root.append(svg("path", { d, ...strokeOf(kind, Math.min(this.size, 2 * radius)) }));
    }
    const steps = this.timeline.steps[vertex].filter(({ time }) => time >= first && time <= last);
    for (const [index, { time, round, value }] of steps.entries()) {
      const { fill, text } = this.values.swatch(value);
      // A step that the next one follows closely makes way for it.
      if (index + 1 < steps.length && this.x(steps[index + 1].time) - this.x(time) < 2 * radius) {
        this.root.append(
          svg("circle", { cx: this.x(time), cy: y, r: radius / 3, fill, stroke: INK }),
        );
        continue;
      }
      const size = radius * (round < 10 ? 1.35 : round < 100 ? 1.1 : 0.8);
      this.root.append(
        svg("circle", { cx: this.x(time), cy: y, r: radius, fill, stroke: INK }),
        svg(
          "text",
          {
            x: this.x(time),
            y: y + size * 0.36,
            fill: text,
            "font-size": size,
            "font-weight": 700,
            "text-anchor": "middle",
          },
          String(round),
        ),
      );
    }
  }
}

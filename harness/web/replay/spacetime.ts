import { fitted, FONT, html, onResize, replace, svg, textSize, textWidth } from "../base/dom";
import { FAINT, INK, PAPER, WIRE } from "../base/palette";
import { rulerFor } from "../plots/axes";
import { exportButton } from "../plots/figure";
import { CHAIN, kindOf, type PacketKind } from "./glyphs";
import { inWords } from "./operations";
import type { Player } from "./player";
import { keyOf, strokeOf } from "./spacetime_key";
import type { Origin, Scene } from "./story";
import { distancesFrom, type Timeline } from "./timeline";
import type { Values } from "./values";

const MOST_ROWS = 16;
const MOST_PACKETS = 4000;
/** How many typical delays one page of the diagram spans. */
const PAGE_DELAYS = 14;
/** But no page need have fewer events than this, and a story is worth a crowded one. */
const [PAGE_EVENTS, STORY_PAGE_EVENTS] = [150, 1500];

/** All the vertices if they fit, and otherwise those nearest to `centre`. */
function rowsAround(timeline: Timeline, centre: number): number[] {
  if (timeline.steps.length <= MOST_ROWS) return timeline.steps.map((_, vertex) => vertex);
  return [...distancesFrom(timeline.neighbours, centre).keys()]
    .slice(0, MOST_ROWS)
    .sort((a, b) => a - b);
}

/** A line for each vertex with time running to the right, and a stroke for each packet. */
class Diagram {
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
    this.drawAxis();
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
          d: `M${this.left} ${this.y(vertex)}H${this.right}`,
          stroke: WIRE,
          "stroke-width": 2,
        }),
      );
    });
    this.drawPackets();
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

  private y(vertex: number): number {
    return (
      this.top + ((this.rows.indexOf(vertex) + 0.5) / this.rows.length) * (this.bottom - this.top)
    );
  }

  private drawAxis(): void {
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
    const part = this.rows.length < count ? `; ${this.rows.length} of ${count} vertices` : "";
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
    const at = ({ time, vertex }: Origin) => `${this.x(time)} ${this.y(vertex)}`;
    for (const scene of this.story.filter(isShown)) {
      if (scene.line.kind !== "step" || scene.time < first || scene.time > last) continue;
      const d = scene.causes
        .filter(isShown)
        .map((cause) => `M${at(cause)}L${at(scene)}`)
        .join("");
      this.root.append(
        svg("path", { class: "chain", d, ...strokeOf("chain", this.size) }),
        svg("circle", {
          cx: this.x(scene.time),
          cy: this.y(scene.vertex),
          r: this.radius * 1.5,
          fill: CHAIN,
        }),
      );
    }
  }

  private drawPackets(): void {
    const [first, last] = this.period;
    const paths = { control: "", message: "", resent: "", lost: "" };
    const shown = new Set(this.rows);
    const packets = this.timeline
      .packetsBetween(first, last)
      .filter(({ from, to }) => shown.has(from) && shown.has(to));
    for (const packet of packets.slice(0, MOST_PACKETS)) {
      const at = (time: number) => {
        const share = (time - packet.sent) / (packet.arrival - packet.sent);
        return `${this.x(time).toFixed(1)} ${(this.y(packet.from) * (1 - share) + this.y(packet.to) * share).toFixed(1)}`;
      };
      paths[kindOf(packet)] +=
        `M${at(Math.max(first, packet.sent))}L${at(Math.min(last, packet.gone))}`;
      if ((packet.fate === "delivered" && !packet.corrupted) || packet.gone > last) continue;
      const arm = this.size * 0.28;
      paths.lost += `M${at(packet.gone)}m${-arm} ${-arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
    }
    for (const [kind, d] of Object.entries(paths))
      this.root.append(svg("path", { d, ...strokeOf(kind as PacketKind, this.size) }));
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
      const halo = { stroke: PAPER, "stroke-width": 3, "paint-order": "stroke" };
      this.root.append(
        svg(
          "text",
          { x: start, y: y - size * 0.45, fill: INK, "font-size": size, ...halo },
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

/** The page of the diagram that holds the player's moment. A click moves that moment. */
export function spacetimeView(player: Player, values: Values): HTMLElement {
  const { timeline } = player;
  const area = html("div", { class: "area spacetime" });
  const future = html("div", { class: "future" });
  const byTime = Math.round(timeline.end / (timeline.typicalDelay * PAGE_DELAYS));
  const fill = player.story.length > 0 ? STORY_PAGE_EVENTS : PAGE_EVENTS;
  const pages = Math.max(1, Math.min(byTime, Math.ceil(timeline.eventTimes.length / fill)));
  const span = (timeline.end || timeline.typicalDelay) / pages;
  const pageNow = () => Math.min(pages - 1, Math.floor(player.time / span));
  const draw = (dimensions: [number, number, number]) =>
    new Diagram(
      timeline,
      player.story,
      values,
      rowsAround(timeline, player.selection?.[0] ?? 0),
      [pageNow() * span, (pageNow() + 1) * span],
      dimensions,
    );

  let diagram: Diagram | undefined;
  let drawnFor = "";
  const update = () => {
    if (area.clientWidth === 0) return;
    const wanted = String([pageNow(), player.selection?.[0], area.clientWidth, area.clientHeight]);
    if (!diagram || wanted !== drawnFor) {
      [diagram, drawnFor] = [draw([area.clientWidth, area.clientHeight, textSize()]), wanted];
      replace(area, diagram.root, future);
    }
    future.hidden = player.time >= timeline.end;
    Object.assign(future.style, {
      left: `${diagram.x(player.time)}px`,
      top: `${diagram.top}px`,
      height: `${diagram.bottom - diagram.top}px`,
    });
  };
  player.watch(update);
  onResize(area, update);
  area.addEventListener("click", (event) =>
    player.seek(diagram?.timeAt(event.clientX - area.getBoundingClientRect().left) ?? 0),
  );
  return html(
    "figure",
    {},
    area,
    exportButton(
      () => "space-time",
      () => draw([1100, 620, 18]).root,
    ),
  );
}

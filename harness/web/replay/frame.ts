import { INK, MUTED, PAPER, VALUES, WIRE } from "../base/palette";
import type { Geometry } from "./geometry";
import {
  CHAIN,
  disc,
  drawAbsences,
  drawCrashes,
  drawOneWayCut,
  drawPackets,
  drawRings,
  drawStops,
  drawTraitors,
  HALO,
  kindOf,
  type LinkKind,
  linkStyle,
  type PacketKind,
  paint,
} from "./glyphs";
import type { Spot } from "./layout";
import { Lettering, MOST_NAMED } from "./lettering";
import type { Player } from "./player";
import type { Step, Timeline } from "./timeline";
import type { Values } from "./values";

type Link = [number, number];

/** Paints one moment of a run. */
export class Frame {
  private readonly timeline: Timeline;
  private readonly time: number;
  private readonly stepCounts: number[];
  private readonly now: (Step | undefined)[];
  private readonly radius: number;
  private readonly wire: number;
  /** All that can have influenced the selected vertex. */
  private readonly ball?: Set<number>;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly geometry: Geometry,
    private readonly player: Player,
    private readonly values: Values,
    private readonly size: number,
  ) {
    this.timeline = player.timeline;
    this.time = player.time;
    this.stepCounts = geometry.spots.map((_, vertex) => this.timeline.stepCount(vertex, this.time));
    this.now = this.stepCounts.map((count, vertex) => this.timeline.steps[vertex][count - 1]);
    this.radius = geometry.radius;
    this.wire = Math.max(0.8, Math.min(this.radius / 8, size / 8));
    if (player.selectedVertex !== null && !this.timeline.recording.still)
      this.ball = this.timeline.influence(player.selectedVertex, this.time);
  }

  private links(style: Parameters<typeof paint>[1], links: Link[]): void {
    paint(this.pen, style, () => links.forEach(([u, v]) => this.geometry.trace(this.pen, u, v)));
  }

  private spotsWhere(chosen: (vertex: number) => unknown): Spot[] {
    return this.geometry.spots.filter((_, vertex) => chosen(vertex));
  }

  /** Those that last throughout the run, or else those of the others that are there now. */
  drawWires(lasting: boolean): void {
    const { faults, lastingEdges, changingEdges } = this.timeline;
    const links = lasting
      ? lastingEdges
      : changingEdges.filter(([u, v]) => !faults.missing(u, v, this.time));
    // One stroke each is far quicker than one path that crosses itself thousands of times.
    for (const link of links) this.links({ stroke: WIRE, width: this.wire }, [link]);
    if (lasting || !this.timeline.usesMissingLinks) return;
    for (const [u, v] of changingEdges) {
      if (faults.missing(u, v, this.time)) this.links(linkStyle("missing", this.wire), [[u, v]]);
    }
  }

  /** Behind the steps of the story so far, and the messages between them. */
  drawChain(): void {
    for (const { line, vertex, time, causes } of this.player.story) {
      if (line.kind !== "step") continue;
      const sent = causes.filter((cause) => cause.time <= this.time);
      this.links(
        { stroke: CHAIN, width: this.radius * 0.7 },
        sent.map((cause) => [cause.vertex, vertex]),
      );
      if (time <= this.time)
        paint(this.pen, { fill: CHAIN }, () =>
          disc(this.pen, this.geometry.spots[vertex], this.radius * 1.4),
        );
    }
  }

  /** Behind the selected link, or the ball. */
  drawHalo(): void {
    const { selection } = this.player;
    if (selection?.length === 2)
      this.links({ stroke: HALO, width: this.wire * 4 + this.size }, [selection]);
    const { ball } = this;
    if (!ball || this.radius < this.size * 0.5) return;
    const inside = this.timeline.graph.edges.filter(
      ([u, v]) => ball.has(u) && ball.has(v) && !this.timeline.faults.missing(u, v, this.time),
    );
    for (const link of inside) this.links({ stroke: HALO, width: this.radius * 1.5 }, [link]);
    for (const vertex of ball)
      paint(this.pen, { fill: HALO }, () =>
        disc(this.pen, this.geometry.spots[vertex], this.radius * 1.85),
      );
  }

  drawLinkNews(): void {
    const { graph, steps, neighbours, recording, faults } = this.timeline;
    const links: Record<Exclude<LinkKind, "missing">, Link[]> = {
      matched: [],
      clash: [],
      failed: [],
      cut: [],
      addressed: [],
    };
    const oneWay: Link[] = [];
    if (this.timeline.hasAddressed && this.time < this.timeline.end) {
      const flying = this.timeline.packetsBetween(this.time, this.time);
      links.addressed = flying
        .filter(({ addressed, label }) => addressed && label === "data")
        .map(({ from, to }) => [from, to]);
    }
    if (this.values.matches)
      links.matched = this.now.flatMap((step, u) =>
        this.values.partners(u, step?.value).map((v): Link => [u, v]),
      );
    for (const [u, v] of graph.edges) {
      const [first, second] = [this.now[u], this.now[v]];
      if (this.timeline.changingEdges.length > 0 && faults.missing(u, v, this.time)) continue;
      const ways = (
        [
          [u, v],
          [v, u],
        ] as Link[]
      ).filter(([a, b]) => faults.cut(a, b, this.time));
      if (ways.length === 2) links.cut.push([u, v]);
      else oneWay.push(...ways);
      if (!first || !second || !this.values.clash(first.value, second.value)) continue;
      // Values of different rounds were never meant to fit together.
      const behind = first.round < second.round ? first : second;
      if (!this.timeline.synchronized || first.round === second.round || behind.halted)
        links.clash.push([u, v]);
    }
    // A check is decided in the next step, but belongs beside the proposals that it judges.
    const ahead = recording.style === "events" ? -1 : 0;
    const failed = new Map<string, Link>();
    this.stepCounts.forEach((count, u) => {
      for (const [mark, port] of steps[u][count + ahead]?.marks ?? []) {
        const v = neighbours[u][port] as number | undefined;
        if (mark === "failed-check" && v !== undefined && !this.values.relayed)
          failed.set(`${Math.min(u, v)} ${Math.max(u, v)}`, [u, v]);
      }
    });
    links.failed = [...failed.values()];
    this.links({ stroke: PAPER, width: this.wire * 1.6 }, links.cut);
    for (const kind of ["addressed", "matched", "clash", "failed", "cut"] as const) {
      for (const link of links[kind]) this.links(linkStyle(kind, this.wire), [link]);
    }
    for (const [u, v] of oneWay)
      drawOneWayCut(this.pen, this.geometry.spots[u], this.geometry.way(u, v), this.wire * 5);
  }

  /**
   * A finished perfect matching of a board is a tiling. A domino's colour says which way it lies,
   * and whether it begins on a black square. Returns false for anything else.
   */
  drawDominoes(): boolean {
    const { squares, spots } = this.geometry;
    if (!squares || !this.values.isPerfectMatching || !this.timeline.recording.still) return false;
    const [width, height] = squares.size.map((length) => Math.min(length, this.size * 4));
    this.now.forEach((step, u) => {
      for (const v of this.values.partners(u, step?.value)) {
        const [x, y] = squares.places[u];
        const { fill } = VALUES[((x + y) % 2) + (squares.places[v][1] === y ? 0 : 2)];
        const [across, down] = this.geometry.way(u, v);
        paint(this.pen, { fill, stroke: INK, width: this.wire }, () =>
          this.pen.rect(
            spots[u][0] - width / 2,
            spots[u][1] - height / 2,
            across + width,
            down + height,
          ),
        );
      }
    });
    return true;
  }

  drawPackets(): void {
    const { timeline, time } = this;
    if (time >= timeline.end) return;
    // Two close vertices make all of them small, but a few packets can still keep their shapes.
    const size = Math.max(this.now.length <= MOST_NAMED ? 3.2 : 1.2, this.radius * 0.24);
    const spots: Record<PacketKind, Spot[]> = { control: [], message: [], resent: [], lost: [] };
    for (const packet of timeline.packetsBetween(time - timeline.typicalDelay * 0.6, time)) {
      if (packet.sent === time || (packet.gone < time && !packet.lost)) continue;
      const share = (Math.min(time, packet.gone) - packet.sent) / (packet.arrival - packet.sent);
      const kind = packet.lost && packet.gone <= time ? "lost" : kindOf(packet);
      spots[kind].push(this.geometry.along(packet.from, packet.to, share, size * 1.15));
    }
    for (const kind of ["control", "message", "resent", "lost"] as const)
      drawPackets(this.pen, kind, spots[kind], size);
  }

  /** What a vertex did last stays on show, but not for ever once it has halted. */
  private marksOf(vertex: number): Step["marks"] {
    const step = this.now[vertex];
    return !step || (step.halted && this.time >= step.time + this.timeline.typicalDelay)
      ? []
      : step.marks;
  }

  drawVertices(): void {
    const { pen, radius, now } = this;
    drawRings(
      pen,
      this.spotsWhere((v) =>
        this.marksOf(v).some(([mark]) => mark === "winner" || mark === "accepted"),
      ),
      radius,
    );
    now.forEach((_, vertex) => this.drawVertex(vertex));
    const lettering = new Lettering(pen, this.geometry, this.player, this.values, this.size);
    now.forEach((step, vertex) => lettering.writeValue(vertex, step));
    const { faults } = this.timeline;
    const out = (kind: string) =>
      this.spotsWhere((v) => faults.outage(v, this.time)?.kind === kind);
    drawTraitors(
      pen,
      this.spotsWhere((v) => faults.at(v, this.time, "byzantine")),
      radius,
    );
    drawCrashes(pen, out("crash"), radius);
    drawStops(pen, out("stop"), radius);
    drawAbsences(pen, out("absent"), radius);
    now.forEach((step, vertex) => lettering.annotate(vertex, step, this.marksOf(vertex)));
    lettering.writeThoughts();
  }

  /** Where vertices are too small for a halo to show, all but the ball is dimmed. */
  drawSelection(): void {
    const { pen, radius, ball } = this;
    if (ball && radius < this.size * 0.5) {
      pen.globalAlpha = 0.7;
      pen.fillStyle = PAPER;
      pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
      pen.globalAlpha = 1;
      for (const vertex of ball)
        paint(pen, { fill: HALO }, () => disc(pen, this.geometry.spots[vertex], radius * 1.85));
      for (const vertex of ball) this.drawVertex(vertex);
    }
    const selected = this.spotsWhere((v) => v === this.player.selectedVertex);
    paint(pen, { stroke: INK, width: Math.max(2.5, radius / 5) }, () =>
      selected.forEach((spot) => disc(pen, spot, radius * 1.04)),
    );
  }

  private drawVertex(vertex: number): void {
    const { pen, radius } = this;
    if (this.timeline.faults.at(vertex, this.time, "absent")) return;
    const { fill } = this.values.swatch(this.now[vertex]?.value);
    // Among thousands of dots, only those that would vanish are worth an outline.
    const stroke = radius >= 6 ? INK : fill === PAPER ? MUTED : undefined;
    paint(pen, { fill, stroke, width: Math.max(0.7, radius / 14) }, () =>
      disc(pen, this.geometry.spots[vertex], radius),
    );
  }
}

import type { Graph, Mark, Recording } from "../base/data";
import { Faults } from "./faults";
import { type Operation, operationsIn } from "./operations";

export interface Step {
  time: number;
  round: number;
  /** As JSON. */
  value: string;
  state: string;
  halted: boolean;
  marks: [Mark, number][];
  /** Where its sequential code then waits. */
  waitingLine?: string;
  /** In the event style: what made it step, from or about whom, and the message or timer. */
  cause?: { kind: string; peer: number; words: string };
}

const FATES = ["delivered", "lost", "cut", "receiver-down"] as const;

export interface Packet {
  sent: number;
  arrival: number;
  /** When it is last seen: at its arrival, or where it comes to grief. */
  gone: number;
  from: number;
  to: number;
  round: number;
  label: string;
  payload: string;
  bits: number;
  fate: (typeof FATES)[number];
  resent: boolean;
  /** What a fault by round loses never sets off, but is shown as if it had. */
  setsOff: boolean;
  /** It arrives whole, as far as a synchronizer is concerned. */
  intact: boolean;
  /** That is not so, or its message goes with its link. */
  lost: boolean;
  /** It goes to an identifier, not along a link. */
  addressed: boolean;
}

/** How many items at the start of a sorted list pass the test. */
export function countWhile<T>(items: ArrayLike<T>, passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each vertex's neighbours, in the order of its ports. */
export function neighboursIn(graph: Graph): number[][] {
  const neighbours = graph.names.map((): number[] => []);
  for (const [u, v] of graph.edges) {
    neighbours[u].push(v);
    neighbours[v].push(u);
  }
  let arc = 0;
  return neighbours.map((list) => {
    const byPort = list.sort((a, b) => a - b).slice();
    if (graph.ports) for (const neighbour of list) byPort[graph.ports[arc++]] = neighbour;
    return byPort;
  });
}

/** The distance of each vertex within `radius` of `source`, nearest first. */
export function distancesFrom(
  neighbours: number[][],
  source: number,
  radius = Infinity,
): Map<number, number> {
  const distances = new Map([[source, 0]]);
  for (const [vertex, distance] of distances) {
    if (distance === radius) break;
    for (const next of neighbours[vertex])
      if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return distances;
}

/** A recorded run, indexed so that any moment of it can be looked up quickly. */
export class Timeline {
  readonly neighbours: number[][];
  readonly steps: Step[][];
  /** By vertex. */
  readonly operations: Operation[][];
  /** In order of sending. */
  readonly packets: Packet[] = [];
  readonly packetsTo: Packet[][];
  readonly packetsFrom: Packet[][];
  /** For each round, when the last vertex to reach it does. */
  readonly roundTimes: number[] = [];
  /** Every time at which a vertex steps or a packet ends its way. */
  readonly eventTimes: Float64Array;
  readonly typicalDelay: number;
  readonly end: number;
  readonly faults: Faults;
  readonly lastingEdges: Graph["edges"];
  readonly changingEdges: Graph["edges"];
  readonly hasAddressed: boolean;
  /** For each round, when the first vertex reaches it. */
  private readonly firstTimes: number[] = [];
  /** For each packet, when it and all before it are gone. */
  private readonly allGone: number[] = [];

  /** `finish` is when the result says that the run ended, if it is about this very run. */
  constructor(
    readonly graph: Graph,
    readonly recording: Recording,
    finish?: number,
  ) {
    this.neighbours = neighboursIn(graph);
    this.steps = graph.names.map(() => []);
    this.operations = operationsIn(recording, graph.names.length);
    this.packetsTo = graph.names.map(() => []);
    this.packetsFrom = graph.names.map(() => []);
    const { texts, causes = [] } = recording;
    let lastStep = 0;
    for (const [index, step] of recording.steps.entries()) {
      const [time, vertex, round, value, state, halted, marks, line] = step;
      const [kind, peer, words] = causes.slice(3 * index, 3 * index + 3);
      this.steps[vertex].push({
        time,
        round,
        value: texts[value],
        state: texts[state],
        halted: halted > 0,
        marks,
        waitingLine: line === undefined ? undefined : texts[line],
        cause: causes.length > 0 ? { kind: texts[kind], peer, words: texts[words] } : undefined,
      });
      this.roundTimes[round] = lastStep = time;
      this.firstTimes[round] ??= time;
    }
    for (let round = 0; round < this.roundTimes.length; round++) {
      this.roundTimes[round] = Math.max(
        this.roundTimes[round] ?? 0,
        this.roundTimes[round - 1] ?? 0,
      );
    }

    const delays = Float64Array.from(
      recording.packets
        .slice(0, 50_000)
        .filter((delay, at) => at % 10 === 1 && (delay > 0 || recording.realTime)),
    ).sort();
    // Real messages may take no time, and the operations then set the pace.
    const pace = recording.realTime
      ? (recording.steps[recording.steps.length >> 1]?.[0] ?? 0) / (recording.steps.length || 1)
      : 0;
    this.typicalDelay = Math.max(delays[delays.length >> 1] ?? 0, pace) || 1e6;
    this.faults = new Faults(
      recording.faults,
      (round, vertices) => this.timeOfRound(round, vertices),
      this.typicalDelay,
    );
    this.lastingEdges = graph.edges.filter(([u, v]) => !this.faults.changes(u, v));
    this.changingEdges = graph.edges.filter(([u, v]) => this.faults.changes(u, v));
    for (let at = 0; at < recording.packets.length; at += 10)
      this.addPacket(recording.packets.slice(at, at + 10));
    this.markOverflows();
    this.hasAddressed = this.packets.some((packet) => packet.addressed);

    const allHalt = this.steps.every((steps) => steps.at(-1)?.halted);
    const lastNews = this.packets.reduce(
      (last, { label, arrival }) => (label === "ack" ? last : Math.max(last, arrival)),
      lastStep,
    );
    this.end = recording.cutAt ?? finish ?? (allHalt ? lastStep : lastNews);
    const times = [
      ...recording.steps.map(([time]) => time),
      ...this.packets.map((packet) => packet.gone),
    ];
    this.eventTimes = Float64Array.from(times).sort();
  }

  private addPacket([
    sent,
    delay,
    from,
    to,
    round,
    label,
    payload,
    bits,
    fate,
    flags,
  ]: number[]): void {
    const { texts } = this.recording;
    const setsOff = (flags & 16) === 0;
    if (!setsOff) delay = this.typicalDelay;
    const arrival = sent + delay;
    const intact = FATES[fate] === "delivered" && (flags & 4) === 0;
    const addressed = (flags & 8) !== 0;
    const needsLink = texts[label] === "data" && !addressed;
    const packet: Packet = {
      sent,
      arrival,
      gone: arrival,
      from,
      to,
      round,
      bits,
      label: texts[label],
      payload: texts[payload],
      fate: FATES[fate],
      resent: (flags & 1) !== 0,
      setsOff,
      intact,
      lost: !intact || (needsLink && this.faults.takesAway(from, to, round)),
      addressed,
    };
    if (packet.fate !== "delivered") {
      // A packet's fate is recorded as it leaves, but it must not show before the fault that seals it.
      const cause = (
        packet.fate === "cut" ? this.faults.cutsFrom(from, to) : this.faults.of(to)
      ).find(
        (fault) =>
          fault.from <= arrival &&
          (fault.until ?? Infinity) > sent &&
          (packet.fate === "cut" || ["crash", "stop", "absent"].includes(fault.kind)),
      );
      const usual = sent + Math.round(delay * (packet.fate === "receiver-down" ? 0.8 : 0.5));
      packet.gone = packet.fate === "lost" ? usual : Math.max(usual, cause?.from ?? 0);
    }
    this.allGone.push(Math.max(packet.gone, this.allGone.at(-1) ?? 0));
    this.packets.push(packet);
    this.packetsTo[to].push(packet);
    this.packetsFrom[from].push(packet);
  }

  /** A full downlink loses a packet as it arrives, when its fate has long been recorded. */
  private markOverflows(): void {
    const { overflows = [], texts } = this.recording;
    const keyOf = (...parts: (number | string)[]) => parts.join(" ");
    const alike = new Map<string, Packet[]>();
    for (const packet of overflows.length > 0 ? this.packets : []) {
      const key = keyOf(packet.arrival, packet.from, packet.to, packet.round, packet.payload);
      if (packet.intact) alike.set(key, [...(alike.get(key) ?? []), packet]);
    }
    for (let at = 0; at < overflows.length; at += 5) {
      const key = keyOf(...overflows.slice(at, at + 4), texts[overflows[at + 4]]);
      Object.assign(alike.get(key)?.pop() ?? {}, { intact: false, lost: true });
    }
  }

  /** Whether a vertex's step t sees exactly what its neighbours sent in step t − 1. */
  get synchronized(): boolean {
    return this.recording.style !== "events" && this.recording.style !== "none";
  }

  /** Whether control packets also cross the links that are not there, as a synchronizer's do. */
  get usesMissingLinks(): boolean {
    return this.synchronized && this.changingEdges.length > 0;
  }

  /** How many steps the vertex has taken by then. */
  stepCount(vertex: number, time: number): number {
    return countWhile(this.steps[vertex], (step) => step.time <= time);
  }

  stepAt(vertex: number, time: number): Step | undefined {
    return this.steps[vertex][this.stepCount(vertex, time) - 1];
  }

  /** The packets that are under way at some time from `first` to `last`. */
  packetsBetween(first: number, last: number): Packet[] {
    return this.packets
      .slice(
        countWhile(this.allGone, (gone) => gone < first),
        countWhile(this.packets, (packet) => packet.sent <= last),
      )
      .filter((packet) => packet.gone >= first);
  }

  /** When the first of these vertices takes that round's step or, if they sit it out, anybody takes
   * that or a later one. */
  timeOfRound(round: number, vertices: number[]): number {
    const own = vertices.flatMap((vertex) => {
      const steps = this.steps[vertex];
      const step = steps.at(countWhile(steps, (earlier) => earlier.round < round));
      return step?.round === round ? [step.time] : [];
    });
    if (own.length > 0) return Math.min(...own);
    for (let later = round; later < this.firstTimes.length; later++)
      if (later in this.firstTimes) return this.firstTimes[later];
    return Infinity;
  }

  /** The lowest and highest round among the vertices that still run; at the end, the last round. */
  roundsAt(time: number): [number, number] {
    let [lowest, highest] = [Infinity, 0];
    for (let vertex = 0; vertex < this.steps.length; vertex++) {
      const step = this.stepAt(vertex, time);
      // A traitor that follows a script takes no steps.
      const isOut =
        this.faults.outage(vertex, time)?.byRound || this.faults.at(vertex, time, "byzantine");
      if (!step?.halted && !isOut) lowest = Math.min(lowest, step?.round ?? 0);
      highest = Math.max(highest, step?.round ?? 0);
    }
    return [Math.min(lowest, highest), highest];
  }

  /** The vertices that can have influenced this one's state by then. */
  influence(vertex: number, time: number): Set<number> {
    const now = this.stepAt(vertex, time);
    if (this.synchronized && !this.hasAddressed && this.changingEdges.length === 0)
      return new Set(distancesFrom(this.neighbours, vertex, now?.round ?? 0).keys());
    // Without rounds on a fixed graph, follow the messages backwards. A later one may carry news of an earlier one.
    const heardUntil = new Map([[vertex, now?.time ?? 0]]);
    for (
      let index = countWhile(this.packets, (packet) => packet.sent <= time) - 1;
      index >= 0;
      index--
    ) {
      const { from, to, sent, arrival, label, lost } = this.packets[index];
      const counts = label === "data" && !lost && arrival <= (heardUntil.get(to) ?? -1);
      if (counts && !heardUntil.has(from)) heardUntil.set(from, sent);
    }
    return new Set(heardUntil.keys());
  }
}

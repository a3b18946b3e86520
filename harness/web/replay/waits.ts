// What a round-style vertex waits for. It follows from the past alone, as in actors/synchronizers,
// so that a later fault changes nothing of it.
import { listed } from "../base/words";
import type { Packet, Timeline } from "./timeline";

/** A signal, and the vertices that owe it in each round. */
type Stage = [signal: string, owing: number[]];

/** One vertex's synchronizer at one moment. */
export class Waits {
  /** The synchronizer's, which goes on counting while the protocol sleeps. */
  readonly round: number;
  private readonly heard: Packet[];
  private readonly sent: Packet[];

  constructor(
    private readonly timeline: Timeline,
    private readonly vertex: number,
    time: number,
  ) {
    // These two answer what another vertex has sent, and say nothing of their sender's round.
    const sent = timeline.packetsFrom[vertex].filter(
      ({ sent, label }) => sent <= time && label !== "ack" && label !== "received",
    );
    const heard = timeline.packetsTo[vertex].filter((it) => it.intact && it.arrival <= time);
    this.round = [...sent, ...heard.filter(({ label }) => label === "advance")].reduce(
      (latest, { round, label }) => Math.max(latest, round + Number(label === "advance")),
      timeline.stepAt(vertex, time)?.round ?? 0,
    );
    this.heard = heard.filter(({ round }) => round === this.round);
    this.sent = sent.filter(({ round }) => round === this.round);
  }

  inWords(): string {
    const { style, reachesAll } = this.timeline.recording;
    const stages = reachesAll ? this.amongAll() : style === "alpha" ? this.alpha() : this.inTree();
    for (const [signal, owing] of stages) {
      const labels = signal === "round" ? ["data", "empty"] : [signal];
      const senders = new Set(
        this.heard.filter(({ label }) => labels.includes(label)).map(({ from }) => from),
      );
      const names = [...new Set(owing)]
        .filter((other) => !senders.has(other))
        .map((other) => this.timeline.graph.names[other]);
      const what = signal === "round" ? `round ${this.round}` : `“${signal}”`;
      if (names.length > 0) return `${what} from ${listed(names)}`;
    }
    // Packets have come that it is too slow, or too busy, to have taken in.
    return "its own next step";
  }

  private hasLeft(other: number): boolean {
    const last = this.timeline.steps[other].at(-1);
    return (
      (last !== undefined && last.halted && last.round < this.round) ||
      this.timeline.faults.hasEnded(other, this.round)
    );
  }

  private alpha(): Stage[] {
    return [["round", this.timeline.neighbours[this.vertex].filter((it) => !this.hasLeft(it))]];
  }

  private receipts(): Stage {
    const letters = this.sent.filter(({ label, setsOff }) => label === "data" && setsOff);
    return ["received", letters.map(({ to }) => to)];
  }

  /** The tree of β and γ is then a star around the first vertex. */
  private amongAll(): Stage[] {
    const { vertex, timeline } = this;
    const others = [...timeline.steps.keys()].filter((other) => other !== vertex);
    const hearsAll = vertex === 0 || timeline.recording.style === "alpha";
    return [this.receipts(), hearsAll ? ["safe", others] : ["advance", [0]]];
  }

  private inTree(): Stage[] {
    const { vertex, timeline } = this;
    const { parents = [], bridges = [] } = timeline.recording.clusters ?? {};
    const childrenOf = (it: number) => timeline.neighbours[it].filter((v) => parents[v] === it);
    const rootOf = (it: number): number => (parents[it] === null ? it : rootOf(parents[it]));
    const isOver = (it: number): boolean => this.hasLeft(it) && childrenOf(it).every(isOver);
    const [children, parent] = [childrenOf(vertex), [parents[vertex] ?? []].flat()];
    const between: Stage[] = [
      ["cluster-safe", parent],
      ["neighbour-safe", bridges[vertex].filter((other) => !isOver(rootOf(other)))],
      ["ready", children],
    ];
    return [
      this.receipts(),
      ["safe", children],
      ...(timeline.recording.style === "gamma" ? between : []),
      ["advance", parent],
    ];
  }
}

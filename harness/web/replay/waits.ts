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
    // All has come, but is still in a queue.
    return "nobody: it is busy";
  }

  /** A vertex expects an answer to each of these, and sends none to those that it knows have left. */
  private sentTo(...labels: string[]): number[] {
    return this.sent.filter((it) => it.setsOff && labels.includes(it.label)).map(({ to }) => to);
  }

  private alpha(): Stage[] {
    return [["round", this.sentTo("data", "empty")]];
  }

  /** The tree of β and γ is then a star around the first vertex. */
  private amongAll(): Stage[] {
    const { vertex, timeline } = this;
    const others = [...timeline.steps.keys()].filter((other) => other !== vertex);
    const hearsAll = vertex === 0 || timeline.recording.style === "alpha";
    return [["received", this.sentTo("data")], hearsAll ? ["safe", others] : ["advance", [0]]];
  }

  private inTree(): Stage[] {
    const { vertex, timeline } = this;
    const { parents = [] } = timeline.recording;
    const children = timeline.neighbours[vertex].filter((other) => parents[other] === vertex);
    const parent = [parents[vertex] ?? []].flat();
    const between: Stage[] = [
      ["cluster-safe", parent],
      ["neighbour-safe", this.sentTo("neighbour-safe")],
      ["ready", children],
    ];
    return [
      ["received", this.sentTo("data")],
      ["safe", children],
      ...(timeline.recording.style === "gamma" ? between : []),
      ["advance", parent],
    ];
  }
}

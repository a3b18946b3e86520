import type { Fault } from "../base/data";

export function holds(fault: Fault, time: number): boolean {
  return fault.from <= time && time < (fault.until ?? Infinity);
}

const linkKey = (u: number, v: number) => `${Math.min(u, v)} ${Math.max(u, v)}`;

/** A run's faults and changes, all by time, and indexed by whom they strike. */
export class Faults {
  readonly all: Fault[] = [];
  private readonly cuts: { fault: Fault; senders: Set<number>; receivers: Set<number> }[];
  /** As they were given, for those by round. */
  private readonly inRounds = new Map<Fault, Fault>();
  private readonly byOwner = new Map<number | string, Fault[]>();

  /** `timeOf` tells when those vertices reach a round. What has no length is shown for a `blink`. */
  constructor(
    given: Fault[],
    timeOf: (round: number, vertices: number[]) => number,
    blink: number,
  ) {
    for (const fault of given) {
      const timed = (at: number) => (fault.byRound ? timeOf(at, fault.vertices) : at);
      const from = timed(fault.from);
      if (from === Infinity) continue;
      let until = fault.until === null ? Infinity : timed(fault.until);
      if (fault.kind === "corrupt") until = from + blink;
      const byTime = { ...fault, from, until: until === Infinity ? null : until };
      if (fault.byRound) this.inRounds.set(byTime, fault);
      this.add(byTime);
    }
    this.cuts = this.all
      .filter(({ kind }) => kind === "cut")
      .map((fault) => ({ fault, senders: new Set(fault.vertices), receivers: new Set(fault.to) }));
  }

  private add(fault: Fault): void {
    const [u, v] = fault.vertices;
    const owner = fault.kind === "missing" ? linkKey(u, v) : u;
    if (!this.byOwner.has(owner)) this.byOwner.set(owner, []);
    this.byOwner.get(owner)?.push(fault);
    this.all.push(fault);
  }

  has(kind: Fault["kind"]): boolean {
    return this.all.some((fault) => fault.kind === kind);
  }

  of(vertex: number): Fault[] {
    return this.byOwner.get(vertex) ?? [];
  }

  /** The first of these kinds that holds for the vertex then. */
  at(vertex: number, time: number, ...kinds: Fault["kind"][]): Fault | undefined {
    return this.of(vertex).find((fault) => kinds.includes(fault.kind) && holds(fault, time));
  }

  /** Why the vertex takes no steps then, if it does not. */
  outage(vertex: number, time: number): Fault | undefined {
    return (
      this.at(vertex, time, "absent") ??
      this.at(vertex, time, "stop") ??
      this.at(vertex, time, "crash")
    );
  }

  /** A word for what else is amiss with the vertex then, or nothing. */
  flaw(vertex: number, time: number): string {
    if (this.at(vertex, time, "corrupt")) return "scrambled";
    if (this.at(vertex, time, "byzantine")) return "traitor";
    if (this.at(vertex, time, "slow")) return "slow";
    const hasRestarted = this.of(vertex).some(
      ({ amnesia, until }) => amnesia && (until ?? Infinity) <= time,
    );
    return hasRestarted ? "restarted" : "";
  }

  /** Those that ever lose what goes from `u` to `v`. */
  cutsFrom(u: number, v: number): Fault[] {
    return this.cuts.filter((it) => it.senders.has(u) && it.receivers.has(v)).map((it) => it.fault);
  }

  cut(u: number, v: number, time: number): Fault | undefined {
    return this.cutsFrom(u, v).find((fault) => holds(fault, time));
  }

  /** Whether some link is at some time cut in one direction alone. */
  hasOneWayCut(): boolean {
    return this.cuts.some(
      ({ fault: { vertices, to = [], from } }) =>
        to.length > 0 && !this.cut(to[0], vertices[0], from),
    );
  }

  /** Whether the edge ever comes or goes. */
  changes(u: number, v: number): boolean {
    return this.byOwner.has(linkKey(u, v));
  }

  /** Whether a change by round loses this round's message, since its link is gone before it is read. */
  takesAway(u: number, v: number, round: number): boolean {
    return (this.byOwner.get(linkKey(u, v)) ?? []).some((fault) => {
      const rounds = this.inRounds.get(fault);
      return rounds && (holds(rounds, round) || holds(rounds, round + 1));
    });
  }

  missing(u: number, v: number, time: number): Fault | undefined {
    return this.byOwner.get(linkKey(u, v))?.find((fault) => holds(fault, time));
  }
}

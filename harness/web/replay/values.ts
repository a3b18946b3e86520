import { format } from "d3-format";
import type { Outcome } from "../base/data";
import { BINARY, OUTCOMES, type Swatch, UNSET, VALUES } from "../base/palette";
import type { Step, Timeline } from "./timeline";

function problemOf({ options, result }: Outcome): string {
  return (options.model ?? result.checker ?? result.protocol ?? "")
    .toLowerCase()
    .trim()
    .split(/[: ]/)[0];
}

export function isOnEdges(outcome: Outcome): boolean {
  const models = ["matching", "perfect-matching", "spanning-tree"];
  return outcome.options.model !== undefined && models.includes(problemOf(outcome));
}

const ROLES: Partial<Record<string, Swatch>> = { leader: VALUES[1], candidate: VALUES[2] };

/** Of an object with a `role`, and perhaps a `term`. Its text may have been cut short. */
function roleIn(value: string): [role: string, term: string] | [] {
  const role = /"role":"(\w+)"/.exec(value)?.[1];
  return role ? [role, /"term":(\d+)/.exec(value)?.[1] ?? ""] : [];
}

const isFraction = (value: string) => /^-?\d+[.e]/.test(value);
const rounded = (value: number) =>
  format(Math.abs(value) < 1e-3 || Math.abs(value) >= 1e5 ? ".1~e" : ".3~r")(value);

const MOST_THINKERS = 8;
const ROLE = /(?:^|, )role = '(\w{1,12})'/;

/** A Python vertex's state is a list such as "known = {1, 2}, f = 1". */
function attributesIn(state: string): string[] {
  return /^[\w.]+ = /.test(state) ? state.split(/, (?=[\w.]+ = )/) : [];
}

/** The attributes that every step of every vertex has alike, as parameters do. */
function constantsIn(steps: Step[]): string[] {
  const states = [...new Set(steps.map(({ state }) => state))].map(attributesIn);
  return (states[0] ?? []).filter((part) => states.every((state) => state.includes(part)));
}

/** How the vertices' values, which are JSON, look on the screen. */
export class Values {
  readonly binary: boolean;
  /** Values belong to edges, and each vertex holds those of the edges to its later neighbours. */
  readonly onEdges: boolean;
  /** The protocol runs on another graph than the network, so its ports are not links. */
  readonly relayed: boolean;
  readonly isTree: boolean;
  readonly isPerfectMatching: boolean;
  /** A value is a port, or a list of them. */
  private readonly namesPorts: boolean;
  private readonly rule: "different" | "independent" | undefined;
  /** Only of a graph so small that its states are shown. */
  private readonly constants?: string[];

  constructor(
    private readonly timeline: Timeline,
    outcome: Outcome,
  ) {
    const problem = problemOf(outcome);
    this.onEdges = isOnEdges(outcome);
    this.relayed = this.onEdges || ["dominating-set", "maximal-independent-set"].includes(problem);
    this.isTree = problem === "mst" || problem === "spanning-tree";
    this.isPerfectMatching = this.onEdges && problem === "perfect-matching";
    this.namesPorts = problem === "maximal-matching" || (this.isTree && !this.onEdges);
    if (["coloring", "list-coloring", "degree-coloring"].includes(problem)) this.rule = "different";
    if (["hardcore", "independent-set", "maximal-independent-set", "mis"].includes(problem))
      this.rule = "independent";
    if (timeline.steps.length <= MOST_THINKERS) this.constants = constantsIn(timeline.steps.flat());
    this.binary =
      this.rule !== "different" &&
      !this.matches &&
      timeline.steps.every((steps) =>
        steps.every(({ value }) => value === "0" || value === "1" || value === "null"),
      );
  }

  /** Whether the answer is a matching or a tree, which is drawn on the links and not in the vertices. */
  get matches(): boolean {
    return this.onEdges || this.namesPorts;
  }

  /** The neighbours that a vertex with this value says it is joined to. */
  partners(vertex: number, value = "null"): number[] {
    const neighbours = this.timeline.neighbours[vertex];
    const chosen: string[] = value.match(/-?\w+/g) ?? [];
    if (!this.onEdges) return neighbours.filter((_, port) => chosen.includes(String(port)));
    return neighbours.filter((other) => other > vertex).filter((_, index) => chosen[index] === "1");
  }

  swatch(value = "null"): Swatch {
    if (value === "null") return UNSET;
    if (this.timeline.recording.realTime) return OUTCOMES[this.label(value)] ?? UNSET;
    if (this.matches) return BINARY[0];
    if (this.binary) return BINARY[Number(value)];
    const number = Number(value);
    if (Number.isInteger(number)) return number < 0 ? UNSET : VALUES[number % VALUES.length];
    const [role] = roleIn(value);
    if (role) return ROLES[role] ?? BINARY[0];
    // Lists and objects have no order to show, and one quiet colour leaves room for the rest.
    if (/^[[{]/.test(value)) return VALUES[8];
    // Fractions that read alike look alike.
    return VALUES[
      [...(isFraction(value) ? this.label(value) : value)].reduce(
        (sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1009,
        0,
      ) % VALUES.length
    ];
  }

  /** What fits inside a vertex. */
  label(value = "null"): string {
    const [role, term] = roleIn(value);
    if (role) return role[0].toUpperCase() + term;
    const text = value.replace(/^"(.*)"$/, "$1");
    if (value === "null" || this.matches || (/^[[{]/.test(value) && text.length > 5)) return "";
    if (isFraction(value)) return rounded(Number(value));
    return text.length <= 5 ? text : `…${text.slice(-3)}`;
  }

  /** The `role` in a Python vertex's state, such as a king's, unless its output shows one. */
  role({ value, state }: Step): string {
    return (roleIn(value).length === 0 && ROLE.exec(state)?.[1]) || "";
  }

  /** What a vertex has in mind, where its output is missing or just one bit. */
  thoughts({ value, state }: Step): string[] {
    const { constants } = this;
    if ((value !== "null" && !this.binary) || !constants) return [];
    return attributesIn(state)
      .filter((part) => !constants.includes(part) && !ROLE.test(part))
      .slice(0, 2);
  }

  /** Whether neighbours with these values break the problem's rule. */
  clash(first: string, second: string): boolean {
    if (first !== second || first === "null") return false;
    return this.rule === "different" || (this.rule === "independent" && first === "1");
  }
}

import type { Outcome } from "../base/data";
import { BINARY, type Swatch, UNSET, VALUES } from "../base/palette";
import type { Timeline } from "./timeline";

/** How the vertices' values, which are JSON, look on the screen. */
export class Values {
  readonly binary: boolean;
  private readonly rule: "different" | "independent" | undefined;

  constructor(timeline: Timeline, { options, result }: Outcome) {
    const problem = (options.model ?? result.checker ?? "").toLowerCase().split(":")[0].trim();
    if (["coloring", "list-coloring"].includes(problem)) this.rule = "different";
    if (["hardcore", "independent-set", "maximal-independent-set", "mis"].includes(problem)) this.rule = "independent";
    this.binary =
      this.rule !== "different" &&
      timeline.steps.every((steps) => steps.every(({ value }) => value === "0" || value === "1" || value === "null"));
  }

  swatch(value = "null"): Swatch {
    if (value === "null") return UNSET;
    if (this.binary) return BINARY[Number(value)];
    const number = Number(value);
    if (Number.isInteger(number)) return number < 0 ? UNSET : VALUES[number % VALUES.length];
    // Lists and objects have no order to show, and one quiet colour leaves room for the rest.
    return /^[[{]/.test(value) ? VALUES[8] : VALUES[[...value].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1009, 0) % VALUES.length];
  }

  /** What fits inside a vertex. */
  label(value = "null"): string {
    const text = value.replace(/^"(.*)"$/, "$1");
    if (value === "null" || (/^[[{]/.test(value) && text.length > 5)) return "";
    return text.length <= 5 ? text : `…${text.slice(-3)}`;
  }

  /** Whether neighbours with these values break the problem's rule. */
  clash(first: string, second: string): boolean {
    if (first !== second || first === "null") return false;
    return this.rule === "different" || (this.rule === "independent" && first === "1");
  }
}

import type { Command, Options, Result } from "../base/data";
import type { Setup } from "../lab/client";
import type { Plot, Series } from "../plots/plot";
import type { Tab } from "../views/board";

/** One run, shown in full. */
export interface Demo {
  label: string;
  setup: Setup;
  tab?: Tab;
  select?: number;
  speed?: number;
}

/** Several runs, shown as plots of their results. */
export interface Study {
  label: string;
  runs: Setup[];
  plots: (results: Result[]) => Plot[];
  conclusion: string;
}

/** The text must fit beside the views without scrolling: about 700 letters. */
export interface Lesson {
  title: string;
  paragraphs: string[];
  question: string;
  demos: (Demo | Study)[];
}

/** A network slow and steady enough that rounds can be told apart. */
export const STEADY: Options = { delay: "10ms", seed: "1" };

export function setup(command: Command, ...options: Options[]): Setup {
  return { command, options: Object.assign({}, ...options) as Options };
}

/** A run for each variant at each x, in the order that `bySeries` expects. */
export function crossed<X>(
  variants: string[],
  xs: X[],
  make: (variant: string, x: X) => Setup,
): Setup[] {
  return variants.flatMap((variant) => xs.map((x) => make(variant, x)));
}

export function bySeries(
  results: Result[],
  names: string[],
  xs: number[],
  y: (result: Result) => number | null | undefined,
): Series[] {
  return names.map((name, row) => ({
    name,
    points: xs.map((x, column) => ({ x, y: y(results[row * xs.length + column]) ?? null })),
  }));
}

import type { Options } from "../base/data";
import type { Plot } from "../plots/plot";
import { schedulePoints } from "../views/run_plots";
import { bySeries, crossed, type Lesson, setup } from "./lesson";

const SETS: Options = { model: "independent-set", seed: "1" };
const GRID: Options = { ...SETS, graph: "grid:6x6" };
/** The schedules' lengths do not depend on the error, and a loose one makes the runs quick. */
const SCHEDULES: Options[] = [
  { method: "svv", epsilon: "0.9" },
  { method: "fixed", epsilon: "0.9" },
];
const NAMES = ["adaptive (svv)", "fixed"];
const SIZES = [4, 8, 16, 32, 64];

/** The family Z(β) = A(1 + a·e^(−βn))/(1 + a), whose H is 0 or n. Here β is in units of 1/n. */
function secondMoment(logA: number, from: number, to: number): number {
  const logZ = (beta: number) =>
    Math.max(0, logA - beta) + Math.log1p(Math.exp(-Math.abs(logA - beta)));
  return Math.exp(logZ(from) + logZ(2 * to - from) - 2 * logZ(to));
}

/** The steps to β = ln A, each the longest whose second moment is at most 3 for all these ln a. */
function stepsFor(logs: number[], end: number): number {
  let steps = 0;
  for (let beta = 0; beta < end; steps++) {
    const from = beta;
    while (beta < end && logs.every((log) => secondMoment(log, from, beta + 0.1) <= 3)) beta += 0.1;
  }
  return steps;
}

function familyPlots(): Plot[] {
  const upTo = (last: number) => Array.from({ length: last + 1 }, (_, index) => index);
  const sizes = [10, 20, 40, 80, 160];
  return [
    {
      title: "A step of 4/n fails at β = ln(a)/n, and a may be anything",
      x: { label: "β·n at the step's end" },
      y: { label: "second moment of the estimate" },
      series: [10, 20, 30].map((log) => ({
        name: `ln a = ${log}`,
        points: upTo(36).map((from) => ({ x: from + 4, y: secondMoment(log, from, from + 4) })),
      })),
    },
    {
      title: "Steps that keep the second moment below 3",
      x: { label: "ln A" },
      y: { label: "steps" },
      series: [
        { name: "fixed, for all a", points: sizes.map((x) => ({ x, y: stepsFor(upTo(x), x) })) },
        {
          name: "knowing a, at worst",
          points: sizes.map((x) => ({
            x,
            y: Math.max(...upTo(x).map((log) => stepsFor([log], x))),
          })),
        },
      ],
    },
  ];
}

export const countingLesson: Lesson = {
  title: "From sampling to counting",
  paragraphs: [
    "A 6×6 grid has Z~=~5,598,861 independent sets. Can samples tell us so? Weigh each set by e^(−β·size). At β~=~∞ only the empty set counts; at β~=~0 all do.",
    "Samples at one β estimate the ratio of the totals at a nearby one. A *cooling schedule* chains such ratios from end to end. Going both ways gives a *sandwich* of bounds.",
    "Z(β) = A(1 + a·e^(−βn))/(1 + a) bends sharply at β~=~ln(a)/n. A fixed schedule does not know a, so it must step carefully everywhere. An adaptive one strides where little changes.",
  ],
  question:
    "Halve the sandwich's epsilon under “Set up”. How many more sweeps does it take? Is the exact ln~Z, 15.538, still inside?",
  demos: [
    { label: "Sandwich", setup: setup("count", GRID, { method: "sandwich", epsilon: "0.1" }) },
    { label: "Exact", setup: setup("count", GRID) },
    {
      label: "Two schedules",
      conclusion: "Both end with one last step, to β = ∞.",
      runs: SCHEDULES.map((schedule) => setup("count", GRID, schedule)),
      plots: (results) => [
        {
          title: "Two ways to cool the same grid",
          x: { label: "step" },
          y: { label: "inverse temperature β", log: true },
          series: results.map((result, index) => ({
            name: NAMES[index],
            points: schedulePoints(result),
          })),
        },
      ],
    },
    {
      label: "No short fixed one",
      conclusion:
        "Worked out from the formula: a fixed schedule needs steps in proportion to ln A.",
      runs: [],
      plots: familyPlots,
    },
    {
      label: "As the graph grows",
      conclusion: "The adaptive schedule grows about as the square root of the size.",
      runs: crossed(["0", "1"], SIZES, (index, n) =>
        setup("count", SETS, SCHEDULES[Number(index)], { graph: `path:${n}` }),
      ),
      plots: (results) => [
        {
          title: "Steps in the schedule",
          x: { label: "vertices of a path", log: true },
          y: { label: "steps", log: true },
          series: bySeries(results, NAMES, SIZES, (r) => r.schedule_length),
        },
      ],
    },
  ],
};

import type { Options } from "../base/data";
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

export const countingLesson: Lesson = {
  title: "From sampling to counting",
  paragraphs: [
    "A 6×6 grid has Z~=~5,598,861 independent sets. Can samples tell us so? Weigh each set by e^(−β·size). At β~=~∞ only the empty set counts; at β~=~0 all do.",
    "Samples at one β estimate the ratio of the totals at a nearby one. A *cooling schedule* chains such ratios from end to end. Going both ways gives a *sandwich* of bounds.",
    "A fixed schedule must step carefully everywhere. An adaptive one looks at its samples, and strides where little changes.",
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

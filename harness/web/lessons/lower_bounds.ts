import type { Options } from "../base/data";
import { counted } from "../base/words";
import { bySeries, crossed, type Lesson, setup, STEADY } from "./lesson";

const LENGTHS = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000];
const COLOURS: Options = { model: "coloring:q=3" };

export const pathLesson: Lesson = {
  title: "The log n lower bound on a path",
  paragraphs: [
    "After t rounds, vertices more than 2t apart have seen disjoint balls. Their outputs are *independent*.",
    "In a uniform 3-colouring of a path they are not: dependence halves with each edge, but never ends. A long path has many such pairs, and their errors add up.",
    "On 10,000 vertices *every* protocol is off by at least 0.988 after one round, and 0.152 after two. A small error takes Ω(log~n) rounds.",
  ],
  question:
    "Under “Longer paths”, how much longer can the path be for each extra round, at the same error? Why does that give~log~n?",
  demos: [
    {
      label: "What two rounds see",
      setup: setup("sample", STEADY, COLOURS, {
        graph: "path:7",
        protocol: "luby-glauber",
        iterations: "2",
      }),
      select: 1,
      speed: 0.5,
    },
    {
      label: "Dependence",
      setup: setup("locality", COLOURS, { graph: "path:20", between: "2,7" }),
    },
    {
      label: "Longer paths",
      conclusion: "Lower bounds for any protocol with private randomness.",
      runs: LENGTHS.map((n) => setup("locality", COLOURS, { graph: `path:${n}`, between: "0,3" })),
      plots: (results) => [
        {
          title: "The error that no protocol avoids",
          x: { label: "vertices of the path", log: true },
          y: { label: "total variation, at least", log: true },
          series: [1, 2, 3, 4].flatMap((t) =>
            bySeries(results, [counted(t, "round")], LENGTHS, (r) => r.path_bounds?.[t]),
          ),
        },
      ],
    },
  ],
};

const RING: Options = { graph: "gadget-420", model: "hardcore:lambda=20" };
const LAMBDAS = ["20", "10", "4"];
const GADGETS_APART = [1, 3, 5, 7, 9, 11, 13, 15];
const phases = (apart: number, more: Options = {}) =>
  setup("locality", RING, { between: `0,${14 * apart}`, phases: "true" }, more);

export const diameterLesson: Lesson = {
  title: "Trivial to build, global to sample",
  paragraphs: [
    "An independent set needs no round: take the empty one. A *random* one, weighted by λ per member, can need many.",
    "Each of these 30 gadgets favours its outer or its inner side, and at λ~=~20 they mostly alternate. Opposite gadgets are 42 edges apart, yet correlated by −0.788. So every protocol of 20 rounds or fewer is off by at least 0.131.",
    "That λ is far above the threshold, 4. This ring shows long-range order, not where it begins.",
  ],
  question:
    "Find where the alternation breaks after 20 rounds. Could a vertex there have known better?",
  demos: [
    { label: "Exact sample", setup: setup("sample", RING, { protocol: "exact", seed: "1" }) },
    {
      label: "20 rounds",
      setup: setup("sample", STEADY, RING, { protocol: "luby-glauber", iterations: "20" }),
      speed: 4,
    },
    { label: "Opposite gadgets", setup: phases(15) },
    {
      label: "By distance and λ",
      conclusion: "At λ = 4, opposite gadgets are all but independent.",
      runs: crossed(LAMBDAS, GADGETS_APART, (lambda, apart) =>
        phases(apart, { model: `hardcore:lambda=${lambda}` }),
      ),
      plots: (results) => [
        {
          title: "How firmly two gadgets keep opposite phases",
          x: { label: "gadgets apart" },
          y: { label: "− mean product of the phases" },
          series: bySeries(
            results,
            LAMBDAS.map((lambda) => `λ = ${lambda}`),
            GADGETS_APART,
            (r) => -(r.correlation ?? NaN),
          ),
        },
      ],
    },
  ],
};

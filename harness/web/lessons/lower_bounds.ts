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

const TUBE: Options = { graph: "tube:m=32,n=48", model: "independent-set", seed: "1" };
const LAYERS = [8, 12, 16, 20];
const DEGREES = ["6", "4"];
const opposite = (layers: number, degree = "6") =>
  setup("locality", TUBE, {
    graph: `tube:m=${layers},n=48,d=${degree}`,
    between: `0,${24 * layers}`,
    phases: "true",
  });

export const diameterLesson: Lesson = {
  title: "Trivial to build, global to sample",
  paragraphs: [
    "An independent set needs no round: take the empty one. From degree 6 on, a *uniformly random* one can need about as many rounds as the diameter.",
    "This tube is a ring of 32 layers; the even ones are drawn outside. A random set crowds onto the even layers or onto the odd ones, mostly alike all round. Opposite parts are 15 edges apart, so every protocol of 7 rounds or fewer is off by at least 0.08.",
    "In `luby-glauber` each stretch picks a side by itself, and they do not agree.",
  ],
  question:
    "Find where the crowded side changes after 20 rounds. Could a vertex there have known better?",
  demos: [
    { label: "Exact sample", setup: setup("sample", TUBE, { protocol: "monotone-cftp" }) },
    {
      label: "20 rounds",
      setup: setup("sample", STEADY, TUBE, { protocol: "luby-glauber", iterations: "20" }),
      speed: 4,
    },
    { label: "Opposite layers", setup: opposite(32) },
    {
      label: "By length and degree",
      conclusion: "At degree 6 the error stays as the tube grows. At degree 4 it fades.",
      runs: crossed(DEGREES, LAYERS, (degree, layers) => opposite(layers, degree)),
      plots: (results) => [
        {
          title: "The error of every protocol with so few rounds",
          x: { label: "rounds, on a tube of 4 × (rounds + 1) layers" },
          y: { label: "total variation, at least" },
          series: bySeries(
            results,
            DEGREES.map((degree) => `degree ${degree}`),
            LAYERS.map((layers) => layers / 4 - 1),
            (r) => r.lower_bound,
          ),
        },
      ],
    },
  ],
};

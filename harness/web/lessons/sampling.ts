import type { Options } from "../base/data";
import { bySeries, crossed, type Lesson, setup, STEADY } from "./lesson";

/** Seven independent sets, few enough to show each one's frequency. */
const SQUARE: Options = {
  graph: "cycle:4",
  model: "hardcore:lambda=0.5",
  samples: "20000",
  seed: "1",
};
const SETS: Options = {
  graph: "grid:4x6",
  model: "hardcore:lambda=1",
  start: "zeros",
  iterations: "12",
  seed: "3",
};

export const hogwildLesson: Lesson = {
  title: "Why everyone cannot resample at once",
  paragraphs: [
    "We want a random independent set. Glauber's chain redraws *one* vertex at a time, given its neighbours. Why not all at once?",
    "Because two empty neighbours may then both join. The chain settles, but on the wrong law: on a 4-cycle at λ~=~½, it is off by 0.255 in total variation.",
    "*LubyGlauber* first elects vertices that are not neighbours. Redrawing those together is the same as one by one.",
  ],
  question:
    "Under “All at once”, follow one conflict for two rounds. Then open “Its samples”, and raise the iterations under “Set up”. Does the total variation fall?",
  demos: [
    {
      label: "All at once",
      setup: setup("sample", STEADY, SETS, { protocol: "hogwild" }),
      speed: 0.5,
    },
    {
      label: "Its samples",
      tab: "Samples",
      setup: setup("verify", SQUARE, { protocol: "hogwild", iterations: "50" }),
    },
    {
      label: "LubyGlauber",
      setup: setup("sample", STEADY, SETS, { protocol: "luby-glauber" }),
      speed: 0.5,
    },
    {
      label: "Its samples and error",
      tab: "Samples",
      setup: setup("verify", SQUARE, { protocol: "luby-glauber", epsilon: "0.005", curve: "true" }),
    },
  ],
};

const CHAINS = ["luby-glauber", "local-metropolis"];
const DEGREES = [4, 8, 16, 32, 64];
const CLIQUE: Options = { graph: "complete:9", model: "coloring:q=40", iterations: "12" };

export const degreeLesson: Lesson = {
  title: "LubyGlauber against LocalMetropolis",
  paragraphs: [
    "A vertex of degree Δ wins Luby's election once in Δ~+~1 rounds. So *LubyGlauber* takes about Δ~log~n rounds to colour at random.",
    "*LocalMetropolis* holds no election. Everyone proposes a colour, each edge checks its two proposals, and a vertex moves if all its edges pass.",
    "With 5Δ colours a steady share moves each round, whatever Δ is, and O(log~n) rounds suffice.",
  ],
  question:
    "Count the green rings in a round of each chain. Now give LocalMetropolis only 12 colours under “Set up”. Which would you use then?",
  demos: [
    {
      label: "LubyGlauber, Δ = 8",
      setup: setup("sample", STEADY, CLIQUE, { protocol: CHAINS[0] }),
      speed: 0.5,
    },
    {
      label: "LocalMetropolis, Δ = 8",
      setup: setup("sample", STEADY, CLIQUE, { protocol: CHAINS[1] }),
      speed: 0.5,
    },
    {
      label: "As the degree grows",
      conclusion: "These are upper bounds: the chains may well mix sooner.",
      runs: crossed(CHAINS, DEGREES, (protocol, d) =>
        setup("sample", {
          graph: `regular:n=200,d=${d}`,
          model: `coloring:q=${5 * d}`,
          protocol,
          epsilon: "0.01",
          engine: "lockstep",
          seed: "1",
        }),
      ),
      plots: (results) => [
        {
          title: "Rounds proved enough for an error of 0.01",
          x: { label: "degree Δ, with 200 vertices and 5Δ colours" },
          y: { label: "rounds" },
          series: bySeries(
            results,
            ["LubyGlauber", "LocalMetropolis"],
            DEGREES,
            (r) => r.iterations,
          ),
        },
      ],
    },
  ],
};

const FLAWED = "local-metropolis:filters=2";
const SHORT_PATH: Options = {
  graph: "path:3",
  model: "coloring:q=4",
  iterations: "70",
  samples: "100000",
  seed: "1",
};

export const filterLesson: Lesson = {
  title: "Why the third filter is needed",
  paragraphs: [
    "In LocalMetropolis a vertex keeps its colour if (1) a neighbour proposes what it proposes, (2) a neighbour has that colour now, or (3) a neighbour proposes the colour it is *leaving*.",
    "The first two already keep the colouring proper. The third makes each move as likely as its reverse.",
    "Without it every sample still looks fine, but the law is off by 0.039 on a path of three. Only counting shows that.",
  ],
  question:
    "Under “Two filters”, drag the slider: how many samples does it take to see the bias? Which colourings come up too often?",
  demos: [
    {
      label: "Watch the checks",
      setup: setup("sample", STEADY, {
        graph: "cycle:8",
        model: "coloring:q=7",
        protocol: "local-metropolis",
        iterations: "12",
      }),
      speed: 0.5,
    },
    {
      label: "Three filters",
      tab: "Samples",
      setup: setup("verify", SHORT_PATH, { protocol: "local-metropolis" }),
    },
    {
      label: "Two filters",
      tab: "Samples",
      setup: setup("verify", SHORT_PATH, { protocol: FLAWED }),
    },
    {
      label: "Two, on independent sets",
      tab: "Samples",
      setup: setup("verify", SQUARE, { protocol: FLAWED, iterations: "50" }),
    },
  ],
};

import type { Options } from "../base/data";
import type { Setup } from "../lab/client";
import { type Lesson, setup, STEADY } from "./lesson";

const RING: Options = {
  graph: "cycle:8",
  protocol: "dijkstra-ring",
  orient: "ring",
  until: "24",
  seed: "3",
};
const SCRAMBLED: Setup = {
  ...setup("run", STEADY, RING),
  tables: { fault: ["2", "5", "7"].map((vertex) => ({ kind: "corrupt", vertex, round: "12" })) },
};

export const stabilisationLesson: Lesson = {
  title: "Self-stabilisation",
  paragraphs: [
    "A *self-stabilising* protocol needs no clean start. From any state it gets back to a right one, so it outlives every fault that ends.",
    "In Dijkstra's ring each vertex has a counter. It holds a *token* (shown as 1) if that differs from what it has *heard* from its predecessor, and then copies it. The root, vertex~0, holds one if they are equal, and then counts on.",
    "With n values, the root soon reaches one that nobody has. That sweeps the ring, and a single token is left.",
  ],
  question:
    "Count the tokens round by round. Can their number ever grow by itself? Why does it never fall with two values?",
  demos: [
    { label: "Any start", setup: setup("run", STEADY, RING) },
    { label: "Scrambled in round 12", setup: SCRAMBLED },
    { label: "Its tokens", setup: SCRAMBLED, tab: "Plots" },
    { label: "Only two values", setup: setup("run", STEADY, RING, { param: "k=2" }) },
  ],
};

function changing(options: Options, ...change: Options[]): Setup {
  return { ...setup("run", STEADY, options), tables: { change } };
}

const COLOURING: Options = { protocol: "stable-coloring", until: "24" };
const CHORDS = [
  ["0", "4"],
  ["1", "5"],
  ["2", "6"],
  ["3", "7"],
];
const cutOff = (more: Options) =>
  changing(
    { graph: "path:4", protocol: "distance-vector", ids: "sequential", until: "24", ...more },
    { kind: "remove-edge", from: "2", to: "3", round: "6" },
  );

export const changesLesson: Lesson = {
  title: "A network that changes",
  paragraphs: [
    "Links and vertices come and go, and an answer that was right goes stale. A *colouring* can be mended on the spot: whoever clashes tosses a coin, and takes a free colour.",
    "*Routes* cannot. Each vertex believes its neighbours' distances, and adds one. When the end of a path is cut off, the others believe each other's old routes to it. They *count to infinity*, which is 16 here.",
    "*Poison reverse* offers no route to the neighbour that it came from.",
  ],
  question:
    "Under “Cut off”, vertex 2 lists [distance, port] for each goal. Step on from round 5: how does it hope to reach 3?",
  demos: [
    {
      label: "New links",
      setup: changing(
        { ...COLOURING, graph: "cycle:8", seed: "2" },
        ...CHORDS.map(([from, to]) => ({ kind: "add-edge", from, to, round: "10" })),
      ),
    },
    {
      label: "Churn",
      setup: changing({ ...COLOURING, graph: "grid:4x5", churn: "up=15,down=5,until=14" }),
    },
    { label: "Cut off", setup: cutOff({}), select: 2 },
    { label: "Counting to infinity", setup: cutOff({}), tab: "Plots" },
    { label: "Poison reverse", setup: cutOff({ param: "poison=reverse" }), tab: "Plots" },
  ],
};

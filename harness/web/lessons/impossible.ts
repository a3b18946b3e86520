import type { Options } from "../base/data";
import { type Lesson, setup, STEADY } from "./lesson";

/** Nothing but their ports can tell the vertices apart. */
const ANONYMOUS: Options = { ...STEADY, ids: "none", root: "none" };
/** A triangle with two leaves at one corner. */
const BASE = "graph6:DxG";

export const anonymityLesson: Lesson = {
  title: "Symmetry that cannot be broken",
  paragraphs: [
    "Without identifiers or coins, a vertex's output depends only on its *view*: all that it can learn through its ports.",
    "A *lift* has several copies of each vertex, joined so that every copy has the view of the original. So any such algorithm does the same on both, and cannot even count the vertices.",
    "On a ring, the ports may give all vertices the same view for ever. Then all join an independent set, or none does. Coins get round that.",
  ],
  question:
    "Compare vertex 2 with 2_0, 2_1 and 2_2, round by round. If an algorithm elected one leader on the small graph, how many would its lift have?",
  demos: [
    {
      label: "A vertex cover",
      setup: setup("run", ANONYMOUS, { graph: BASE, protocol: "vertex-cover" }),
      speed: 0.5,
    },
    {
      label: "On a lift",
      setup: setup("run", ANONYMOUS, { graph: `lift:k=3,of=${BASE}`, protocol: "vertex-cover" }),
      speed: 0.5,
    },
    {
      label: "No algorithm",
      setup: setup("synthesize", {
        graph: "cycle:6",
        model: "maximal-independent-set",
        rounds: "5",
        ids: "none",
      }),
    },
    {
      label: "With coins",
      setup: setup("run", ANONYMOUS, { graph: "cycle:6", protocol: "luby-mis" }),
      speed: 0.5,
    },
  ],
};

const colouring = (graph: string, rounds: string, range: string) =>
  setup("synthesize", { graph, orient: "ring", model: "coloring:q=3", rounds, "id-range": range });

export const identifiersLesson: Lesson = {
  title: "How many identifiers can one round handle?",
  paragraphs: [
    "Colour a directed ring with three colours. In no rounds a vertex sees only its identifier. Of four identifiers, two must share a colour, and they may be neighbours.",
    "After one round it sees three identifiers in a row. An algorithm is a table from such *views* to colours, and a solver can try all tables. Six identifiers work. For seven it finds a *witness*: rings that no table colours together.",
    "Linial proved that n identifiers need about ½~log∗~n rounds.",
  ],
  question:
    "Colour A to D under “No rounds, 4”. Where do you get stuck? Under “Set up”, how many identifiers can two colours handle?",
  demos: [
    { label: "No rounds, 3", setup: colouring("cycle:3", "0", "3") },
    { label: "No rounds, 4", setup: colouring("cycle:3", "0", "4") },
    { label: "One round, 6", setup: colouring("cycle:4", "1", "6") },
    { label: "One round, 7", setup: colouring("cycle:4", "1", "7") },
  ],
};

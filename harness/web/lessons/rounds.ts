import type { Options, Result } from "../base/data";
import { bySeries, crossed, type Demo, type Lesson, setup, STEADY } from "./lesson";

const gather = (graph: string) =>
  setup("run", STEADY, { graph, protocol: "gather:radius=3", ids: "sequential" });

export const viewLesson: Lesson = {
  title: "What t rounds can see",
  paragraphs: [
    "In a *round* of the LOCAL model, every vertex messages its neighbours and then computes as much as it likes.",
    "News moves one edge a round. So after t rounds, a vertex's answer can depend only on the *ball* of radius t around it, shaded here.",
    "No protocol sees further than the one that just forwards all it has heard. Whatever lies outside the ball could change, and the vertex would answer the same.",
  ],
  question:
    "Step with → and watch the ball grow. How many vertices does a corner see after 3 rounds? Click one to check. In which round does the ball on the tree overtake the one on the grid, and why?",
  demos: [
    { label: "On a grid", setup: gather("grid:5x7"), select: 17, speed: 0.5 },
    { label: "On a tree", setup: gather("tree:n=40,arity=3"), select: 0, speed: 0.5 },
    {
      label: "News from one corner",
      setup: setup("run", STEADY, { graph: "grid:5x7", protocol: "bfs" }),
    },
    {
      label: "2,000 vertices",
      select: 1025,
      speed: 2,
      setup: setup("sample", STEADY, {
        graph: "grid:40x50",
        model: "ising:beta=0.6",
        protocol: "chromatic",
        iterations: "3",
      }),
    },
  ],
};

const SYNCHRONIZERS = ["alpha", "beta", "gamma"];
const LETTERS = ["α", "β", "γ"];
const UNEVEN: Options = { delay: "10ms", jitter: "8ms", seed: "1" };
const REACHES = [0.08, 0.1, 0.12, 0.14, 0.16];

const synchronized = (label: string, synchronizer: string, speed: number): Demo => ({
  label,
  speed,
  setup: setup("run", UNEVEN, {
    graph: "geometric:n=24,r=0.35,seed=2",
    protocol: "bfs",
    synchronizer,
  }),
});

export const synchronizersLesson: Lesson = {
  title: "Rounds out of asynchrony",
  paragraphs: [
    "Real links have no common clock. A *synchronizer* builds rounds from messages alone.",
    "*α* steps on once it has heard from every neighbour: quick, but every link carries a packet each round. *β* gathers “safe” up a spanning tree and sends “advance” down: fewer control packets where links are many, but long waits. *γ* runs β inside clusters and α between them.",
    "All three end with the same answer. Only the cost differs.",
  ],
  question:
    "Pause under α and click a vertex: whom does it wait for? How far apart can two neighbours' rounds be? What about two far apart?",
  demos: [
    synchronized("α", "alpha", 1),
    synchronized("β", "beta", 4),
    synchronized("γ", "gamma", 4),
    {
      label: "α in space and time",
      tab: "Space–time",
      setup: setup("run", UNEVEN, { graph: "path:7", protocol: "gather:radius=6", jitter: "6ms" }),
    },
    {
      label: "The trade-off",
      conclusion:
        "A search among 800 random points: α saves time, β saves packets, γ lies between.",
      runs: crossed(SYNCHRONIZERS, REACHES, (synchronizer, r) =>
        setup("run", UNEVEN, { graph: `geometric:n=800,r=${r}`, protocol: "bfs", synchronizer }),
      ),
      plots: (results) => {
        const degrees = results
          .slice(0, REACHES.length)
          .map(({ graph }) => (graph ? (2 * graph.edges) / graph.vertices : NaN));
        const perRound = (total: (result: Result) => number) =>
          bySeries(results, LETTERS, degrees, (r) => total(r) / (r.rounds ?? NaN));
        const x = { label: "mean degree" };
        return [
          {
            title: "Control packets",
            x,
            y: { label: "per vertex and round" },
            series: perRound((r) => (r.messages?.control ?? NaN) / 800),
          },
          {
            title: "Time",
            x,
            y: { label: "ms per round" },
            series: perRound((r) => r.virtual_ms ?? NaN),
          },
        ];
      },
    },
  ],
};

const RING_SIZES = [10, 100, 1000, 10_000, 100_000];

export const symmetryLesson: Lesson = {
  title: "Breaking symmetry",
  paragraphs: [
    "On a ring all vertices look alike, yet neighbours must end up different. Identifiers or coins have to break the tie.",
    "*Cole–Vishkin* starts from identifiers. Each vertex finds a bit where it differs from the next, and takes that bit and its place as its colour. Colours shrink to their logarithm, so log∗~n~+~O(1) rounds leave three.",
    "*Luby* draws numbers. Whoever beats all its neighbours joins an independent set, and they retire: O(log~n) rounds.",
  ],
  question:
    "Step through Cole–Vishkin. How many colours are left after one round, and after two? Why can two of Luby's winners never be neighbours?",
  demos: [
    {
      label: "Cole–Vishkin",
      setup: setup("run", STEADY, { graph: "cycle:16", protocol: "cole-vishkin" }),
      speed: 0.5,
    },
    {
      label: "Luby on the ring",
      setup: setup("run", STEADY, { graph: "cycle:16", protocol: "luby-mis" }),
      speed: 0.5,
    },
    {
      label: "Luby on a grid",
      setup: setup("run", STEADY, { graph: "grid:5x8", protocol: "luby-mis" }),
      speed: 0.5,
    },
    {
      label: "As the ring grows",
      conclusion: "Ten thousand times the vertices cost only a few more rounds.",
      runs: crossed(["cole-vishkin", "luby-mis"], RING_SIZES, (protocol, n) =>
        setup("run", { graph: `cycle:${n}`, protocol, engine: "lockstep", seed: "1" }),
      ),
      plots: (results) => [
        {
          title: "Rounds on a ring",
          x: { label: "vertices", log: true },
          y: { label: "rounds" },
          series: bySeries(
            results,
            ["Cole–Vishkin: 3 colours", "Luby: independent set"],
            RING_SIZES,
            (r) => r.rounds,
          ),
        },
      ],
    },
  ],
};

const colouring = (...more: Options[]) =>
  setup(
    "run",
    { graph: "grid:4x6", protocol: "random-coloring", delay: "10ms", jitter: "8ms", seed: "1" },
    ...more,
  );
const CRASH: Options = { kind: "crash", vertex: "8", at: "5ms" };

export const faultsLesson: Lesson = {
  title: "Faults, masked and unmasked",
  paragraphs: [
    "Lost packets are sent again, and the synchronizer makes everyone wait. So a loss, or a crash that ends, is *masked*: it costs time, and the colouring is the same, vertex for vertex.",
    "A crash that never ends cannot be told from a slow link. Neighbours wait, then theirs, and the run is *blocked*.",
    "Without the synchronizer nobody waits. Vertices act on stale news, and the answer can be *wrong*.",
  ],
  question:
    "Pause the faultless run, click a vertex and crash it for good. Who still finishes? How late can the crash come and still block anyone?",
  demos: [
    { label: "No faults", setup: colouring() },
    { label: "20% loss", setup: colouring({ loss: "20%" }), speed: 2 },
    {
      label: "Crash, recover",
      setup: { ...colouring(), tables: { fault: [{ ...CRASH, for: "60ms" }] } },
      speed: 2,
    },
    { label: "No recovery", setup: { ...colouring(), tables: { fault: [CRASH] } } },
    { label: "No synchronizer", setup: colouring({ loss: "20%", synchronizer: "none" }) },
  ],
};

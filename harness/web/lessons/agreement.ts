import type { Options } from "../base/data";
import type { Setup } from "../lab/client";
import { type Lesson, setup, STEADY } from "./lesson";

const IN_ORDER: Options = { ...STEADY, ids: "sequential" };

function struck(options: Options, ...fault: Options[]): Setup {
  return { ...setup("run", IN_ORDER, options), tables: { fault } };
}

const STOPS: Options[] = [
  { kind: "stop", vertex: "0", round: "0", reaches: "1" },
  { kind: "stop", vertex: "1", round: "1", reaches: "2" },
];
const floodSet = (rounds: number): Options => ({
  graph: "complete:4",
  protocol: "floodset",
  param: `rounds=${rounds}`,
});

export const agreementLesson: Lesson = {
  title: "Why agreement needs f\u00a0+\u00a01 rounds",
  paragraphs: [
    "The n vertices must decide on one value. In *FloodSet* each passes on all it has heard, and then takes the least. Without faults, one round does it.",
    "But up to f vertices may *stop* in mid-broadcast. Here 0 tells only 1, which then tells only 2. After two rounds, 2 knows of the value 0 and 3 does not.",
    "Among f~+~1 rounds one has no stop, and after it all know the same. With n~≥~f~+~2, no protocol can do with fewer.",
  ],
  question:
    "Under “Two stops, three rounds”, click vertex 3 and step. When does it learn of 0, and from whom?",
  demos: [
    { label: "No stops", setup: struck(floodSet(1)), speed: 0.5 },
    { label: "Two stops, two rounds", setup: struck(floodSet(2), ...STOPS), speed: 0.5 },
    {
      label: "What went wrong",
      setup: struck({ ...floodSet(2), story: "true" }, ...STOPS),
      tab: "Space–time",
    },
    { label: "Two stops, three rounds", setup: struck(floodSet(3), ...STOPS), speed: 0.5 },
  ],
};

const phaseKing = (n: number, more: Options) =>
  struck(
    { graph: `complete:${n}`, protocol: "phase-king", ...more },
    { kind: "byzantine", vertex: "1" },
  );

export const traitorsLesson: Lesson = {
  title: "Traitors, and how many are too many",
  paragraphs: [
    "Of n vertices, f are *Byzantine* traitors, which may tell each neighbour something else. The honest ones must still agree on a bit.",
    "In *phase king* all vote. Whoever sees no overwhelming majority takes the word of that phase's king. Of f~+~1 kings one is honest, and unites them.",
    "They stay united only if n~>~4f. Among four, the last king lies and splits them again. Cleverer protocols reach n~>~3f; without signatures, none does better.",
  ],
  question:
    "Under “One in four”, go to the end and click vertices 0 and 2. What did the last king tell each? Why did 0 obey it, while 2 did not need to?",
  demos: [
    { label: "One in five", setup: phaseKing(5, { seed: "6" }), speed: 0.5 },
    { label: "One in four", setup: phaseKing(4, { seed: "6" }), speed: 0.5 },
    { label: "Five, 100 runs", setup: phaseKing(5, { samples: "100" }), speed: 0.5 },
    { label: "Four, until it fails", setup: phaseKing(4, { samples: "100" }), speed: 0.5 },
  ],
};

const RAFT: Options = {
  graph: "complete:5",
  protocol: "raft",
  param: "entries=10",
  until: "1500ms",
};
const apart = (...side: string[]): Options => ({
  kind: "partition",
  side,
  at: "400ms",
  for: "700ms",
});

export const raftLesson: Lesson = {
  title: "Raft under a partition",
  paragraphs: [
    "A *leader* (L) copies its log to the *followers* (F). An entry is *committed* once a majority holds it. Whoever hears no leader becomes a *candidate* (C) for the next *term*: the number shown.",
    "Cut the leader off with one follower. The other three elect their own. Now there are two leaders, but only one can commit. When the cut heals, the older term gives way.",
    "With no majority anywhere, nothing is committed. Raft stays safe, and waits.",
  ],
  question:
    "Under “Leader cut off”, click the old leader just before 1,100~ms, and at the end. What became of its last entries?",
  demos: [
    { label: "No faults", setup: struck(RAFT), speed: 16 },
    { label: "Leader cut off", setup: struck(RAFT, apart("0", "1")), speed: 16 },
    { label: "No majority", setup: struck(RAFT, apart("0", "1"), apart("2", "3")), speed: 16 },
    { label: "Its commits", setup: struck(RAFT, apart("0", "1"), apart("2", "3")), tab: "Plots" },
    {
      label: "Leader restarts",
      setup: struck(RAFT, {
        kind: "crash",
        vertex: "0",
        at: "400ms",
        for: "500ms",
        amnesia: "true",
      }),
      speed: 16,
    },
  ],
};

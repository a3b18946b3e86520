import { agreementLesson, raftLesson, traitorsLesson } from "./agreement";
import { countingLesson } from "./counting";
import { anonymityLesson, identifiersLesson } from "./impossible";
import type { Lesson } from "./lesson";
import { diameterLesson, pathLesson } from "./lower_bounds";
import { changesLesson, stabilisationLesson } from "./recovery";
import { faultsLesson, symmetryLesson, synchronizersLesson, viewLesson } from "./rounds";
import { degreeLesson, filterLesson, hogwildLesson } from "./sampling";

export const LESSONS: Lesson[] = [
  viewLesson,
  synchronizersLesson,
  symmetryLesson,
  hogwildLesson,
  degreeLesson,
  filterLesson,
  faultsLesson,
  pathLesson,
  diameterLesson,
  countingLesson,
  agreementLesson,
  traitorsLesson,
  raftLesson,
  stabilisationLesson,
  changesLesson,
  anonymityLesson,
  identifiersLesson,
];

/** The content of runs.jsonl, from which `locus lab --export` learns what to run. */
export function listOfRuns(): string {
  const setups = LESSONS.flatMap(({ demos }) => demos).flatMap((demo) =>
    "runs" in demo ? demo.runs.map((run) => ({ ...run, plain: true })) : [demo.setup],
  );
  return [...new Set(setups.map((setup) => `${JSON.stringify(setup)}\n`))].join("");
}

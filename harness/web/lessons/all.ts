import { countingLesson } from "./counting";
import type { Lesson } from "./lesson";
import { diameterLesson, pathLesson } from "./lower_bounds";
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
];

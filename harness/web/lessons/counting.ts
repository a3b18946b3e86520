import type { Options } from "../base/data";
import { type Lesson, setup } from "./lesson";

const GRID: Options = { graph: "grid:6x6", model: "independent-set" };

export const countingLesson: Lesson = {
  title: "From sampling to counting",
  paragraphs: [
    "A 6×6 grid has 5,598,861 independent sets. Can samples tell us so?",
  ],
  question: "",
  demos: [{ label: "Exact", setup: setup("count", GRID) }],
};

// What the site's builder hands to its page.
import type { LabData } from "../base/data";
import type { Work } from "./work";

export const PYTHON_FILES = [
  "pyodide.asm.js",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

/** What some work starts from. */
export interface Starter extends Work {
  id: string;
  title: string;
  group: string;
  /** Command lines to try, by their heading. */
  examples?: Record<string, string[]>;
  /** For an assignment: the line that checks it, and the teacher's files, which stay as they are. */
  check?: string;
  fixed?: string[];
}

export type Search = "run" | "hunt" | "explore";

export interface SiteData extends LabData {
  version: string;
  /** The options of each command that has a button. */
  takes: Record<Search, string[]>;
  starters: Starter[];
}

// The command line under the editor. The engine reads its options; this only finds its words.
import { join, split } from "shlex";
import type { Search, SiteData } from "./site";

const COMMENT = /^((?:[^'"#\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(?<=\S)#)*)#.*/s;

/** Those after "locus". The first is the command, which is `run` if none was typed. */
export function wordsOf(line: string): string[] {
  const words = split(line.replace(/\\\n/g, " ").replace(COMMENT, "$1"));
  if (words[0] === "$") words.shift();
  if (words[0] === "locus") words.shift();
  const variable = words.find((word) => /^\$\w+$/.test(word));
  if (variable) throw new Error(`There is no shell here. Type what ${variable} stands for.`);
  return words.length === 0 || words[0].startsWith("--") ? ["run", ...words] : words;
}

export function lineOf(words: string[]): string {
  return `locus ${join(words)}`;
}

/** The command and any files, and then each option with its value. */
function groupsOf(words: string[]): string[][] {
  const groups: string[][] = [[]];
  for (const word of words) {
    if (word.startsWith("--")) groups.push([]);
    groups[groups.length - 1].push(word);
  }
  return groups;
}

const nameOf = ([first]: string[]) => first.slice(2).split("=")[0];

export function valueOf(words: string[], name: string): string | undefined {
  const [, ...options] = groupsOf(words);
  const group = options.find((it) => nameOf(it) === name);
  return group && (group[1] ?? group[0].slice(name.length + 3));
}

/** Leaves the words as they are if they have the option. */
export function withOption(words: string[], name: string, value: string | undefined): string[] {
  const isNew = value !== undefined && valueOf(words, name) === undefined;
  return isNew ? [...words, `--${name}`, value] : words;
}

/**
 * One line serves all three buttons, so each leaves out the options that are for another. The page
 * itself is the report.
 */
export function fitted(
  words: string[],
  takes: SiteData["takes"],
): { words: string[]; unused: string[] } {
  const [start, ...options] = groupsOf(words);
  const own = Object.hasOwn(takes, words[0]) ? takes[words[0] as Search] : undefined;
  const isUnused = (name: string) =>
    own !== undefined &&
    (name === "out"
      ? words[0] === "run" && valueOf(words, "out")?.endsWith(".toml")
      : !own.includes(name) && Object.values(takes).some((it) => it.includes(name)));
  const isLeftOut = (name: string) => name === "report" || isUnused(name);
  return {
    words: [...start, ...options.filter((it) => !isLeftOut(nameOf(it))).flat()],
    unused: [...new Set(options.map(nameOf).filter(isLeftOut))],
  };
}

// What work in the playground can start from.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Outcome, Part } from "../../base/data";
import { lineOf } from "../command_line";
import type { Machine } from "../machine";
import type { Starter } from "../site";
import type { Work } from "../work";

function carryOut(machine: Machine, words: string[], files: Work["files"] = {}) {
  const all: Part = {};
  machine.carryOut({ request: { words }, files }, ({ parts }) => void Object.assign(all, ...parts));
  return { written: all.written ?? {}, ...(all.outcome as Outcome) };
}

/** The files and commands of docs/tutorial.md, but for its sweep. */
export function tutorial(text: string): Starter {
  const files: Work["files"] = {};
  const examples: Record<string, string[]> = {};
  const variables: Record<string, string> = {};
  for (const part of text.split(/^## /m).filter((it) => !it.includes("locus sweep"))) {
    const blocks = [...part.matchAll(/^```(\w+)\n(.*?)^```/gms)];
    for (const [, language, block] of blocks) {
      const name = /^# (\S+\.\w+)\n/.exec(block)?.[1];
      if (name) files[name] = block;
      for (const line of language === "sh" ? block.split("\n") : []) {
        const [, content, file] = /^printf '(.*)' > (\S+)$/.exec(line) ?? [];
        const [, variable, value] = /^(\w+)="(.*)"$/.exec(line) ?? [];
        if (file) files[file] = content.replaceAll("\\n", "\n");
        if (variable) variables[variable] = value;
        if (!line.startsWith("locus ")) continue;
        const whole = line.replace(/\$(\w+)/g, (_, name: string) => variables[name]);
        (examples[part.split("\n")[0]] ??= []).push(whole.replace(/ --report \S+| # .*/g, ""));
      }
    }
  }
  const [line] = Object.values(examples).flat();
  return { id: "tutorial", title: "The tutorial", group: "To begin", files, line, examples };
}

/** What `locus new` writes. */
export function copyOf(machine: Machine, protocol?: string): Starter {
  const id = protocol?.replaceAll("-", "_") ?? "mine";
  const from = protocol ? ["--from", protocol] : [];
  const { written, result } = carryOut(machine, ["new", id, ...from]);
  const [line] = (result as { next: string[] }).next;
  const group = protocol ? "The library" : "To begin";
  return { id, title: protocol ?? "A protocol of your own", group, files: written, line };
}

/** `words` are as for `locus grade`: the assignment, the starter, further files, and options. */
export function assignment(machine: Machine, words: string[]): Starter {
  const files: Work["files"] = {};
  const take = (path: string) => {
    const name = basename(path);
    if (name in files) throw new Error(`two files are called ${name}`);
    files[name] = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    return name;
  };
  const firstOption = [...words, "--"].findIndex((word) => word.startsWith("--"));
  if (firstOption < 2) throw new Error("name the assignment, then the starter: mis.toml mis.py");
  const [starter, cases] = [take(words[1]), take(words[0])];
  words.slice(2, firstOption).forEach(take);
  const options = words
    .slice(firstOption)
    .flatMap((word) => (word.startsWith("--") ? word.split(/=(.*)/, 2) : word))
    .map((word) => (/\.py$/i.test(word) ? take(word) : word));
  const check = ["grade", cases, starter, ...options];
  const { result } = carryOut(machine, check, files);
  const marks = result.submissions?.[0].cases;
  if (!marks) throw new Error(result.error);
  for (const { name, points, possible, reason } of marks)
    console.error(`The starter gets ${points ?? "?"} of ${possible} in ${name}. ${reason ?? ""}`);
  const id = `assignment-${cases.replace(/\W/g, "-")}`;
  const line = lineOf(check);
  const fixed = Object.keys(files).filter((name) => name !== starter);
  return { id, title: cases, group: "Assignment", files, line, check: line, fixed };
}

// The site's engine and Python, here under Node, against the program.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadPyodide } from "pyodide";
import type { Part } from "../../../harness/web/base/data";
import { wordsOf } from "../../../harness/web/playground/command_line";
import { Machine, PYTHON_OPTIONS } from "../../../harness/web/playground/machine";
import type { Work } from "../../../harness/web/playground/work";
import { shell, write } from "../program";
import { dataOf, SITE } from "./site";

const machine = await Machine.start(new Uint8Array(readFileSync(join(SITE, "engine.wasm"))).buffer);
machine.addPython(await loadPyodide(PYTHON_OPTIONS));

const JITTER = "--delay 5ms --jitter 4ms";
const NETWORKS = [`${JITTER} --seed 1`, `${JITTER} --loss 20% --duplicate 5% --seed 2`];

/** For each sampler that does not take a hardcore model. */
const MODELS: Record<string, string> = {
  "swendsen-wang": "ising:beta=0.4 --iterations 5",
  "random-cluster": "ising:beta=0.4",
  pfaffian: "perfect-matching",
  "jerrum-sinclair": "matching:lambda=1",
  wilson: "spanning-tree",
  ancestral: "network.uai",
};
const BAYESIAN = "BAYES 2 2 2 2 1 0 2 0 1 2 0.3 0.7 4 0.6 0.4 0.2 0.8";

/** The whole result, less what tells of the machine. */
function steady(result: object): unknown {
  const isOfMachine = /^(wall_s|threads|peak_\w+|\w+_per_s|\w+_wall_s)$/;
  return JSON.parse(JSON.stringify(result), (key, it: unknown) =>
    isOfMachine.test(key) ? undefined : it,
  );
}

function inPlayground(line: string, files: Work["files"] = {}): unknown {
  const all: Part = {};
  const order = { request: { words: wordsOf(line) }, files };
  machine.carryOut(order, ({ parts }) => void Object.assign(all, ...parts));
  return steady(all.outcome?.result ?? {});
}

function inProgram(line: string, files: Work["files"] = {}): unknown {
  for (const [name, text] of Object.entries(files)) write(name, text);
  const { stdout, stderr, status } = shell(`${line} --json`);
  assert(status === 0 || status === 1, `${line}: ${stderr}`);
  return steady(JSON.parse(stdout) as object);
}

function assertSame(line: string, files?: Work["files"]): void {
  assert.deepEqual(inPlayground(line, files), inProgram(line, files), line);
}

const listed = JSON.parse(shell("locus run --list --json").stdout) as Record<string, object>;

test("another seed gives another result", () => {
  const [first, second] = [1, 2].map(
    (seed) => `locus run --graph petersen --protocol luby-mis ${JITTER} --seed ${seed}`,
  );
  const timeOf = (result: unknown) => (result as { virtual_ms: number }).virtual_ms;
  assert.notEqual(timeOf(inPlayground(first)), timeOf(inProgram(second)));
});

for (const name of Object.keys(listed.protocols)) {
  test(`${name} gives the program's result`, () => {
    const graph = name === "cole-vishkin" ? "cycle:30" : "regular:n=30,d=4";
    const protocol = name === "gather" ? "gather:radius=2" : name;
    for (const network of NETWORKS)
      assertSame(`locus run --graph ${graph} --protocol ${protocol} ${network}`);
  });
}

for (const name of Object.keys(listed.library)) {
  test(`${name} gives the program's result`, () => {
    const copy = dataOf(SITE).starters.find((it) => it.title === name);
    assert(copy);
    assertSame(`${copy.line} --engine simulated --seed 3`, copy.files);
    const own = `${copy.line.replace(/ --(protocol|check|jitter) \S+/g, "")} --protocol ${name}`;
    for (const network of NETWORKS) assertSame(`${own} ${network}`);
  });
}

const samplers = shell("locus sample --help").stdout.split("Samplers, for --protocol:\n")[1];
for (const [, name] of samplers.split("\n\n")[0].matchAll(/^ {2}([\w:=-]+)/gm)) {
  test(`${name} draws the program's samples`, () => {
    const mayBeWrong = /hogwild|local-metropolis/.test(name) ? " --iterations 9" : "";
    const model = MODELS[name] ?? `hardcore:lambda=0.1${mayBeWrong}`;
    const graph = name === "ancestral" ? "" : "--graph grid:2x4";
    const start = `locus sample ${graph} --model ${model} --protocol ${name}`;
    const isDistributed = !new RegExp(`^  ${name} .*not distributed`, "m").test(samplers);
    for (const network of isDistributed ? NETWORKS : [])
      assertSame(`${start} ${network}`, { "network.uai": BAYESIAN });
    assertSame(`${start} --samples 70 --seed 3`, { "network.uai": BAYESIAN });
  });
}

test("a hunt makes the program's tries", () => {
  for (const options of [
    "--graph complete:4 --protocol floodset --param rounds=2 --faults stop --max-faulty 2 --each-input 0,1",
    "--graph complete:5 --reach all --protocol abd --roles Replica=3,Client=rest --faults crash,slow --tries 30",
    "--graph cycle:6 --protocol async-bfs --links raw",
  ])
    assertSame(`locus hunt ${options} --seed 1 --out hunted.toml`);
});

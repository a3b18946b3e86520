// What the replay says that a vertex waits for, and has lost, held against the engine. It needs no browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Part, Result } from "../../harness/web/base/data";
import { Timeline } from "../../harness/web/replay/timeline";
import { Waits } from "../../harness/web/replay/waits";
import { scratch, shell, write } from "./program";

function replayOf(options: string): [Timeline, Result] {
  const { stderr } = shell(
    `locus run ${options} --delay 10ms --jitter 9ms --seed 1 --report r.html`,
  );
  const data = /type="application\/json">(.*?)<\/script>/.exec(
    readFileSync(join(scratch, "r.html"), "utf8"),
  );
  const { parts } = JSON.parse(data?.[1] ?? "") as { parts: Part[] };
  const { graph, recording, outcome } = Object.assign({}, ...parts) as Part;
  assert(graph && recording && outcome, stderr);
  return [new Timeline(graph, recording), outcome.result];
}

const RUNS = [
  "--graph grid:3x4 --protocol mix --iterations 12 --loss 10%",
  // Its vertices sleep, and halt one by one.
  "--graph path:12 --protocol bfs",
  "--graph cycle:5 --protocol mix --iterations 12 --reach all",
];

for (const synchronizer of ["alpha", "beta", "gamma"]) {
  test(`under ${synchronizer}, a crash changes no earlier wait, and the last is the engine's`, () => {
    let compared = 0;
    for (const run of RUNS.map((options) => `${options} --synchronizer ${synchronizer}`)) {
      const [whole] = replayOf(run);
      for (const share of [0.3, 0.41, 0.52, 0.63]) {
        const at = Math.round(whole.end * share);
        const vertex = whole.steps.length - 2;
        write("crash.toml", `[[fault]]\nkind = "crash"\nvertex = ${vertex}\nat = "${at}ns"\n`);
        const [struck, { blocked = [], waiting = [] }] = replayOf(`${run} --scenario crash.toml`);
        for (const time of whole.eventTimes.filter((it) => it < at).slice(-40)) {
          for (const v of whole.steps.keys()) {
            if (whole.stepAt(v, time)?.halted) continue;
            const [before, after] = [whole, struck].map((it) => new Waits(it, v, time).inWords());
            assert.equal(after, before);
            assert.match(after, / from \d/, `${run}: ${v} at ${time}`);
          }
        }
        for (const [index, account] of waiting.entries()) {
          const said = /waits for (.*?)(?: in round \d+)? from (.*)/.exec(account);
          if (!said) continue;
          const shown = new Waits(struck, Number(blocked[index]), Infinity).inWords();
          assert.equal(shown.replace(/[“”]/g, '"'), `${said[1]} from ${said[2]}`, run);
          compared++;
        }
      }
    }
    assert(compared > 40, String(compared));
  });
}

test("nobody waits for a scripted liar that has told its last lie", () => {
  const lie = 'kind = "lie"\nfrom = 0\nto = 3\nround = 0\nmessage = "1"';
  write(
    "lie.toml",
    `[[fault]]\nkind = "byzantine"\nvertex = 0\nlies = "scripted"\n[[fault]]\n${lie}\n`,
  );
  const [timeline] = replayOf("--graph complete:5 --protocol phase-king --scenario lie.toml");
  assert.doesNotMatch(new Waits(timeline, 3, timeline.steps[3][2].time).inWords(), /from 0/);
});

test("what a full downlink drops is shown as lost", () => {
  const [{ packets }, { messages }] = replayOf(
    "--graph complete:12 --protocol async-bfs --links raw --downlink 1kbit --queue 8B",
  );
  assert(messages && messages.dropped > 0);
  assert.equal(packets.filter(({ lost }) => lost).length, messages.dropped);
});

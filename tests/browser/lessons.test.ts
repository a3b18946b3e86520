import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LESSONS } from "../../harness/web/lessons/all";
import type { Demo, Study } from "../../harness/web/lessons/lesson";
import { launch } from "./chromium";
import { openLab, resultOf } from "./program";
import { Visit } from "./visit";

const [browser, lab] = await Promise.all([launch(), openLab()]);
after(() => Promise.all([browser.close(), lab.close()]));

/** What the lessons' texts say will be seen. Every other demonstration must end without an error. */
const CLAIMS: Partial<Record<string, RegExp>> = {
  "4 All at once": /infeasible/,
  "4 Its samples": /fail · total variation 0\.25\d?,/,
  "4 Its samples and error": /pass/,
  "6 Three filters": /pass/,
  "6 Two filters": /fail · total variation 0\.0(38|39|4)\d*, noise [\d.]+$/,
  "6 Two, on independent sets": /fail · total variation 0\.2[34]/,
  "7 No recovery": /blocked/,
  "7 No synchronizer": /not valid/,
  "8 Dependence": /distance 5 · dependence 0\.0208/,
  "9 Opposite gadgets": /distance 42 · dependence 0\.394 · lower bound 0\.131 up to 20 rounds/,
  "10 Exact": /5,598,861/,
};

async function checkReplay(visit: Visit): Promise<void> {
  await visit.press("Home");
  const start = await visit.picture();
  await visit.press("ArrowRight");
  const afterRound = await visit.time();
  assert(afterRound > 0);
  await visit.scrubTo(0.9);
  assert.notEqual(await visit.picture(), start);
  await visit.press("Home", "Shift+ArrowRight");
  assert((await visit.time()) > 0 && (await visit.time()) <= afterRound);
  await visit.press("Shift+ArrowLeft");
  assert.equal(await visit.picture(), start);
}

async function checkDemo(visit: Visit, { setup }: Demo): Promise<unknown[] | undefined> {
  const { outputs, status, graph } = await visit.agreesWithCommandLine();
  const tabs = await visit.tabs();
  if (setup.command === "verify") assert(tabs.includes("Samples"));
  if (setup.command !== "run" && setup.command !== "sample") return undefined;
  await visit.click("Network", "tab");
  if (tabs.includes("Space–time")) await checkReplay(visit);
  if (status !== "complete" || (graph?.vertices ?? 0) > 50) return undefined;
  await visit.press("End");
  const shown = await visit.column("value", outputs[0].length);
  // The page cuts a long value short.
  const printed = outputs[0].map((value, v) =>
    shown[v].endsWith("…") ? `${JSON.stringify(value).slice(0, 240)}…` : JSON.stringify(value),
  );
  assert.deepEqual(shown, printed);
  return outputs[0];
}

async function checkStudy(visit: Visit, { runs }: Study): Promise<void> {
  assert(!(await visit.text(".gallery")).includes("No points"));
  await visit.click("Result", "tab");
  const lines = (await visit.text(".line")).split("\n");
  assert.equal(lines.length, runs.length);
  assert.equal(resultOf(lines[0]).error, undefined);
}

for (const [index, lesson] of LESSONS.entries()) {
  test(`lesson ${index + 1}, ${lesson.title}, shows what the command line gives`, async () => {
    const visit = await Visit.to(browser, `${lab.address}#${index + 1}`);
    assert.equal(await visit.text(".side h1"), lesson.title);
    assert(
      await visit.page.$eval(".side", (side) => side.scrollHeight <= side.clientHeight),
      "the text fits",
    );
    const outputs = [];
    for (const demo of lesson.demos) {
      if (demo !== lesson.demos[0]) await visit.click(demo.label);
      const claim = CLAIMS[`${index + 1} ${demo.label}`];
      if (claim) assert.match(await visit.text(".status"), claim);
      else
        assert.equal(
          await visit.page.getAttribute(".status", "data-tone"),
          "plain",
          await visit.text(".status"),
        );
      outputs.push(await ("runs" in demo ? checkStudy(visit, demo) : checkDemo(visit, demo)));
    }
    // These two open with three networks that are said to give one answer.
    if (index + 1 === 2 || index + 1 === 7) {
      assert(outputs[0]);
      assert.deepEqual(outputs.slice(1, 3), [outputs[0], outputs[0]]);
    }
    await visit.end();
  });
}

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { News, Part, Result } from "../../harness/web/base/data";
import { LESSONS, listOfRuns } from "../../harness/web/lessons/all";
import type { Demo, Study } from "../../harness/web/lessons/lesson";
import { launch } from "./chromium";
import { CLAIMS, type Shown, STATUSES } from "./claims";
import { inBackground, openLab, resultOf, scratch, shell, write } from "./program";
import { PROJECTOR, Visit } from "./visit";

const [browser, lab] = await Promise.all([launch(), openLab()]);
after(() => Promise.all([browser.close(), lab.close()]));

// It makes every lesson's runs, and can do so while the browser is busy.
const exporting = inBackground("lab", "--export", "course/lab");

/** Collects what the server tells the page from now on. */
function overhear(visit: Visit): () => Promise<Part[]> {
  const answers: Promise<News>[] = [];
  visit.page.on("response", (response) => {
    if (/runs\/\d/.test(response.url())) answers.push(response.json() as Promise<News>);
  });
  return async () => (await Promise.all(answers.splice(0))).flatMap(({ parts }) => parts);
}

function shownBy(demo: Demo | Study, parts: Part[]): Shown {
  const results = parts.flatMap(({ outcome }) => outcome?.result ?? []);
  const series = parts.flatMap(({ measures }) => measures?.series ?? []);
  assert(
    parts.every(({ recording }) => !recording?.cutAt),
    "the animation is whole",
  );
  return {
    results,
    plots: "runs" in demo ? demo.plots(results) : [],
    measures: Object.fromEntries(
      series.map(({ name, points }) => [name, points.map(({ y }) => y ?? NaN)]),
    ),
  };
}

const textFits = (visit: Visit) =>
  visit.page.$eval(".side", (side) => side.scrollHeight <= side.clientHeight);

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

async function checkDemo(
  visit: Visit,
  { setup }: Demo,
  [{ status, graph }]: Result[],
): Promise<unknown[] | undefined> {
  const line = await visit.printsAsCommandLine();
  const tabs = await visit.tabs();
  if (setup.command === "verify") assert(tabs.includes("Samples"));
  if (setup.command !== "run" && setup.command !== "sample") return undefined;
  await visit.click("Network", "tab");
  if (tabs.includes("Space–time")) await checkReplay(visit);
  if (status !== "complete" || (graph?.vertices ?? 0) > 50) return undefined;
  const { outputs } = resultOf(line);
  await visit.press("End");
  if (tabs.includes("Space–time") && !setup.options.samples) {
    const end = await visit.text(".clock span");
    assert((await visit.text(".status")).includes(`· ${end}`), end);
  }
  const shown = await visit.column("value", outputs[0].length, { mayScroll: true });
  const printed = outputs[0].map((value) => JSON.stringify(value));
  // A vertex that has failed has no output, whatever it last held.
  for (const [v, value] of outputs[0].entries()) if (value === null) printed[v] = shown[v];
  assert.deepEqual(shown, printed);
  return outputs[0];
}

async function checkStudy(visit: Visit, { runs }: Study): Promise<void> {
  assert(!(await visit.text(".gallery")).includes("No points"));
  if (runs.length === 0) return;
  await visit.click("Result", "tab");
  const lines = (await visit.text(".line")).split("\n");
  assert.equal(lines.length, runs.length);
  assert.equal(resultOf(lines[0]).error, undefined);
}

for (const [index, lesson] of LESSONS.entries()) {
  test(`lesson ${index + 1}, ${lesson.title}, shows what the command line gives`, async () => {
    const visit = await Visit.to(browser, `${lab.address}#${index + 1}`, PROJECTOR);
    assert.equal(await visit.text(".side h1"), lesson.title);
    assert(await textFits(visit));
    const outputs = [];
    const shown: Record<string, Shown> = {};
    const heard = overhear(visit);
    for (const demo of lesson.demos) {
      await visit.click(demo.label);
      const key = `${index + 1} ${demo.label}`;
      const status = STATUSES[key];
      if (status) assert.match(await visit.text(".status"), status);
      else
        assert.equal(
          await visit.page.getAttribute(".status", "data-tone"),
          "plain",
          await visit.text(".status"),
        );
      shown[demo.label] = shownBy(demo, await heard());
      await CLAIMS[key]?.(visit, shown[demo.label], shown);
      outputs.push(
        await ("runs" in demo
          ? checkStudy(visit, demo)
          : checkDemo(visit, demo, shown[demo.label].results)),
      );
    }
    // These two open with three networks that are said to give one answer.
    if (index + 1 === 2 || index + 1 === 7) {
      assert(outputs[0]);
      assert.deepEqual(outputs.slice(1, 3), [outputs[0], outputs[0]]);
    }
    await visit.end();
  });
}

test("every claim belongs to a demonstration, and the list of runs is that of the lessons", () => {
  const keys = LESSONS.flatMap(({ demos }, index) =>
    demos.map(({ label }) => `${index + 1} ${label}`),
  );
  for (const key of Object.keys({ ...CLAIMS, ...STATUSES })) assert(keys.includes(key), key);
  const listed = readFileSync("harness/web/lessons/runs.jsonl", "utf8");
  assert.equal(listed, listOfRuns(), "run scripts/list-lesson-runs");
});

test("the exported lessons need no server, and replace nobody's page", async () => {
  write("index.html", "the course");
  assert.match(shell("locus lab --export .").stderr, /index\.html' exists/);
  assert.equal(readFileSync(join(scratch, "index.html"), "utf8"), "the course");

  assert.equal((await exporting).stderr, "");
  const visit = await Visit.to(browser, pathToFileURL(join(scratch, "course/lab/index.html")).href);
  assert.equal(await visit.page.getByRole("button", { name: /Set up|Crash/ }).count(), 0);
  for (const [index, { demos }] of LESSONS.entries()) {
    await visit.openLesson(String(index + 1));
    // This screen is lower than the projector.
    await visit.page.$eval(".side .notice", (notice) => notice.remove());
    assert(await textFits(visit), String(index + 1));
    const { label } = demos[demos.length - 1];
    await visit.click(label);
    assert((await visit.tabs()).includes("Result"), label);
    assert.match(await visit.text(".status"), STATUSES[`${index + 1} ${label}`] ?? /./);
  }
  await visit.end();
});

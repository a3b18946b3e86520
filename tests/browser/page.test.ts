import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium";
import { openLab, resultOf, scratch, write } from "./program";
import { Visit } from "./visit";

const GRID =
  "--graph grid:3x3 --model coloring:q=9 --protocol luby-glauber --iterations 12 --delay 10ms --jitter 6ms --loss 10%";
const [browser, lab] = await Promise.all([launch(), openLab(...GRID.split(" "), "--seed", "5")]);
after(() => Promise.all([browser.close(), lab.close()]));

const NAMES = [
  "<script>",
  "</script><script>alert(1)</script>",
  "<img src=x onerror=alert(2)>",
  "'; touch gotcha; '",
];
const ODD_GRAPH = `source,target\n${NAMES.map((name, i) => `"${name}","${NAMES[(i + 1) % NAMES.length]}"\n`).join("")}`;

const openReport = (command: string) => Visit.toReport(browser, command);

/** Every vertex's round and value, at each of the first rounds. */
async function pastOf(visit: Visit): Promise<unknown[]> {
  const past = [];
  await visit.press("Home");
  for (let round = 0; round < 3; round++) {
    await visit.press("ArrowRight");
    past.push(await visit.time(), await visit.column("round", 9), await visit.column("value", 9));
  }
  return past;
}

test("a crash leaves the past as it was, and blocks the future", async () => {
  const visit = await Visit.to(browser, lab.address);
  const past = await pastOf(visit);
  await visit.press("Escape");
  await visit.settled();
  await visit.clickNetwork();
  assert.equal(await visit.text(".inspector h3"), "Vertex 4");
  const [time, round] = [await visit.time(), Number(await visit.field("round"))];
  await visit.click("Crash for good");
  assert(Math.abs((await visit.time()) - time) <= 1000);
  assert.equal(await visit.field("waits for"), "nothing: it has crashed");
  assert.deepEqual(await pastOf(visit), past);

  // The standstill spreads one edge a round.
  await visit.press("End");
  const rounds = (await visit.column("round", 9)).map(Number);
  assert.equal(rounds[4], round);
  assert(rounds[1] <= round + 1 && rounds[0] <= round + 2 && rounds[0] > rounds[4]);
  const result = await visit.agreesWithCommandLine();
  assert.equal(result.status, "blocked");
  await visit.click("Remove");
  assert.match(await visit.text(".status"), /^complete/);
  await visit.end();
});

test("a cut that ends costs time, and changes no value", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.press("ArrowRight");
  await visit.clickNetwork(0, 80);
  assert.equal(await visit.text(".inspector h3"), "Link 4 – 7");
  await visit.click("Cut for 50 ms");
  assert.match(await visit.field("link"), /^cut until/);
  const [cut, whole] = [
    await visit.agreesWithCommandLine(),
    resultOf(`locus sample ${GRID} --seed 5`),
  ];
  assert.deepEqual(cut.outputs, whole.outputs);
  assert.notEqual(cut.virtual_ms, whole.virtual_ms);
  await visit.end();
});

test("a vertex tells what it has heard, what it waits for and how far it sees", async () => {
  const visit = await Visit.to(browser, `${lab.address}#1`);
  for (const size of [1, 5, 13]) {
    assert.match(await visit.field("sees"), new RegExp(`^${size} vert`));
    await visit.press("ArrowRight");
  }
  await visit.press("ArrowLeft");
  assert.equal(await visit.field("waits for"), "round 2 from 10, 16, 18, 24");
  assert.equal(await visit.page.locator('[data-field="just read"] .item').count(), 4);

  // With jitter, each neighbour is either in the inbox or waited for.
  await visit.page.selectOption("header select", "own");
  await visit.page.waitForSelector("form");
  await visit.settled();
  await visit.clickNetwork();
  let partial = 0;
  for (let event = 0; event < 30; event++) {
    await visit.press("Shift+ArrowRight");
    const heard = await visit.page.locator('[data-field="inbox"] b').allTextContents();
    const awaited = (await visit.field("waits for")).replace(/.* from /, "").split(", ");
    assert.deepEqual([...heard.map((name) => name.slice(0, -1)), ...awaited].sort(), [
      "1",
      "3",
      "5",
      "7",
    ]);
    partial += Math.sign(heard.length);
  }
  assert(partial > 0);
  await visit.end();
});

test("it plays, pauses, and draws the run in space and time", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.press("+", " ");
  await visit.page.waitForFunction(
    () => document.querySelector<HTMLInputElement>(".transport input")?.value !== "0",
  );
  await visit.click("Pause");
  const paused = await visit.time();
  await visit.click("Space–time", "tab");
  assert.equal(await visit.time(), paused);
  assert.equal(await visit.page.getByLabel("Speed").inputValue(), "2");
  assert.match(await visit.download("Save SVG"), /^<svg xmlns=[^]*<circle/);
  await visit.end();
});

test("names in an uploaded file stay text, in the page and in its command line", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.fill({ task: "run", protocol: "bfs", more: `root ${NAMES[3]}` });
  await visit.upload(write("it's $(odd).csv", ODD_GRAPH), "the graph");
  for (const name of NAMES) {
    await visit.press("]");
    assert.equal(await visit.text(".inspector h3"), `Vertex ${name}`);
  }
  await visit.click("Crash for 50 ms");
  await visit.click("Space–time", "tab");
  assert((await visit.text(".spacetime")).includes(NAMES[0]));
  assert.deepEqual((await visit.agreesWithCommandLine()).outputs, [[1, 2, 1, 0]]);
  await visit.click("Remove");
  await visit.agreesWithCommandLine();
  assert(!existsSync(join(scratch, "gotcha")));
  await visit.end();
});

test("a graph can be drawn with the mouse", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.click("Draw");
  const { mouse } = visit.page;
  for (const [x, y] of [
    [400, 300],
    [800, 300],
    [600, 500],
    [400, 300],
    [800, 300],
  ])
    await mouse.click(x, y);
  await mouse.down();
  await mouse.move(600, 500);
  await mouse.up();
  await visit.click("Use this graph");
  await visit.click("Result", "tab");
  write("drawn.gml", await visit.download("Save drawn.gml"));
  const { graph } = await visit.agreesWithCommandLine();
  assert.deepEqual([graph?.vertices, graph?.edges], [3, 2]);
  await visit.end();
});

test("a mistake is explained, and a large run says why it is not animated", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.fill({ loss: "lots" });
  await visit.click("Run");
  assert.match(await visit.text(".status"), /--loss: 'lots'/);
  await visit.fill({ graph: "path:2001", loss: "" });
  await visit.click("Run");
  assert.deepEqual(await visit.tabs(), ["Traffic", "Result"]);
  assert.match(await visit.text(".status"), /animation is off.*2,001 vertices/);
  await visit.end();
});

test("a student's protocol is shown, also in event style", async () => {
  const own = await openLab(
    "--protocol",
    resolve("examples/python/stubborn_flood.py"),
    "--graph",
    "path:5",
    "--seed",
    "1",
  );
  const visit = await Visit.to(browser, own.address);
  await visit.press("End");
  const shown = await visit.column("value", 5);
  assert.equal(await visit.field("sees"), "5 vertices");
  await visit.press("Home");
  assert.equal(await visit.field("sees"), "1 vertex");
  await visit.click("Crash for 5 ms");
  assert.deepEqual(
    shown,
    (await visit.agreesWithCommandLine()).outputs[0].map((value) => JSON.stringify(value)),
  );
  await visit.end();
  await own.close();
});

test("a mistake in a student's file is shown, and once it is mended, what it prints", async () => {
  write("check.py", "def check(:\n");
  const own = await openLab("--protocol", write("talk.py", "def (:\n"), "--graph", "path:2");
  const visit = await Visit.to(browser, own.address);
  assert.match(await visit.text(".status"), /SyntaxError[^]*talk\.py", line 1/);
  const runWith = async (lines: number) => {
    write(
      "talk.py",
      `from locus import Vertex
class Talk(Vertex):
    def step(self, inbox):
        for line in range(${lines}):
            print("<b>é", line)
        self.output = list(range(1000))
        self.halt()
`,
    );
    await visit.click("Run");
    return visit.tabs();
  };
  assert(!(await runWith(0)).includes("Log"));
  assert.equal(await visit.text("[aria-selected=true]"), "Network");
  const [value] = await visit.column("value", 1, { mayScroll: true });
  assert.match(value, /^\[0,1,2,.{1900,}998,999\]$/);
  assert(value.includes("…") && value.length < 2010);
  await runWith(1);
  await visit.click("Log", "tab");
  const lineOf = (vertex: number, line: number) => `[vertex ${vertex}, round 0] <b>é ${line}\n`;
  assert.equal(await visit.text(".log"), lineOf(0, 0) + lineOf(1, 0));
  await runWith(5000);
  const log = await visit.text(".log");
  assert(log.startsWith(lineOf(0, 0)) && log.endsWith(lineOf(1, 4999)) && log.length < 132_000);
  assert.match(log, /\d\n… [\d,]+ bytes left out.*\n\[vertex 1/);
  await visit.end();
  await own.close();
  // The same goes for a checker.
  assert.equal(await (await openLab("--check", "check.py")).close(), 0);
});

test("a report opens from disk, with its names as text", async () => {
  write("odd.csv", ODD_GRAPH);
  const visit = await openReport("run --graph odd.csv --protocol luby-mis --loss 20%");
  assert.deepEqual(await visit.tabs(), ["Network", "Space–time", "Traffic", "Result"]);
  await visit.press("]", "]", "End");
  assert.equal(await visit.text(".inspector h3"), `Vertex ${NAMES[1]}`);
  const shown = await visit.column("value", 4);
  assert.deepEqual(shown.map(Number), (await visit.agreesWithCommandLine()).outputs[0]);
  await visit.end();
});

test("a report of many samples replays the first, whatever engine drew it", async () => {
  const visit = await openReport(
    "sample --graph cycle:6 --model coloring:q=7 --protocol local-metropolis --iterations 9 --samples 8",
  );
  await visit.press("End");
  const shown = await visit.column("value", 6);
  const result = await visit.agreesWithCommandLine();
  assert.equal(result.engine, "lockstep");
  assert.deepEqual(shown.map(Number), result.outputs[0]);
  await visit.end();
});

test("reports of verify and count have their plots, which export as SVG", async () => {
  const verified = await openReport(
    "verify --graph cycle:4 --model hardcore:lambda=0.5 --samples 5000 --curve --seed 1",
  );
  assert.equal(
    await verified.page.locator("figure:first-child .bar").count(),
    7 + 1,
    "a bar for each state, and the legend's",
  );
  assert.match(await verified.text("figure:last-child"), /proved bound/);
  const file = write("plot.svg", await verified.download("Save SVG"));
  await verified.page.getByLabel("Samples so far").fill("0");
  assert.match(await verified.text("figure"), /Frequencies after \d\d? samples?/);
  await verified.page.goto(pathToFileURL(file).href);
  assert.equal(
    await verified.page.evaluate(() => document.querySelector("svg > title")?.textContent),
    "Frequencies after 5,000 samples",
  );
  await verified.end();

  const counted = await openReport(
    "count --graph grid:3x3 --model independent-set --method sandwich --seed 1",
  );
  assert.match(await counted.text(".gallery"), /cooling schedule/);
  assert.equal(await counted.page.locator(".error-bar").count(), 1);
  await counted.end();
});

test("operations are bars, and a coroutine shows where it waits", async () => {
  write(
    "stale.py",
    `from locus import Vertex
class Stale(Vertex):
    async def run_events(self):
        await self.wait(0.003 * self.id)
        op = self.invoke("read") if self.id == 1 else self.invoke("write", "<b>")
        await self.wait(0.002)
        self.respond(op)
`,
  );
  const command = "run --graph path:3 --ids sequential --protocol stale.py";
  const visit = await Visit.toReport(browser, `${command} --check linearizable:register`, 1);
  await visit.press("Home");
  assert.equal((await visit.column("waits at", 1))[0], "stale.py:6: await self.wait(0.002)");
  await visit.click("Space–time", "tab");
  await visit.press("End");
  assert.deepEqual(await visit.texts(".spacetime .contradiction"), [
    'write("<b>") → null',
    "read() → null",
  ]);
  assert.deepEqual(await visit.texts(".spacetime .operation"), ['write("<b>") → null']);
  await visit.end();
});

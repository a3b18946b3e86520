// Reports whose pictures must say what their results say.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Outcome, Result } from "../../harness/web/base/data";
import { headline } from "../../harness/web/views/headline";
import { launch } from "./browsers";
import { resultOf, scratch, write } from "./program";
import { Visit } from "./visit";

const browser = await launch();
after(() => browser.close());

let sweeps = 0;

/** Every text of the sweep's first plot. */
async function sweepTexts(toml: string): Promise<string[]> {
  const visit = await Visit.toReport(
    browser,
    `sweep ${write(`sweep${++sweeps}.toml`, `seed = 1\n${toml}`)}`,
  );
  const texts = await visit.texts("figure:first-child text");
  const axes = await visit.page
    .locator('figure:first-child path[stroke-width="1.5"]')
    .boundingBox();
  assert(axes && axes.height > 100, "the data have room");
  await visit.end();
  return texts;
}

const plotOf = (x: string, y: string) => `[[plot]]\nx = "${x}"\ny = "${y}"\n`;

test("a sweep joins only settings that differ in x alone, and names the others", async () => {
  const regular = [10, 20].flatMap((n) => [3, 4].map((d) => `regular:n=${n},d=${d}`));
  const degrees = await sweepTexts(`protocol = "bfs"\ngraph = ${JSON.stringify(regular)}\n`);
  assert(degrees.includes("regular:n=10") && degrees.includes("regular:n=20"), String(degrees));

  const caseOf = (loss: string) => `[[case]]\ngraph = ["cycle:6", "cycle:9"]\nloss = "${loss}"\n`;
  const cases = await sweepTexts(
    `protocol = "bfs"\n${caseOf("1%")}${caseOf("30%")}${plotOf("vertices", "virtual_ms")}`,
  );
  assert(cases.includes("loss 1%") && cases.includes("loss 30%"), String(cases));

  const inStep = await sweepTexts(
    `protocol = "bfs"\ngraph = ["regular:n=10,d=3", "regular:n=20,d=6"]\n`,
  );
  assert(inStep.includes("Changing with graph.n: graph.d."), String(inStep));
});

test("a sweep says which rows it cannot draw", async () => {
  const graphs = `protocol = "bfs"\ngraph = ["regular:n=10,d=3", "regular:n=20,d=3", "petersen"]\n`;
  assert((await sweepTexts(graphs)).includes("petersen"));
  const byN = await sweepTexts(graphs + plotOf("graph.n", "rounds"));
  assert.match(byN.join(" "), /Left out: 1 row with no graph\.n \(petersen\)/);
  const zeros = await sweepTexts(
    `protocol = "bfs"\ngraph = "path:4"\nloss = ["0%", "10%"]\n${plotOf("loss", "rounds")}log-x = true\n`,
  );
  assert.match(zeros.join(" "), /Left out: 1 point at 0 or below/);
});

test("files and many series stay apart", async () => {
  const folder = "a-folder-with-a-very-long-name/and-another-with-a-long-name";
  mkdirSync(join(scratch, folder), { recursive: true });
  const files = [1, 2, 3].map((n) =>
    write(`${folder}/measured-network-${n}.txt`, `0 1\n1 ${n + 1}\n`),
  );
  const labels = await sweepTexts(`protocol = "bfs"\ngraph = ${JSON.stringify(files)}\n`);
  for (const n of [1, 2, 3])
    assert(
      labels.some((label) => label.includes(`-${n}`)),
      String(labels),
    );

  const delays = JSON.stringify(Array.from({ length: 12 }, (_, at) => `${at + 1}ms`));
  await sweepTexts(
    `protocol = "bfs"\ngraph = ${JSON.stringify(files)}\nloss = ["1%", "2%"]\ndelay = ${delays}\n${plotOf("loss", "virtual_ms")}`,
  );
  const visit = await Visit.toReport(browser, `sweep sweep${sweeps}.toml`);
  const colours = await visit.page.$$eval("path[stroke-linejoin]", (lines) =>
    lines.map((line) => line.getAttribute("stroke")),
  );
  assert.equal(new Set(colours).size, 36);
  await visit.end();
});

test("verify's report opens on all its samples, and no bar is cut off", async () => {
  const visit = await Visit.toReport(
    browser,
    "verify --graph path:6 --model hardcore:lambda=1 --protocol luby-glauber --iterations 1 --start zeros --samples 400 --seed 1",
    1,
  );
  await visit.page.emulateMedia({ reducedMotion: "no-preference" });
  await visit.reload();
  assert.match(await visit.text("figure"), /after 400 samples/);
  const { tops, highest } = await visit.page.evaluate(() => {
    const { parts } = JSON.parse(document.getElementById("data")?.textContent ?? "") as {
      parts: { tally?: { rows: { sampled: number }[] } }[];
    };
    const rows = parts.flatMap(({ tally }) => tally ?? []).at(-1)?.rows ?? [];
    const bars = [...document.querySelectorAll(".bar")].slice(1);
    return {
      tops: bars.map((bar) => Number(bar.getAttribute("height"))),
      highest: rows.map((row) => row.sampled),
    };
  });
  const scale = Math.max(...tops) / Math.max(...highest);
  tops.forEach((top, at) => assert(Math.abs(top - highest[at] * scale) < 0.01));
  await visit.end();
});

test("of several runs, a report shows the one that failed, and says so", async () => {
  const run = "run --graph path:3 --protocol bfs --links raw --loss 3% --samples 200 --seed 1";
  assert.equal(resultOf(`locus ${run.replace("200", "1")}`).status, "complete");
  const visit = await Visit.toReport(browser, run, 3);
  assert.match(await visit.text(".status"), /^blocked/);
  assert.match(
    await visit.text(".replay > .notice"),
    /Run [1-9]\d*, counting from 0, which failed/,
  );
  await visit.press("End");
  assert((await visit.column("waits for", 3)).some((wait) => wait.startsWith("round")));
  await visit.end();
});

test("a count's line has whichever bounds there are, rounded outwards", () => {
  const line = (result: Result) => headline({ command: "count", result } as Outcome);
  assert.equal(
    line({ log_z: 15.5, log_z_low: 15.49999, log_z_high: 15.50001 }),
    "ln Z = 15.5 · from 15.499 to 15.501",
  );
  assert.equal(
    line({ log_z: null, log_z_low: -2.00001, guarantee: { kind: "lower-bound" } }),
    "ln Z at least −2.0001 · lower-bound",
  );
  assert.equal(line({ log_z: null, log_z_low: null, log_z_high: 3 }), "ln Z at most 3");
});

test("a map keeps its places though one is missing, and has its labels", async () => {
  const places = [
    [0, 0],
    [-10, 0],
    [10, 0],
    [0, 4],
    [0, -4],
  ];
  const links = [1, 2, 3, 4, 5].map((target) => ({ source: target === 5 ? 1 : 0, target }));
  const nodes = [
    ...places.map((pos, id) => ({ id, pos, name: id === 3 ? "North" : "Town" })),
    { id: 5 },
  ];
  const gml = [
    ...places.map(
      ([x, y], id) =>
        `node [ id ${id} label "${id === 3 ? "North" : "Town"}" Longitude ${x} Latitude ${y} ]`,
    ),
    "node [ id 5 ]",
    ...links.map(({ source, target }) => `edge [ source ${source} target ${target} ]`),
  ];
  for (const [file, content] of [
    ["map.json", JSON.stringify({ nodes, links })],
    ["map.gml", `graph [ ${gml.join("\n")} ]`],
  ]) {
    const visit = await Visit.toReport(
      browser,
      `run --graph ${write(file, content)} --protocol bfs`,
    );
    await visit.clickNetwork(0, -100);
    assert.equal(await visit.text(".inspector h3"), "Link 0 (Town) – 3 (North)");
    assert((await visit.writings()).includes("North"));
    assert.equal(await visit.text("h1"), `bfs · ${file}`);
    await visit.end();
  }
});

test("a tree is drawn on the links, and every stroke has its key", async () => {
  const visit = await Visit.toReport(
    browser,
    "run --graph grid:3x3 --protocol mst --loss 20% --seed 1",
  );
  assert((await visit.texts(".legend li")).includes("in the tree"));
  await visit.click("Space–time", "tab");
  assert.deepEqual(await visit.texts(".key"), ["message", "control", "sent again", "lost"]);
  await visit.end();
});

test("messages that go by address are shown as such", async () => {
  const visit = await Visit.toReport(
    browser,
    "run --graph cycle:8 --protocol chord --reach all --seed 1",
  );
  assert((await visit.texts(".legend li")).includes("sent by address"));
  await visit.end();
});

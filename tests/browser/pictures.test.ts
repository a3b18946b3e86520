// Reports whose pictures must say what their results say.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Outcome, Result } from "../../harness/web/base/data";
import { VERMILION } from "../../harness/web/base/palette";
import { headline } from "../../harness/web/views/headline";
import { launch } from "./chromium";
import { resultOf, scratch, shell, write } from "./program";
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
  const packets = await sweepTexts(
    `protocol = "bfs"\n[[case]]\ngraph = "path:4"\nloss = "1%"\n[[case]]\ngraph = "path:5"\n${plotOf("vertices", "packets")}`,
  );
  assert.match(packets.join(" "), /Left out: 1 row with no packets/);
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

  const models = ["hardcore:lambda=", "potts:q=3,beta="].flatMap((it) => [
    `${it}0.15`,
    `${it}0.25`,
  ]);
  const bars = await sweepTexts(`graph = "cycle:8"\nmodel = ${JSON.stringify(models)}\n`);
  for (const pattern of [/^ha.*15$/, /^ha.*25$/, /^po.*15$/, /^po.*25$/])
    assert(
      bars.some((label) => pattern.test(label)),
      String(bars),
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

test("verify draws a uniform law as flat, though its bars group unequal numbers of states", async () => {
  const command = "verify --graph cycle:4 --model coloring:q=4 --protocol exact --seed 1";
  const visit = await Visit.toReport(browser, command);
  const ticks = await visit.texts("figure .tick");
  assert(ticks.includes("states 1-3") && ticks.includes("states 83-84"), String(ticks));
  const heights = await visit.page.$$eval(`figure path[fill="${VERMILION}"]`, (marks) =>
    marks.slice(1).map((mark) => mark.getAttribute("transform")?.split(" ")[1]),
  );
  assert.deepEqual([heights.length, new Set(heights).size], [40, 1]);
  await visit.click("Result", "tab");
  const rows = (await visit.text(".summary")).match(/^states.*/gm) ?? [];
  assert.deepEqual([rows.length, new Set(rows.map((row) => row.search(/[│┿]/))).size], [16, 1]);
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

test("fractions are shown by their first digits", async () => {
  const visit = await Visit.toReport(
    browser,
    "run --graph complete:8 --protocol push-sum --until 60 --seed 1",
  );
  await visit.press("End");
  assert.equal((await visit.writings()).filter((text) => text === "0.125").length, 8);
  await visit.end();
});

test("Traffic has the result's totals for a Python protocol, and on lockstep", async () => {
  const code =
    "from locus import Vertex\nclass Talk(Vertex):\n    def step(self, inbox): self.broadcast(1)\ndef invariant(graph, outputs, now): return now < 1\n";
  write("talk.py", code);
  for (const [options, status] of [
    ["--protocol talk.py --check talk.py", 1],
    ["--protocol bfs --engine lockstep", 0],
  ] as const) {
    const visit = await Visit.toReport(browser, `run --graph star:8 ${options}`, status);
    const { messages } = await visit.agreesWithCommandLine();
    await visit.click("Traffic", "tab");
    const totals = (await visit.texts("figure:first-child text")).filter((it) => /: \d+$/.test(it));
    const control = messages?.control ? [`control: ${messages.control}`] : [];
    assert.deepEqual(totals, [`protocol: ${messages?.protocol}`, ...control]);
    await visit.end();
  }
});

test("the report of a saved failure opens at its story, with its lies marked", async () => {
  const search = "--graph complete:4 --protocol phase-king --faults byzantine --lies 0,1";
  assert.equal(shell(`locus explore ${search} --each-input 0,1 --out lies.toml`).status, 1);
  const visit = await Visit.toReport(browser, "run --scenario lies.toml", 1);
  const lies = (await visit.text(".story")).match(/forged/g) ?? [];
  const marked = await visit.page.locator('.chain[d^="M"]').count();
  assert(lies.length > 0 && marked >= lies.length);
  assert.equal(await visit.text(".clock b"), "round 4");
  await visit.end();
});

test("a cut of one direction is drawn as that, and one of both is not", async () => {
  for (const oneWay of [true, false]) {
    write(
      "cut.toml",
      `[[fault]]\nkind = "cut"\nfrom = 0\nto = 1\nfor = "5ms"\none_way = ${oneWay}\n`,
    );
    const visit = await Visit.toReport(
      browser,
      "run --graph path:2 --protocol bfs --scenario cut.toml",
    );
    assert.equal((await visit.text(".legend")).includes("cut this way"), oneWay);
    await visit.end();
  }
});

test("a short run is one page of Space–time, where even a brief crash shows", async () => {
  const code =
    "from locus import Vertex\nclass Late(Vertex):\n    def on_start(self): self.broadcast(1); self.set_timer(1)\n";
  write("brief.toml", '[[fault]]\nkind = "crash"\nvertex = 1\nat = "500ms"\nfor = "1ns"\n');
  const visit = await Visit.toReport(
    browser,
    `run --graph path:2 --protocol ${write("late.py", code)} --scenario brief.toml`,
  );
  await visit.click("Space–time", "tab");
  assert((await visit.texts(".spacetime text")).includes("1,000"));
  assert.equal(await visit.page.locator('.spacetime path[d*="v"][stroke="#16202a"]').count(), 1);
  await visit.end();
});

test("of names that would cover each other on a map, those that fit are written", async () => {
  const nodes = Array.from({ length: 100 }, (_, at) => {
    const place = at < 50 ? `${at % 10},${Math.floor(at / 10)}` : `${20 + at / 1000},0`;
    return `v${at} [label="Town ${at}" pos="${place}"]`;
  });
  const file = write("towns.dot", `graph { ${nodes.join("; ")} }`);
  const visit = await Visit.toReport(browser, `run --graph ${file} --protocol bfs`);
  const towns = (await visit.writings()).map((text) => Number(/^Town (\d+)/.exec(text)?.[1]));
  assert(towns.filter((town) => town < 50).length > 10, String(towns));
  assert(towns.filter((town) => town >= 50).length < 5, String(towns));
  await visit.end();
});

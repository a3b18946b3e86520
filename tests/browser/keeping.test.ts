// The lab keeps what its user has made, and can be worked on any screen and by the keys.
import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { after, test } from "node:test";
import { launch } from "./chromium";
import { openLab, write } from "./program";
import { Visit } from "./visit";

const BFS = "--graph grid:3x3 --protocol bfs --delay 10ms --seed 1";
const [browser, lab] = await Promise.all([launch(), openLab(...BFS.split(" "))]);
after(() => Promise.all([browser.close(), lab.close()]));

const valueOf = (visit: Visit, id: string) => visit.page.inputValue(`#${id}`);

test("uploads, faults and what was typed outlast a reload, a lesson and a closed panel", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.upload(write("mine.txt", "a b\nb c\n"), "the graph");
  write("mine.txt", "changed on the disk");
  await visit.fill({ jitter: "3m" });
  await visit.press("Tab");
  await visit.page.locator(".board").focus();
  await visit.press("]", "]");
  await visit.click("Crash for 50 ms");
  await visit.click("Set up");
  await visit.click("Set up");
  await visit.openLesson("3");
  await visit.openLesson("own");
  await visit.reload();
  assert.deepEqual(
    [await valueOf(visit, "graph"), await valueOf(visit, "jitter")],
    ["mine.txt", "3m"],
  );
  assert.match(await visit.text("form .table"), /crash vertex b/);
  assert.match(await visit.text(".status"), /^complete · valid · 2 rounds/);

  await visit.fill({ graph: "path:4", jitter: "" });
  await visit.click("Run");
  assert.match(await visit.text(".status"), /^complete.*faults or changes are left out/);
  await visit.end();
});

test("an address shares the set-up, the tab, the moment and the selection", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.fill({ graph: "cycle:7" });
  await visit.click("Run");
  await visit.click("Space–time", "tab");
  await visit.press("ArrowRight", "ArrowRight", "[");
  const other = await Visit.to(browser, await visit.addressHas("select=6"));
  assert.equal(await valueOf(other, "graph"), "cycle:7");
  assert.deepEqual(
    [
      await other.text("[aria-selected=true]"),
      await other.time(),
      await other.text(".inspector h3"),
    ],
    ["Space–time", 2e7, "Vertex 6"],
  );
  await other.end();
  await visit.end();

  const garbled = await Visit.to(browser, `${lab.address}#own?select=99&ns=x&setup=%7B%22comm`);
  assert.match(await garbled.text(".status"), /^complete/);
  await garbled.end();
});

test("a run whose seed was drawn is the same after a reload, a lesson and a link", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.fill({ seed: "", jitter: "5ms" });
  await visit.click("Run");
  await visit.click("Result", "tab");
  const line = await visit.text(".line");
  const other = await Visit.to(browser, await visit.addressHas("tab=Result&"));
  await visit.reload();
  await visit.openLesson("3");
  await visit.openLesson("own");
  await visit.click("Result", "tab");
  assert.deepEqual([await visit.text(".line"), await other.text(".line")], [line, line]);
  await visit.click("Run");
  assert.notEqual(await visit.text(".line"), line);
  await other.end();
  await visit.end();
});

test("a lesson keeps its changed set-up, and a corrected mistake shows its run", async () => {
  const visit = await Visit.to(browser, `${lab.address}#3`);
  await visit.click("Set up");
  for (const graph of ["cycle:x", "cycle:17"]) {
    await visit.fill({ graph });
    await visit.click("Run");
  }
  assert.equal(await visit.text("[aria-selected=true]"), "Network");
  await visit.openLesson("4");
  await visit.openLesson("3");
  await visit.click("Set up");
  assert.equal(await valueOf(visit, "graph"), "cycle:17");
  await visit.end();
});

test("a new graph loses only the faults that do not fit it, and takes new ones", async () => {
  const visit = await Visit.to(browser, lab.address);
  const crash = async (...keys: string[]) => {
    await visit.page.locator(".board").focus();
    await visit.press("Escape", ...keys);
    await visit.click("Crash for 50 ms");
  };
  await crash("]");
  await crash("[");
  await visit.fill({ graph: "cycle:5" });
  await visit.click("Run");
  await crash("]", "]");
  const crashes = await visit.texts("form .table span");
  assert.deepEqual(
    crashes.map((text) => text.slice(0, 14)),
    ["crash vertex 0", "crash vertex 1"],
  );
  await visit.press("Home", "Shift+ArrowRight");
  assert.match(await visit.field("waits for"), /^its recovery/);
  await visit.end();
});

test("Back brings back a file as it was, however large", async () => {
  const visit = await Visit.to(browser, lab.address);
  const filler = "# a comment\n".repeat(1000);
  await visit.upload(write("twice.txt", `${filler}a b\nb c\n`), "the graph");
  await visit.upload(write("twice.txt", `${filler}a b\nb c\nc d\n`), "the graph");
  assert.match(await visit.text(".status"), /3 rounds/);
  await visit.back();
  assert.match(await visit.text(".status"), /2 rounds/);
  await visit.end();
});

test("the lab works through a port that is forwarded to it, as by ssh -L", async () => {
  const address = new URL(lab.address);
  const port = Number(address.port);
  let forwarded = 0;
  const tunnel = createServer((near) => {
    forwarded++;
    pipeline(near, connect(port, "127.0.0.1"), near, () => near.destroy());
  });
  await once(tunnel.listen(0, "127.0.0.1").unref(), "listening");
  address.host = `localhost:${(tunnel.address() as AddressInfo).port}`;
  const visit = await Visit.to(browser, address.href);
  await visit.upload(write("far.txt", "a b\nb c\n"), "the graph");
  assert.match(await visit.text(".status"), /^complete · valid · 2 rounds/);
  assert(forwarded > 0);
  await visit.end();
});

test("Back goes to the demonstration before, as it was left", async () => {
  const visit = await Visit.to(browser, `${lab.address}#3`);
  await visit.press("ArrowRight");
  await visit.click("Luby on the ring");
  await visit.back();
  assert.deepEqual(
    [await visit.text(".demos [aria-pressed=true]"), await visit.time()],
    ["Cole–Vishkin", 1e7],
  );
  await visit.end();
});

test("a table becomes what the user says it is", async () => {
  const visit = await Visit.to(browser, lab.address);
  await visit.fill({ graph: "complete:3", protocol: "floodset" });
  await visit.upload(write("values.csv", "vertex,input\n0,7\n1,5\n2,9\n"), "inputs");
  await visit.press("End");
  assert.deepEqual(await visit.column("value", 3), ["5", "5", "5"]);
  await visit.end();
});

test("in a drawing a vertex can be moved and deleted, and Cancel cancels", async () => {
  const visit = await Visit.to(browser, lab.address);
  const { mouse } = visit.page;
  const drag = async (x: number, y: number, toX: number, toY: number) => {
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(toX, toY);
    await mouse.up();
  };
  await visit.click("Draw");
  for (const x of [300, 500, 700, 900]) await mouse.click(x, 300);
  await drag(300, 300, 300, 450);
  await drag(700, 300, 900, 300);
  await drag(300, 450, 700, 300);
  await mouse.click(500, 300);
  await visit.click("Delete vertex");
  await visit.click("Use this graph");
  await visit.click("Draw");
  await visit.click("Clear");
  await visit.click("Cancel");
  await visit.reload();
  await visit.click("Draw");
  await visit.click("Use this graph");
  await visit.click("Result", "tab");
  const edges = (await visit.download("Save drawn.gml")).match(/source \d target \d/g);
  assert.deepEqual(edges, ["source 1 target 2", "source 0 target 1"]);

  // Whoever gets the link can draw on.
  const other = await Visit.to(browser, await visit.addressHas("tab=Result"));
  await other.click("Draw");
  assert.equal(await other.page.locator(".sheet circle").count(), 3);
  await other.end();
  await visit.end();
});

test("a protocol that never halts shows its start, and the mistake is named", async () => {
  const code =
    "from locus import Vertex\n\n\nclass Busy(Vertex):\n    def step(self, inbox):\n        self.output = self.round\n        self.broadcast(1)\n";
  const own = await openLab(
    "--protocol",
    write("busy.py", code),
    "--graph",
    "cycle:5",
    "--max-rounds",
    "1000000000",
  );
  const visit = await Visit.to(browser, `${own.address}#1`);
  await visit.page.selectOption("header select", "own");
  await visit.page.getByText("Does the protocol call halt()?").waitFor();
  await visit.page.getByLabel("Next round").click();
  await visit.press("]");
  assert.equal(await visit.field("value"), "1");
  await visit.click("Stop");
  assert((await visit.tabs()).includes("Network"));
  await visit.end();
  await own.close();
});

test("the keys press buttons, keep the focus and reach links", async () => {
  const visit = await Visit.to(browser, `${lab.address}#5`);
  const focused = () => visit.page.evaluate(() => document.activeElement?.textContent);
  await visit.page.getByRole("button", { name: "LocalMetropolis, Δ = 8" }).focus();
  await visit.press(" ");
  await visit.settled();
  assert.equal(await visit.text(".demos [aria-pressed=true]"), await focused());
  await visit.press("ArrowRight", "]");
  assert.equal(await visit.page.locator(".inspector .item").count(), 8);
  await visit.press("l", "l");
  assert.equal(await visit.text(".inspector h3"), "Link 0 – 2");
  await visit.press("End");
  assert(await visit.page.getByRole("button", { name: "Cut for good" }).isDisabled());
  assert(await visit.page.getByText("The run is over").isVisible());
  await visit.page.getByLabel("Close").press("Enter");
  assert.equal(await visit.page.evaluate(() => document.activeElement?.className), "board");

  await visit.click("Set up");
  await visit.page.focus("#seed");
  await visit.press("Enter");
  await visit.settled();
  assert.equal(await visit.page.evaluate(() => document.activeElement?.id), "seed");
  await visit.end();
});

test("on a phone the network keeps the whole width, and the page follows a dark theme", async () => {
  const visit = await Visit.to(browser, `${lab.address}#1`);
  await visit.page.setViewportSize({ width: 390, height: 800 });
  await visit.page.emulateMedia({ colorScheme: "dark" });
  await visit.settled();
  assert(await visit.page.locator(".inspector").isVisible());
  assert(((await visit.page.locator(".network").boundingBox())?.width ?? 0) > 350);
  const topOf = async (selector: string) => (await visit.page.locator(selector).boundingBox())?.y;
  assert(Number(await topOf(".transport")) < Number(await topOf(".inspector")));
  const { scrollWidth, background } = await visit.page.$eval("html", (root) => ({
    scrollWidth: root.scrollWidth,
    background: getComputedStyle(root).backgroundColor,
  }));
  assert.deepEqual([scrollWidth, background], [390, "rgb(26, 26, 26)"]);
  await visit.end();
});

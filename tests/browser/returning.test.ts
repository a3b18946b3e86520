// A reload, a link, Back and Run lead to the run that the user means.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "./chromium";
import { openLab, shell } from "./program";
import { PROJECTOR, Visit } from "./visit";

const MIX = "--graph cycle:5 --protocol mix --iterations 300 --delay 10ms --jitter 5ms";
const [browser, lab] = await Promise.all([launch(), openLab(...MIX.split(" "))]);
after(() => Promise.all([browser.close(), lab.close()]));

const PLAYING = { reducedMotion: "no-preference" } as const;
const isPlaying = (visit: Visit) => visit.page.getByLabel("Pause").isVisible();

/** Draws a path, or draws on from its `first` vertex, and runs on it. */
async function draw(visit: Visit, first: number, last: number): Promise<void> {
  await visit.click("Draw");
  const click = (vertex: number) => visit.page.mouse.click(300 + 150 * vertex, 300);
  for (let vertex = first; vertex <= last; vertex++) {
    await click(vertex);
    if (vertex > 0) for (const end of [vertex - 1, vertex]) await click(end);
  }
  await visit.click("Use this graph");
}

test("while a replay plays, the address leads to that very run", async () => {
  const visit = await Visit.to(browser, lab.address, PLAYING);
  const first = await visit.text(".status");
  await draw(visit, 0, 2);
  const drawn = await visit.text(".status");
  await visit.page.locator(".board").focus();
  await visit.press("]", "-");
  const address = await visit.addressHas("speed=0.5&select=0");
  assert(await isPlaying(visit));
  await visit.reload();
  const other = await Visit.to(browser, address, PLAYING);
  for (const tab of [visit, other]) {
    assert.equal(await tab.text(".status"), drawn);
    assert(await isPlaying(tab));
  }
  await other.end();
  await visit.back();
  assert.equal(await visit.text(".status"), first);
  assert.equal(await visit.page.inputValue("#graph"), "cycle:5");
  await visit.end();
});

test("after Back, the form describes the run that is shown, or says where it does not", async () => {
  const visit = await Visit.to(browser, lab.address);
  const form = async () => [
    await visit.page.inputValue("#graph"),
    await visit.page.$$eval(".unrun", (all) => all.map(({ id }) => id)),
    await visit.page.getByText("differ from the run").isVisible(),
  ];
  await visit.fill({ graph: "path:3" });
  await visit.click("Run");
  await visit.fill({ graph: "star:9" });
  await visit.back();
  assert.deepEqual(await form(), ["cycle:5", [], false]);
  await visit.page.goForward();
  await visit.settled();
  assert.deepEqual(await form(), ["star:9", ["graph"], true]);
  await visit.end();
});

test("once the server has stopped, the run can still be saved, and the drawing shared", async () => {
  const own = await openLab(...MIX.split(" "));
  const visit = await Visit.to(browser, own.address);
  await draw(visit, 0, 1);
  await own.close();
  visit.expects(/ERR_CONNECTION_REFUSED/);
  await visit.click("Run");
  assert.match(await visit.text(".status"), /does not answer.*still the run before/);
  await visit.page.locator(".board").focus();
  await visit.press("]");
  assert(!(await visit.page.getByRole("button", { name: "Crash for good" }).isVisible()));
  await draw(visit, 2, 2);
  await visit.click("Result", "tab");
  assert.match(await visit.download("Save scenario.toml"), /drawn\.gml/);
  assert.equal((await visit.download("Save drawn.gml")).match(/node/g)?.length, 2);

  const rescued = await Visit.to(browser, lab.address + new URL(visit.page.url()).hash);
  await rescued.click("Result", "tab");
  assert.match(await rescued.text(".summary"), /3 vertices, 2 edges/);
  await rescued.end();
  await visit.end();
});

test("a crashed demonstration keeps its name and its speed", async () => {
  const visit = await Visit.to(browser, `${lab.address}#3.1`);
  const usual = await visit.page.getByLabel("Speed").inputValue();
  assert.notEqual(usual, "1");
  const check = async (speed: string) => {
    assert.deepEqual(await visit.texts(".demos [aria-pressed=mixed]"), ["Cole–Vishkin, changed"]);
    assert.equal(await visit.page.getByLabel("Speed").inputValue(), speed);
  };
  await visit.press("]");
  await visit.click("Crash for 50 ms");
  await check(usual);
  await visit.page.getByLabel("Speed").selectOption("8");
  await visit.click("Set up");
  await visit.click("Run");
  await visit.reload();
  await check("8");
  await visit.openLesson("2");
  await visit.openLesson("3");
  await check(usual);
  await visit.click("Cole–Vishkin, changed");
  assert.deepEqual(await visit.texts(".demos [aria-pressed=true]"), ["Cole–Vishkin"]);
  await visit.end();
});

test("a saved failure opens at its story with all its options in sight, and Run keeps it", async () => {
  const search =
    "--graph complete:4 --protocol floodset --param rounds=1 --faults stop --each-input 0,1";
  assert.equal(shell(`locus explore ${search} --out failure.toml`).status, 1);
  const own = await openLab("--scenario", "failure.toml");
  const visit = await Visit.to(browser, own.address, PROJECTOR);
  const story = await visit.text(".story");
  for (const next of ["Run", undefined]) {
    assert.equal(await visit.text("[aria-selected=true]"), "Space–time");
    assert((await visit.texts(".key")).includes("led to the failure"));
    assert.deepEqual(await visit.texts(".story"), [story]);
    assert((await visit.time()) > 0);
    if (next) await visit.click(next);
  }
  await visit.page.getByRole("button", { name: /FAULT stop/ }).click();
  assert.equal(await visit.time(), 0);
  await visit.printsAsCommandLine();

  const hidden = () => visit.page.$eval("#more", (more) => more.scrollHeight - more.clientHeight);
  const more = await visit.page.inputValue("#more");
  assert(more.split("\n").length > 2 && more.includes("param rounds=1"), more);
  assert.equal(await hidden(), 0);
  await visit.fill({ more: `${more}\nparam ${"long".repeat(30)}=1` });
  assert.equal(await hidden(), 0);
  await visit.end();
  await own.close();
});

// The space–time diagram and the inspector say what happened, and to whom.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { OUTCOMES, VERMILION } from "../../harness/web/base/palette";
import { launch } from "./chromium";
import { openLab, write } from "./program";
import { PROJECTOR, Visit } from "./visit";

const [browser, lab] = await Promise.all([launch(), openLab()]);
after(() => Promise.all([browser.close(), lab.close()]));

/** The x and y at which the pieces of these paths begin. */
async function startsOf(visit: Visit, selector: string): Promise<number[][]> {
  const paths = await visit.page.$$eval(`.spacetime ${selector}`, (all) =>
    all.map((path) => path.getAttribute("d")),
  );
  return [...paths.join("").matchAll(/M([\d.]+) ([\d.]+)/g)].map(([, x, y]) => [+x, +y]);
}

/** The first and the last number on the axis of time. */
async function axisOf(visit: Visit): Promise<number[]> {
  const texts = await visit.texts('.spacetime text[text-anchor="middle"]:not([font-size])');
  return [texts[0], texts[texts.length - 1]].map((text) => Number(text.replace(",", "")));
}

test("a Maelstrom partition is drawn where it is, and success is not red", async () => {
  write("island.toml", '[[fault]]\nkind = "partition"\nside = ["n2"]\n');
  const node = resolve("examples/maelstrom/broadcast.py");
  const visit = await Visit.toReport(
    browser,
    `maelstrom test -w broadcast --bin ${node} --node-count 3 --operations 20 --rate 200 --recovery 0 --seed 1 --scenario island.toml`,
    1,
  );
  await visit.press("]", "]", "]", "l", "l");
  assert.match(await visit.text(".inspector h3"), /n2 – c\d/);
  assert.equal(await visit.field("link"), "up");

  await visit.click("Space–time", "tab");
  while (await visit.page.getByText("Zoom out").isEnabled()) await visit.click("Zoom out");
  const lines = (await startsOf(visit, ".life")).map(([, y]) => y);
  const nearest = (y: number) => Math.round((y - lines[0]) / (lines[1] - lines[0]));
  const crosses = (await startsOf(visit, ".lost")).map(([, y]) => nearest(y));
  assert.deepEqual([...new Set(crosses)].sort(), [0, 2]);
  const [top, height] = await visit.page.$eval(".partition", (box) =>
    ["y", "height"].map((name) => Number(box.getAttribute(name))),
  );
  assert.deepEqual(
    lines.filter((y) => y > top && y < top + height),
    [lines[2]],
  );
  assert((await visit.texts(".spacetime text")).includes("n2 cut off"));
  const fills = await visit.page.$$eval(".spacetime circle", (all) =>
    all.map((circle) => circle.getAttribute("fill")),
  );
  assert.deepEqual([...new Set(fills)], [OUTCOMES.ok?.fill]);
  assert((await visit.texts(".key")).includes("succeeded"));
  await visit.click("Plots", "tab");
  assert((await visit.texts("figure text")).includes("read"));
  assert.equal(await visit.page.locator(`figure [fill="${VERMILION}"]`).count(), 0);
  await visit.end();
});

test("a late failure fills the diagram, which zooms; and a step tells only of its own cause", async () => {
  write(
    "vote.toml",
    '[[fault]]\nkind = "crash"\nvertex = 0\nat = "250ms"\nfor = "1ns"\namnesia = true\n',
  );
  const visit = await Visit.toReport(
    browser,
    "run --graph complete:3 --protocol raft --param forget=vote --until 2s --delay 41ms --seed 687566230 --scenario vote.toml --story",
    1,
  );
  const share = await visit.page.$eval(".spacetime svg", (root) => {
    const xs = [...root.querySelectorAll("circle")].map((circle) => circle.cx.baseVal.value);
    return (Math.max(...xs) - Math.min(...xs.filter((x) => x > 100))) / root.clientWidth;
  });
  assert(share > 0.8, String(share));
  const [first, last] = await axisOf(visit);
  await visit.click("Zoom in");
  assert((await axisOf(visit))[0] > (first + last) / 2);
  for (let times = 0; times < 3; times++) await visit.click("Zoom out");
  assert.equal((await axisOf(visit))[0], 0);
  assert(await visit.page.getByText("Zoom out").isDisabled());
  await visit.page.mouse.move(60, 300);
  await visit.page.keyboard.down("Control");
  for (let times = 0; times < 2; times++) await visit.page.mouse.wheel(0, -100);
  await visit.page.keyboard.up("Control");
  await visit.settled();
  assert((await axisOf(visit))[1] < 200);
  await visit.seek(280);
  assert((await axisOf(visit))[1] >= 260);

  await visit.click("Network", "tab");
  await visit.press("]");
  const heard = async (milliseconds: number) => {
    await visit.seek(milliseconds);
    return visit.texts(
      ':is([data-field="just read"], [data-field="woken by"], [data-field=inbox])',
    );
  };
  assert.deepEqual(await heard(230), ['2: ("ask",1,0,0)']);
  assert.deepEqual(await heard(251), ["its start"]);
  assert.deepEqual(await heard(256), ['1: ("ask",1,0,0)']);
  await visit.end();
});

test("under β a cut changes no earlier wait, and is drawn in space and time", async () => {
  const visit = await Visit.to(browser, `${lab.address}#2.2`, PROJECTOR);
  assert.deepEqual(await visit.texts(".demos [aria-pressed=true]"), ["β"]);
  await visit.seek(25);
  const before = await visit.column("waits for", 8);
  await visit.press("Escape", "]", "l");
  await visit.click("Cut for good");
  await visit.seek(25);
  assert.deepEqual(await visit.column("waits for", 8), before);
  await visit.press("Escape");
  await visit.click("Space–time", "tab");
  assert.deepEqual(
    (await visit.texts(".spacetime text")).filter((text) => text.includes("cut")),
    ["link cut", "cut to 4", "cut to 0"],
  );
  await visit.end();
});

test("on a phone, a tap shows the inspector together with the picture", async () => {
  const phone = { viewport: { width: 390, height: 664 }, hasTouch: true };
  const visit = await Visit.to(browser, `${lab.address}#13.2?ns=1099000000`, phone);
  const network = visit.page.locator(".network");
  await network.evaluate((it) => it.scrollIntoView({ block: "end" }));
  const boxOf = async (selector: string) =>
    (await visit.page.locator(selector).boundingBox()) ?? assert.fail(selector);
  const { x, y, width } = await boxOf(".network");
  await visit.page.touchscreen.tap(x + width / 2, y + 33);
  await visit.settled();
  assert.match(await visit.field("value"), /"role":"leader"/);
  const [picture, panel] = [await boxOf(".network"), await boxOf(".inspector")];
  assert(picture.y >= 0 && panel.y + panel.height <= 665, JSON.stringify([picture, panel]));
  await visit.end();
});

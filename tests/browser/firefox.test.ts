// The lessons and a report in the system's Firefox. Puppeteer drives it, since Playwright needs a
// newer one than Debian 12 starts with.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch, type Page } from "puppeteer-core";
import { LESSONS } from "../../harness/web/lessons/all";
import { STATUSES } from "./claims";
import { openLab, resultOf, scratch, shell } from "./program";

const [browser, lab] = await Promise.all([
  launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? shell("command -v firefox-esr").stdout.trim(),
    defaultViewport: { width: 1280, height: 720 },
    timeout: 120_000,
    extraPrefsFirefox: {
      "ui.prefersReducedMotion": 1,
      "browser.download.folderList": 2,
      "browser.download.dir": scratch,
    },
  }),
  openLab(),
]);
after(() => Promise.all([browser.close(), lab.close()]));

/** Puppeteer's own waits evaluate text as code, which the page forbids. */
async function until(holds: () => unknown): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    assert(tries < 2400, `still not: ${String(holds)}`);
    await sleep(50);
  }
}

async function settled(page: Page): Promise<void> {
  await until(() => page.evaluate(() => document.body.getAttribute("aria-busy") !== "true"));
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  );
}

/** Opens the page for `use`, during which it must raise no error. */
async function visit(address: string, use: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage();
  const errors: unknown[] = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => void errors.push(error));
  await page.goto(address);
  await settled(page);
  await use(page);
  await page.close();
  assert.deepEqual(errors, []);
}

async function click(page: Page, selector: string): Promise<void> {
  await page.click(selector);
  await settled(page);
}

const textOf = (page: Page, selector: string) =>
  page.$eval(selector, (element) => element.textContent);

/** Every tab must draw something, and a replay must move. */
async function checkViews(page: Page): Promise<void> {
  const tabs = await page.$$eval("[role=tab]", (all) => all.map((tab) => tab.textContent));
  for (const [index, tab] of tabs.entries()) {
    await click(page, `[role=tab]:nth-child(${index + 1})`);
    if (tab === "Result") assert.match(await textOf(page, ".line"), /^locus /);
    else if (tab !== "Network") await until(() => page.$(".area svg text"));
    if (tab !== "Network" || !tabs.includes("Space–time")) continue;
    const pictures = new Set<string>();
    for (const key of ["Home", "End"] as const) {
      await page.keyboard.press(key);
      pictures.add(await page.$eval(".network canvas", (canvas) => canvas.toDataURL()));
    }
    assert.equal(pictures.size, 2);
  }
}

for (const [index, { title, demos }] of LESSONS.entries()) {
  test(`lesson ${index + 1}, ${title}, runs in Firefox`, () =>
    visit(`${lab.address}#${index + 1}`, async (page) => {
      assert.match(await page.evaluate(() => navigator.userAgent), /Firefox/);
      for (const [place, { label }] of demos.entries()) {
        await click(page, `.demos button:nth-child(${place + 1})`);
        assert.equal(await textOf(page, ".demos [aria-pressed=true]"), label);
        const status = STATUSES[`${index + 1} ${label}`];
        if (status) assert.match(await textOf(page, ".status"), status);
        else assert(await page.$(".status[data-tone=plain]"), await textOf(page, ".status"));
        await checkViews(page);
      }
    }));
}

test("a report opens from disk in Firefox, shows the result's values, and saves a plot", () => {
  const run = "locus run --graph grid:3x3 --protocol bfs --loss 20% --seed 1";
  const { outputs, messages } = resultOf(`${run} --report report.html`);
  return visit(pathToFileURL(join(scratch, "report.html")).href, async (page) => {
    await page.keyboard.press("End");
    for (const output of outputs[0]) {
      await page.keyboard.press("]");
      assert.equal(await textOf(page, "[data-field=value]"), JSON.stringify(output));
    }
    await click(page, "[role=tab]:nth-child(3)");
    await click(page, ".export");
    const path = join(scratch, "messages-by-round.svg");
    const saved = () => (existsSync(path) ? readFileSync(path, "utf8") : "");
    await until(() => saved().endsWith("</svg>\n"));
    assert(saved().includes(`protocol: ${messages?.protocol}<`));
  });
});

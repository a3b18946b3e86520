// The lessons and a report in Firefox.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Page } from "puppeteer-core";
import { LESSONS } from "../../harness/web/lessons/all";
import { STATUSES } from "./claims";
import { launchFirefox } from "./firefox";
import { openLab, resultOf, scratch } from "./program";
import { untilSettled } from "./settling";

const [browser, lab] = await Promise.all([launchFirefox(), openLab()]);
after(() => Promise.all([browser.close(), lab.close()]));

/** Puppeteer's own waits evaluate text as code, which the page forbids. */
async function until(holds: () => unknown): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    assert(tries < 2400, `still not: ${String(holds)}`);
    await sleep(50);
  }
}

async function settled(page: Page): Promise<void> {
  await page.evaluate(untilSettled);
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

/** Runs in the page, since Firefox is slow to take orders. Tells what each tab has drawn. */
async function viewsOfRun(): Promise<Record<string, unknown>> {
  const tabs = () => [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  const names = tabs().map((tab) => tab.textContent);
  const views: Record<string, unknown> = {};
  for (const [index, name] of names.entries()) {
    tabs()[index].click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    if (name === "Result") {
      views[name] = document.querySelector(".line")?.textContent.startsWith("locus ");
    } else if (name !== "Network") {
      views[name] = document.querySelector(".area svg text") !== null;
    } else if (names.includes("Space–time")) {
      const [start, end] = ["Home", "End"].map((key) => {
        dispatchEvent(new KeyboardEvent("keydown", { key }));
        return document.querySelector<HTMLCanvasElement>(".network canvas")?.toDataURL();
      });
      views[name] = start !== end;
    }
  }
  return views;
}

test("the lessons run in Firefox", (context) =>
  visit(lab.address, async (page) => {
    assert.match(await page.evaluate(() => navigator.userAgent), /Firefox/);
    for (const [index, { title, demos }] of LESSONS.entries()) {
      await context.test(`lesson ${index + 1}, ${title}`, async () => {
        await page.select("header select", String(index + 1));
        for (const [place, { label }] of demos.entries()) {
          // A lesson opens at its first.
          if (place > 0)
            await page.$eval(`.demos button:nth-child(${place + 1})`, (it) => it.click());
          await settled(page);
          const [pressed, status, isPlain] = await page.evaluate(() =>
            [".demos [aria-pressed=true]", ".status", ".status[data-tone=plain]"].map(
              (selector) => document.querySelector(selector)?.textContent,
            ),
          );
          assert.equal(pressed, label);
          const wanted = STATUSES[`${index + 1} ${label}`];
          if (wanted) assert.match(status ?? "", wanted);
          else assert(isPlain, status);
          const views = await page.evaluate(viewsOfRun);
          assert(Object.keys(views).length > 0);
          for (const [tab, isDrawn] of Object.entries(views)) assert(isDrawn, `${label}: ${tab}`);
        }
      });
    }
  }));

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

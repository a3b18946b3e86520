import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchFirefox } from "../firefox";
import { doTheTutorial, followALink } from "./both_browsers";
import { serve, SITE } from "./site";

const [browser, site] = await Promise.all([launchFirefox(), serve(SITE)]);
after(() => browser.close());

test("the tutorial can be done in Firefox", async (context) => {
  const page = await browser.newPage();
  await doTheTutorial(page, site, context);
  assert.match(await page.evaluate(() => navigator.userAgent), /Firefox/);
  await page.close();
});

test("a link's code waits for Run, and reaches nothing, in Firefox", async () =>
  followALink(await browser.newPage(), site));

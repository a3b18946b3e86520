// The work of scripts/export-plots.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium";

const [report, folder] = process.argv.slice(2);
const browser = await launch();
try {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  await page.goto(pathToFileURL(report).href);
  const names = new Set<string>();
  const tabs = await page.getByRole("tab").all();
  for (const tab of tabs.length > 0 ? tabs : [undefined]) {
    await tab?.click();
    for (const button of await page.getByRole("button", { name: "Save SVG" }).all()) {
      const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
      const suggested = download.suggestedFilename();
      const name = names.has(suggested) ? `${names.size + 1}-${suggested}` : suggested;
      names.add(name);
      await download.saveAs(join(folder, name));
      console.log(join(folder, name));
    }
  }
} finally {
  await browser.close();
}

// Prints the playground's rows of docs/performance.md.
import assert from "node:assert/strict";
import { launch } from "../chromium";
import { launchFirefox } from "../firefox";
import { shell } from "../program";
import { serve, SITE } from "./site";
import { press, read, type Tab } from "./tab";

const JOBS = {
  "`mix`": "--graph torus:316x316 --protocol mix --iterations 400 --delay 5ms --jitter 4ms",
  "`mix` with 10% loss": "--graph torus:100x100 --protocol mix --iterations 200 --loss 10%",
};

async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function compare(browser: string, tab: Tab, site: string): Promise<void> {
  await tab.goto(`${site}#code`);
  for (const [job, options] of Object.entries(JOBS)) {
    const line = `locus run ${options} --threads 1 --seed 1`;
    const times: number[][] = [[], []];
    for (let repeat = 0; repeat < 3; repeat++) {
      times[0].push(await seconds(() => assert.equal(shell(line).status, 0)));
      times[1].push(await seconds(() => press(tab, "Run", line)));
      assert.match((await read(tab, "", ".status"))[0], /^complete · valid/);
    }
    const [native, here] = times.map((all) => all.sort((a, b) => a - b)[1]);
    const medians = `${here.toFixed(2)} s and ${native.toFixed(2)} s`;
    console.log(
      `| ${job} in ${browser}, against the program | ${medians} | ${(native / here).toFixed(2)}× |`,
    );
  }
}

const site = await serve(SITE);
for (const [name, start] of Object.entries({ Chromium: launch, Firefox: launchFirefox })) {
  const browser = await start();
  await compare(name, await browser.newPage(), site);
  await browser.close();
}

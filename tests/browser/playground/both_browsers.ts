// What the playground must do in Chromium and in Firefox alike.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import { packed } from "../../../harness/web/playground/links";
import { shell, write } from "../program";
import { untilSettled } from "../settling";
import { dataOf, listen, SITE } from "./site";
import { press, read, type Tab } from "./tab";

/** Each command prints what the program prints with the same seed, and shows its run. */
export async function doTheTutorial(tab: Tab, site: string, context: TestContext): Promise<void> {
  const [{ files, examples = {} }] = dataOf(SITE).starters;
  const manual = readFileSync("docs/tutorial.md", "utf8");
  assert.equal(Object.keys(examples).map(parseFloat).join(), "1,2,3,4,5,6,8");
  assert.equal(Object.values(examples).flat().length, manual.match(/^locus (?!sweep)/gm)?.length);
  for (const [name, text] of Object.entries(files)) write(name, text);
  await tab.goto(`${site}#code`);
  for (const [part, lines] of Object.entries(examples)) {
    await context.test(part, async () => {
      for (const line of lines) {
        const command = line.split(" ")[1];
        await press(tab, { hunt: "Hunt", explore: "Explore" }[command] ?? "Run", line);
        const [repeat, summary, tabs] = await read(
          tab,
          "Result",
          ".line",
          ".summary",
          "[role=tab]",
        );
        assert(repeat.startsWith(line), `${line} gave ${repeat}`);
        const { stdout, stderr, status } = shell(repeat);
        assert.equal(summary, stdout + stderr, line);
        const isSearch = command === "hunt" || command === "explore";
        if (command === "run" || (isSearch && status === 1)) assert.match(tabs, /Space–time/, line);
        if (command === "verify") assert.match(tabs, /Samples/, line);
        if (line.includes("bug.toml"))
          assert.match((await read(tab, "Network", ".story"))[0], /FAULT stop/, line);
      }
    });
  }
}

/** The code gets as far as JavaScript's own objects, and still no request leaves it. */
export async function followALink(tab: Tab, site: string): Promise<void> {
  const requests: unknown[] = [];
  const mock = await listen(({ url }, response) => {
    requests.push(url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  const code = `
import pyodide.ffi, pyodide_js
from locus import Vertex

print("it has run")
try:
    pyodide_js.loadPackage("${mock}package-1-py3-none-any.whl")
except BaseException as error:
    pass
try:
    pyodide.ffi.to_js([]).constructor.constructor("return fetch")()("${mock}code")
    print("text became code")
except BaseException as error:
    print("refused")

class Reaching(Vertex):
    def step(self, inbox):
        self.output = "<img src='${mock}output'>"
        print(self.output)
        self.halt()
`;
  const work = { files: { "a.py": code }, line: "locus run --graph path:2 --protocol a.py" };
  await tab.goto(`${site}#code/~${packed(work)}`);
  await tab.evaluate(untilSettled, []);
  const [shown, status, tabs] = await read(tab, "", ".cm-content", ".status", "[role=tab]");
  assert.match(shown, /it has run/);
  assert.deepEqual([status, tabs], ["Nothing runs until you press a button.", ""]);
  await press(tab, "Run");
  assert.match((await read(tab, "Log", ".log"))[0], /it has run\n(.*\n)*refused\n.*<img/);
  await read(tab, "Result");
  await press(tab, "Run");
  assert.deepEqual(requests, []);
  await fetch(`${mock}control`);
  assert.deepEqual(requests, ["/control"]);
}

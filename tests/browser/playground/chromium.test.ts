import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { LESSONS } from "../../../harness/web/lessons/all";
import { launch } from "../chromium";
import { STATUSES } from "../claims";
import { scratch, shell, write } from "../program";
import { PROJECTOR, Visit } from "../visit";
import { doTheTutorial, followALink } from "./both_browsers";
import { serve, SITE } from "./site";

const [browser, site] = await Promise.all([launch(), serve(SITE)]);
after(() => browser.close());

const codeOf = (body: string) => `from locus import Vertex

class Mine(Vertex):
    def step(self, inbox):
        ${body}
`;
const shownCode = async (visit: Visit) => (await visit.texts(".cm-line")).join("\n");

async function type(visit: Visit, code: string): Promise<void> {
  await visit.page.click(".cm-content");
  await visit.press("ControlOrMeta+a");
  await visit.page.keyboard.insertText(code);
}

async function withCode(code: string, options = ""): Promise<Visit> {
  const visit = await Visit.to(browser, `${site}#code/mine`, PROJECTOR);
  await type(visit, code);
  await visit.fill({ line: `locus run --graph cycle:5 --protocol mine.py${options}` });
  return visit;
}

test("the site is under 25 MB", () => {
  const sizes = readdirSync(SITE).map((name) => statSync(join(SITE, name)).size);
  assert(sizes.reduce((sum, size) => sum + size) < 25e6);
});

test("the first lesson plays while Python does not come", async () => {
  const visit = await Visit.to(browser, await serve(SITE, /pyodide|python/));
  await visit.press("Home");
  const start = await visit.picture();
  await visit.press("End");
  assert.notEqual(await visit.picture(), start);
  await visit.end();
});

test("every lesson runs, and can be changed", async (context) => {
  const visit = await Visit.to(browser, site);
  for (const [index, { title, demos }] of LESSONS.entries()) {
    await context.test(`lesson ${index + 1}, ${title}`, async () => {
      await visit.openLesson(String(index + 1));
      for (const [place, { label }] of demos.entries()) {
        if (place > 0) await visit.click(label);
        const wanted = STATUSES[`${index + 1} ${label}`];
        if (wanted) assert.match(await visit.text(".status"), wanted);
        else assert.equal((await visit.texts(".status[data-tone=plain]")).length, 1, label);
      }
      await visit.click("Set up");
      await visit.page.click("#run");
      await visit.settled();
      assert.match(await visit.text(".demos [aria-pressed=mixed]"), /changed/);
      assert((await visit.tabs()).includes("Result"));
    });
  }
  await visit.openLesson("1");
  await visit.click("Set up");
  await visit.fill({ graph: "cycle:7" });
  await visit.click("Run");
  assert.match(await visit.printsAsCommandLine(), /cycle:7/);
  await visit.end();
});

test("the tutorial can be done", async (context) => {
  const visit = await Visit.to(browser, "about:blank");
  await doTheTutorial(visit.page, site, context);
  await visit.end();
});

test("a link's code waits for Run, and reaches nothing", async () => {
  const visit = await Visit.to(browser, "about:blank");
  visit.expects(/Content Security Policy/);
  await followALink(visit.page, site);
  await visit.end();
});

test("a run that is too large to draw is not recorded", async () => {
  const visit = await Visit.to(browser, `${site}#code`);
  for (const [size, isRecorded] of [
    [2000, true],
    [2001, false],
  ] as const) {
    await visit.fill({ line: `locus run --graph cycle:${size} --protocol mix` });
    await visit.click("Run");
    assert.equal((await visit.tabs()).includes("Traffic"), isRecorded);
    await visit.printsAsCommandLine();
  }
  await visit.end();
});

test("an error marks its line", async () => {
  const visit = await withCode(codeOf("self.output = 1 / 0"));
  await visit.click("Run");
  assert.match(await visit.text(".status"), /ZeroDivisionError/);
  assert.match(await visit.text(".blamed"), /1 \/ 0/);
  await type(visit, codeOf("if True\n            pass"));
  assert.deepEqual(await visit.texts(".blamed"), []);
  await visit.click("Run");
  assert.match(await visit.text(".blamed"), /if True/);
  await visit.end();
});

test("Stop or the timeout ends an endless loop, and the text stays", async () => {
  const code = codeOf("while True: pass");
  const visit = await withCode(code, " --timeout 500ms");
  await visit.click("Run");
  assert.match(await visit.text(".status"), /500 ?ms/);
  assert.match(await visit.text(".blamed"), /while True/);
  await visit.fill({ line: "locus run --graph cycle:5 --protocol mine.py --timeout 10min" });
  await visit.page.getByRole("button", { name: "Run", exact: true }).click();
  await visit.page.waitForTimeout(3000);
  await visit.click("Stop");
  assert.match(await visit.text(".status"), /Stopped/);
  assert.equal(await shownCode(visit), code);
  await type(visit, codeOf("self.halt()"));
  await visit.click("Run");
  assert.match(await visit.text(".status"), /complete/);
  await visit.end();
});

test("work outlasts a reload, and goes by link and by file", async () => {
  const code = codeOf("self.output = ['größer', self.random.random()]; self.halt()");
  const visit = await withCode(code);
  await visit.reload();
  assert.equal(await shownCode(visit), code);
  await visit.click("Run");
  await visit.click("Result", "tab");
  const outputs = (text: string) => text.match(/größer.*/g);
  const wanted = outputs(await visit.text(".summary"));
  assert(wanted);

  const saving = visit.page.waitForEvent("download");
  await visit.click("Save");
  const zip = join(scratch, "mine.zip");
  await (await saving).saveAs(zip);
  const native = shell("python3 -m zipfile -e mine.zip saved && cd saved && sh command.sh");
  assert.deepEqual(outputs(native.stdout), wanted);

  await visit.click("Share");
  const friend = await Visit.to(browser, await visit.page.getByLabel("Link").inputValue());
  const later = await Visit.to(browser, `${site}#code/tutorial`);
  await later.page.setInputFiles("input[type=file]", zip);
  await later.page.getByRole("button", { name: "mine.py" }).waitFor();
  for (const other of [friend, later]) {
    assert.equal(await shownCode(other), code);
    await other.click("Run");
    await other.click("Result", "tab");
    assert.deepEqual(outputs(await other.text(".summary")), wanted);
    await other.end();
  }
  await visit.end();
});

test("a link and the browser's storage of release 0.3.0 open", async () => {
  const link =
    "q1ZKy8xJLVayqlZK1CuoVLJSUlZILzq87fD81KKYPKVaHaWczLxUoHBOfnJpsUJRaZ6Crm56UWJBhkJBYkmGlRGQW1CUX5KfnJ-jkJRWrFQLAA";
  const visit = await Visit.to(browser, `${site}#code/~${link}`);
  assert.equal(await shownCode(visit), "# größer\n");
  assert.match(await visit.page.inputValue("#line"), /path:2/);
  await visit.page.evaluate(() =>
    localStorage.setItem("locus /course/ work link-1", '{"files":{"b.py":"# kept"},"line":"run"}'),
  );
  await visit.reload();
  assert.equal(await shownCode(visit), "# kept");
  await visit.end();
});

test("--out asks before it replaces a file of the user's", async () => {
  const visit = await Visit.to(browser, `${site}#code/tutorial`);
  await visit.fill({
    line: "hunt --graph cycle:4 --protocol async-bfs --links raw --out crash.toml",
  });
  await visit.click("crash.toml");
  await visit.click("Hunt");
  assert.match(await shownCode(visit), /^# crash.toml/);
  await visit.click("Replace");
  assert.match(await shownCode(visit), /async-bfs/);
  await visit.end();
});

test("Open reads a file as people save it, or says why not", async () => {
  const visit = await Visit.to(browser, `${site}#code/mine`);
  const open = (name: string, buffer: Buffer) =>
    visit.page.setInputFiles("input[type=file]", { name, mimeType: "", buffer });
  for (const [name, bytes, words] of [
    ["a.zip", Buffer.from("PK no more"), "a.zip is damaged"],
    ["a.py", Buffer.from("\ufeffx = 1", "utf16le"), "a.py is not text in UTF-8"],
    ["command.sh", Buffer.from("#!/bin/sh\necho"), "just one command"],
    ["a.txt", Buffer.alloc(2 << 20), "over 1 MB"],
  ] as const) {
    await open(name, bytes);
    await visit.page.getByText(words).waitFor();
  }
  await open("a.py", Buffer.from("\ufeffx = 1\r\ny = 2"));
  await visit.page.getByRole("button", { name: "a.py" }).waitFor();
  assert.equal(await shownCode(visit), "x = 1\ny = 2");
  await visit.end();
});

test("a crash from the inspector goes into a scenario", async () => {
  const visit = await Visit.to(browser, `${site}#code/tutorial`);
  await visit.click("Run");
  await visit.page.focus(".work [tabindex]");
  await visit.press("Home", "]", "]");
  await visit.page
    .getByRole("button", { name: /^Crash/ })
    .first()
    .click();
  await visit.settled();
  assert.match(await shownCode(visit), /\[\[fault]]\n(.*\n)*vertex = "1"/);
  assert.match(await visit.page.inputValue("#line"), /--scenario faults.toml/);
  await visit.fill({ line: "locus run --not-yet-run" });
  await visit.page
    .getByRole("button", { name: /^Crash/ })
    .first()
    .click();
  assert.match(await visit.text(".note"), /Run it first/);
  await visit.end();
});

test("a student checks an assignment by one button", async () => {
  const assignment = write(
    "flood.toml",
    `graph = "cycle:6"
check = "flood"
max-rounds = 50
[[case]]
name = "ring"
[[case]]
name = "lossy"
command = "hunt"
links = "raw"
tries = 50
`,
  );
  const [folder, starter] = [join(scratch, "site"), write("mine.py", codeOf("self.halt()"))];
  const built = shell(`${process.cwd()}/scripts/build-playground site ${assignment} ${starter}`);
  assert.equal(built.status, 0, built.stderr);
  const visit = await Visit.to(browser, await serve(folder), PROJECTOR);
  for (const [code, wanted] of [
    [codeOf("self.halt()"), "✗ ring,✗ lossy"],
    [readFileSync("examples/python/flood.py", "utf8"), "✓ ring,✗ lossy"],
    [readFileSync("examples/python/stubborn_flood.py", "utf8"), "✓ ring,✓ lossy"],
  ]) {
    await visit.click("mine.py");
    await type(visit, code);
    await visit.click("Check");
    assert.equal((await visit.texts(".marks b")).join(), wanted);
    if (wanted !== "✓ ring,✗ lossy") continue;
    await visit.click("Replay");
    assert((await visit.tabs()).includes("Space–time"));
    assert.equal((await visit.texts(".status[data-tone=bad]")).length, 1);
  }
  await visit.end();
});

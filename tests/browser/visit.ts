import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { resultOf, scratch, shell, write } from "./program";
import { untilSettled } from "./settling";

/** The smallest screen on which all that a lesson asks about must be in sight. */
export const PROJECTOR = { viewport: { width: 1024, height: 768 } };

/** Runs in the page. Reads a row of the inspector for the first `count` vertices, or else as it is. */
function readRows([name, count, mayScroll]: readonly [string, number, boolean]): string[] {
  const press = (key: string) => dispatchEvent(new KeyboardEvent("keydown", { key }));
  const isCutOff = (element: Element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const panel = element.closest("dl")?.getBoundingClientRect() ?? new DOMRect();
    return (
      top < Math.max(panel.top, 0) - 1 ||
      bottom > Math.min(panel.bottom, innerHeight) + 1 ||
      element.scrollHeight > element.clientHeight + 1
    );
  };
  const read = () => {
    const row = document.querySelector(`[data-field="${name}"]`);
    if (!row) return "";
    const isHidden = !mayScroll && [row, ...row.querySelectorAll("div, span")].some(isCutOff);
    return isHidden ? "(out of sight)" : row.textContent;
  };
  if (count === 0) return [read()];
  press("Escape");
  return Array.from({ length: count }, () => (press("]"), read()));
}

/** A page, used through what it shows and what can be pressed. */
export class Visit {
  private readonly complaints: string[] = [];
  private expected?: RegExp;

  private constructor(readonly page: Page) {
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => {
      if (!this.expected?.test(message.text())) this.complaints.push(message.text());
    });
    page.on("pageerror", (error) => this.complaints.push(String(error.stack)));
    page.on("dialog", (dialog) => this.complaints.push(`a dialog says ${dialog.message()}`));
  }

  static async to(
    browser: Browser,
    address: string,
    screen: BrowserContextOptions = {},
  ): Promise<Visit> {
    const viewport = { width: 1280, height: 720 };
    const visit = new Visit(
      await browser.newPage({ viewport, reducedMotion: "reduce", ...screen }),
    );
    await visit.page.goto(address);
    await visit.settled();
    return visit;
  }

  /** Runs the command, which must end with that status, and opens its report from disk. */
  static toReport(browser: Browser, command: string, status = 0): Promise<Visit> {
    const outcome = shell(`locus ${command} --report report.html`);
    assert.equal(outcome.status, status, outcome.stderr);
    return Visit.to(browser, pathToFileURL(join(scratch, "report.html")).href);
  }

  /** From now on the console may say this. */
  expects(complaint: RegExp): void {
    this.expected = complaint;
  }

  /** Closes the page, which must not have written to the console. */
  async end(): Promise<void> {
    await this.page.context().close();
    assert.deepEqual(this.complaints, []);
  }

  async settled(): Promise<void> {
    await this.page.evaluate(untilSettled);
  }

  async click(name: string, role: "button" | "tab" = "button"): Promise<void> {
    await this.page.getByRole(role, { name, exact: true }).click();
    await this.settled();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async text(selector: string): Promise<string> {
    return (await this.page.textContent(selector)) ?? "";
  }

  texts(selector: string): Promise<string[]> {
    return this.page.locator(selector).allTextContents();
  }

  /** Waits until the address, which follows the page with some delay, has these words. */
  async addressHas(words: string): Promise<string> {
    await this.page.waitForFunction((wanted) => location.hash.includes(wanted), words);
    return this.page.url();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settled();
  }

  async back(): Promise<void> {
    await this.page.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener("popstate", () => resolve(null), { once: true });
          history.back();
        }),
    );
    await this.settled();
  }

  async openLesson(value: string): Promise<void> {
    await this.page.selectOption("header select", value);
    await this.settled();
  }

  async upload(path: string, use: string): Promise<void> {
    await this.page.setInputFiles("input[type=file]", path);
    await this.click(use);
  }

  tabs(): Promise<string[]> {
    return this.page.getByRole("tab").allTextContents();
  }

  /** A row of the inspector, which must be in sight as a whole. */
  async field(name: string): Promise<string> {
    return (await this.page.evaluate(readRows, [name, 0, false] as const))[0];
  }

  /** The present moment, in nanoseconds. */
  time(): Promise<number> {
    return this.page.$eval(".transport input", (slider: HTMLInputElement) => slider.valueAsNumber);
  }

  async seek(milliseconds: number): Promise<void> {
    await this.page.$eval(
      ".transport input",
      (slider: HTMLInputElement, time) => {
        slider.valueAsNumber = time;
        slider.dispatchEvent(new Event("input"));
      },
      milliseconds * 1e6,
    );
  }

  async scrubTo(share: number): Promise<void> {
    const box = await this.page.locator(".transport input").boundingBox();
    assert(box);
    await this.page.mouse.click(box.x + box.width * share, box.y + box.height / 2);
  }

  /** Clicks so many pixels from the middle of the network. */
  async clickNetwork(right = 0, down = 0): Promise<void> {
    const box = await this.page.locator(".network canvas").boundingBox();
    assert(box);
    await this.page.mouse.click(box.x + box.width / 2 + right, box.y + box.height / 2 + down);
    await this.settled();
  }

  picture(): Promise<string> {
    return this.page.$eval(".network canvas", (canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  /** The texts in the picture of the network, overheard while Escape has it drawn again. */
  writings(): Promise<string[]> {
    return this.page.$eval(".network canvas", (canvas: HTMLCanvasElement) => {
      const texts: string[] = [];
      const pen = canvas.getContext("2d") as Partial<CanvasRenderingContext2D>;
      pen.fillText = (text) => void texts.push(text);
      dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
      delete pen.fillText;
      return texts;
    });
  }

  /** A row of the inspector for each of the first vertices, read by going through them with the keys. */
  column(name: string, count: number, { mayScroll = false } = {}): Promise<string[]> {
    return this.page.evaluate(readRows, [name, count, mayScroll] as const);
  }

  /** How many pixels of the network have this very colour. */
  pixelsOf(colour: string): Promise<number> {
    return this.page.$eval(
      ".network canvas",
      (canvas: HTMLCanvasElement, wanted) => {
        // A copy, since Chromium warns of a canvas that is read often.
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        pen?.drawImage(canvas, 0, 0);
        const data = pen?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
        let count = 0;
        for (let at = 0; at < data.length; at += 4)
          count += Number(((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === wanted);
        return count;
      },
      parseInt(colour.slice(1), 16),
    );
  }

  async fill(fields: Record<string, string>): Promise<void> {
    for (const [name, value] of Object.entries(fields)) {
      if (name === "task") await this.page.selectOption("#task", value);
      else await this.page.fill(`#${name}`, value);
    }
  }

  async download(buttonName: string): Promise<string> {
    const saving = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: buttonName }).first().click();
    return readFileSync(await (await saving).path(), "utf8");
  }

  /** Runs the page's own command line, which must print what the page says, and returns it. */
  async printsAsCommandLine(): Promise<string> {
    await this.click("Result", "tab");
    const line = await this.text(".line");
    write("scenario.toml", await this.text(".scenario"));
    const { stdout, stderr } = shell(line);
    assert.equal(await this.text(".summary"), stdout + stderr, line);
    return line;
  }

  /** The same, but it returns the command line's result. */
  async agreesWithCommandLine(): Promise<ReturnType<typeof resultOf>> {
    return resultOf(await this.printsAsCommandLine());
  }
}

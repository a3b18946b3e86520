import type { CaseMark, Command, Options, Part } from "../base/data";
import { button, type Child, html, onChoice, replace, save } from "../base/dom";
import type { Viewpoint } from "../lab/address";
import type { Desk } from "../lab/lab";
import type { Workbench } from "../lab/workbench";
import { RunBoard } from "../views/run_board";
import { fitted, lineOf, valueOf, withOption, wordsOf } from "./command_line";
import { zipped } from "./disk";
import { FilePane, type Owner } from "./file_pane";
import * as keeping from "./keeping";
import { packed } from "./links";
import type { Search, SiteData, Starter } from "./site";
import { isFileName, LARGEST_WORK, type Work } from "./work";

const SEARCHES: Search[] = ["run", "hunt", "explore"];

function grouped(groups: [string, [value: string, text: string][]][]): HTMLElement[] {
  return groups.map(([label, choices]) =>
    html("optgroup", { label }, ...choices.map(([value, text]) => html("option", { value }, text))),
  );
}

function faultTable(fault: Options): string {
  const lines = Object.entries(fault).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[fault]]\n${lines.join("")}`;
}

/** Where a user writes code and runs it. Nothing runs here but at the press of a button. */
export class CodeDesk implements Desk, Owner {
  readonly element = html("div", { class: "desk" });
  starter: Starter;
  work: Work = { files: {}, line: "" };
  private readonly menu = html("select", { "aria-label": "Work" });
  private readonly pane = new FilePane(this);
  private readonly line = html("textarea", { id: "line", rows: 3, "aria-label": "Command line" });
  private readonly examples = html("select", { "aria-label": "Examples" });
  private readonly searches = SEARCHES.map((name) =>
    button(name[0].toUpperCase() + name.slice(1), () => this.press(name)),
  );
  private readonly check = button("Check", () => this.start(this.starter.check));
  private readonly note = html("div", { class: "note", role: "alert" });
  private readonly unkept = html("p", { class: "unkept", hidden: "" });
  /** The last command, as it was typed and as it ran, and the seed that it drew. */
  private last?: { typed: string; line: string; seed?: string };

  constructor(
    private readonly data: SiteData,
    private readonly bench: Workbench,
    go: (place: string) => void,
    private readonly prepare: () => void,
  ) {
    const { menu, line, examples } = this;
    this.starter = data.starters[0];
    line.spellcheck = false;
    this.unkept.append("This browser will not keep your work. Press Save before you leave.");
    onChoice(menu, () => go(`code/${menu.value}`));
    onChoice(examples, () => {
      this.setLine(examples.value);
      this.pane.show(valueOf(wordsOf(examples.value), "protocol"));
      examples.selectedIndex = 0;
    });
    line.addEventListener("input", () => this.setLine(line.value));
    line.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.run();
    });
    keeping.onStoredElsewhere((id) => id === this.starter.id && this.load());
    this.element.append(
      html("div", { class: "row" }, menu, ...this.keepingButtons()),
      this.pane.element,
      line,
      html("div", { class: "row" }, ...this.searches, this.check, examples),
      this.unkept,
      this.note,
    );
  }

  open(place: string): string {
    const [, asked = keeping.stored("last") ?? ""] = place.split(/\/(.*)/);
    const isLink = asked.startsWith("~");
    const id = isLink ? keeping.adoptLink(asked.slice(1)) : asked;
    const starters = [...this.data.starters, ...keeping.linkStarters()];
    this.starter = starters.find((it) => it.id === id) ?? starters[0];
    const { files, examples = {}, check } = this.starter;
    const groups = [...new Set(starters.map((it) => it.group))].map(
      (group): Parameters<typeof grouped>[0][0] => [
        group,
        starters.filter((it) => it.group === group).map((it) => [it.id, it.title]),
      ],
    );
    replace(this.menu, ...grouped(groups)).value = this.starter.id;
    replace(
      this.examples,
      html("option", { hidden: "" }, "The tutorial's commands"),
      ...grouped(Object.entries(examples).map(([part, all]) => [part, all.map((it) => [it, it])])),
    ).hidden = Object.keys(examples).length === 0;
    this.check.hidden = !check;
    keeping.store("last", this.starter.id);
    this.load();
    this.say();
    if (isLink && !id) this.say("The link is damaged, perhaps cut short. This is other work.");
    else if (id && id !== this.starter.id && place.includes("/"))
      this.say("That work is kept in another browser. Ask for the link that Share gives.");
    else if (isLink && JSON.stringify(this.work.files) !== JSON.stringify(files))
      this.say("You have changed this link's files. Reset returns to them.");
    void this.bench.clear("Nothing runs until you press a button.");
    this.prepare();
    return `code/${this.starter.id}`;
  }

  keep(): void {
    this.unkept.hidden = keeping.storeWork(this.starter.id, this.work);
  }

  say(...words: Child[]): void {
    replace(this.note, ...words);
  }

  ask(question: string, yes: string, act: () => void): void {
    const agree = button(yes, () => (this.say(), act()), { class: "danger" });
    this.say(
      html("span", {}, question),
      agree,
      button("Cancel", () => this.say()),
    );
  }

  run(): void {
    this.start(this.work.line);
  }

  /** Writes the fault into the run's scenario. The seed stays, and with it all before the fault. */
  inject(fault: Options, time: number): void {
    if (this.work.line !== this.last?.typed)
      return this.say("The command has changed since this run. Run it first.");
    const { seed, viewpoint } = this.bench;
    let words = withOption(wordsOf(this.last.line), "seed", seed);
    let free = "faults.toml";
    for (let number = 2; free in this.work.files; number++) free = `faults-${number}.toml`;
    words = withOption(words, "scenario", free);
    const name = valueOf(words, "scenario") ?? free;
    if (this.starter.fixed?.includes(name)) return this.say(`${name} is the teacher's.`);
    const earlier = this.work.files[name];
    this.pane.change({ [name]: (earlier ? `${earlier}\n` : "") + faultTable(fault) });
    this.pane.show(name);
    this.setLine(lineOf(words));
    this.start(this.work.line, { ...viewpoint, time, plays: viewpoint.time === undefined });
  }

  private load(): void {
    const { id, files, line, fixed = [] } = this.starter;
    this.work = keeping.storedWork(id) ?? { files: { ...files }, line };
    for (const name of fixed) this.work.files[name] = files[name];
    this.showLine();
    this.pane.show();
  }

  private setLine(line: string): void {
    this.work.line = line;
    this.showLine();
    this.keep();
  }

  /** The button that stands out carries out the line as it is. */
  private showLine(): void {
    const { line } = this.work;
    if (this.line.value !== line) this.line.value = line;
    const command = /^[\s$]*(?:locus\s+)?(hunt|explore)\b/.exec(line)?.[1] ?? "run";
    this.searches.forEach((it, at) => it.classList.toggle("primary", SEARCHES[at] === command));
  }

  /** What goes wrong in `act` is said under the buttons. */
  private attempt(act: () => unknown): void {
    this.say();
    new Promise((resolve) => resolve(act())).catch((error: Error) => this.say(error.message));
  }

  private keepingButtons(): HTMLElement[] {
    const picker = html("input", { type: "file", multiple: "", hidden: "" });
    picker.addEventListener("change", () => {
      this.attempt(() => this.pane.open([...(picker.files ?? [])], (it) => this.setLine(it)));
      picker.value = "";
    });
    const repeatable = (): Work => {
      const { words } = fitted(wordsOf(this.work.line), this.data.takes);
      const seed = this.last?.line === lineOf(words) ? this.last.seed : undefined;
      return { files: this.work.files, line: lineOf(withOption(words, "seed", seed)) };
    };
    const share = () => {
      const value = `${location.href.split("#")[0]}#code/~${packed(repeatable())}`;
      const field = html("input", { readonly: "", "aria-label": "Link", value });
      this.say(
        field,
        button("Copy", () => void navigator.clipboard.writeText(value)),
      );
      field.select();
    };
    const reset = () => {
      keeping.storeWork(this.starter.id, { files: this.starter.files, line: this.starter.line });
      this.load();
    };
    const download = () => save(`${this.starter.id}.zip`, zipped(repeatable()), "application/zip");
    return [
      picker,
      button("Open", () => picker.click()),
      button("Save", () => this.attempt(download)),
      button("Share", () => this.attempt(share)),
      button("Reset", () => this.ask("Give up all your changes to this work?", "Give up", reset)),
    ];
  }

  /** Run carries out any command but a search as it stands. */
  private press(search: Search): void {
    this.attempt(() => {
      const [command, ...rest] = wordsOf(this.work.line);
      const stands = search === "run" && !SEARCHES.includes(command as Search);
      if (!stands && command !== search) this.setLine(lineOf([search, ...rest]));
      this.run();
    });
  }

  private start(line = "", viewpoint?: Viewpoint): void {
    this.attempt(async () => {
      const { bench, work } = this;
      const { words, unused } = fitted(wordsOf(line), this.data.takes);
      const out = valueOf(words, "out") ?? "";
      if (Object.hasOwn(work.files, out) && !work.written?.includes(out)) {
        return this.ask(`Let this command replace ${out}?`, "Replace", () => {
          work.written = [...(work.written ?? []), out];
          this.start(line, viewpoint);
        });
      }
      // A failure that nobody has touched makes way for the next, as does its name.
      const makesWay = (name: string) =>
        words[0] !== "run" && work.written?.includes(name) && !words.includes(name);
      const files = Object.fromEntries(Object.entries(work.files).filter(([it]) => !makesWay(it)));
      if (unused.length > 0)
        this.say(`Left out, since ${words[0]} has no use for it here: --${unused.join(", --")}`);
      const tab = words[0] === "verify" ? "Samples" : undefined;
      const before = bench.board;
      const setup = { command: words[0] as Command, options: {}, typed: { words, files } };
      await bench.start(setup, viewpoint ?? { tab, speed: bench.viewpoint.speed });
      const { board } = bench;
      if (!(board instanceof RunBoard) || board === before || !bench.isCurrent) return;
      this.last = { typed: line, line: lineOf(words), seed: /^\d+$/.exec(bench.seed ?? "")?.[0] };
      this.conclude(board.parts);
    });
  }

  private conclude({ outcome, written = {} }: Part): void {
    const { work } = this;
    const taken = Object.entries(written).filter(
      ([name, text]) =>
        isFileName(name) &&
        text.length <= LARGEST_WORK / 4 &&
        !this.starter.fixed?.includes(name) &&
        (!(name in work.files) || work.written?.includes(name)),
    );
    for (const [name, text] of taken.slice(0, 20)) {
      work.files[name] = text;
      work.written = [...new Set([...(work.written ?? []), name])];
    }
    if (taken.length > 0) this.keep();
    const cases = outcome?.result.submissions?.[0].cases;
    if (cases) this.say(html("ul", { class: "marks" }, ...cases.map((it) => this.markOf(it))));
    this.pane.blame(cases?.find((it) => it.reason)?.reason ?? outcome?.result.error ?? "");
  }

  private markOf({ name, passed, points, possible, reason, replay }: CaseMark): HTMLElement {
    const show = () => {
      this.setLine(replay ?? "");
      this.run();
    };
    return html(
      "li",
      { "data-passed": String(passed) },
      html("b", {}, `${passed ? "✓" : points === null ? "?" : "✗"} ${name}`),
      html(
        "span",
        {},
        `${points ?? "?"} of ${possible}${reason ? `: ${reason.split("\n")[0]}` : ""}`,
      ),
      replay && button("Replay", show),
    );
  }
}

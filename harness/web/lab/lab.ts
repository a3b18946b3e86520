import type { ExportData, LabData, Options, Request } from "../base/data";
import { button, html, onChoice, replace } from "../base/dom";
import { LESSONS } from "../lessons/all";
import type { Demo, Lesson } from "../lessons/lesson";
import type { Inject } from "../replay/inspector";
import { RunBoard } from "../views/run_board";
import { type Address, readAddress, type Viewpoint, writeAddress } from "./address";
import type { Backend } from "./client";
import { filesOf, keepFile } from "./files";
import { lessonText } from "./lesson_text";
import { setupForm } from "./setup_form";
import { keep, kept } from "./shelf";
import { Workbench } from "./workbench";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_PAUSE_MS = 250;

const FREE_SETUP: Request = {
  command: "sample",
  options: {
    graph: "grid:4x5",
    model: "coloring:q=9",
    protocol: "luby-glauber",
    iterations: "20",
    delay: "10ms",
    jitter: "5ms",
  },
};

function viewpointOf({ tab, select, speed }: Demo): Viewpoint {
  const selection: Viewpoint["selection"] = select === undefined ? null : [select];
  return { tab, speed, selection, time: tab === "Space–time" ? Infinity : undefined };
}

/** A single run with a seed, as a saved failure is, tells its story if it fails. */
function withStory(setup: Request): Request {
  const { seed, samples = "1", engine = "simulated" } = setup.options;
  const canTell = setup.command === "run" && seed && samples === "1" && engine === "simulated";
  return canTell ? { ...setup, options: { ...setup.options, story: "true" } } : setup;
}

function seeded(setup: Request, seed: string | undefined): Request {
  return seed ? { ...setup, options: { seed, ...setup.options } } : setup;
}

/** A lesson, or the user's own run, as it was last set up. */
function leftAt(entry: string): Address {
  return readAddress((kept(`left ${entry}`) as string | null) ?? `#${entry}`);
}

function runOf({ setup, seed, files }: Address): Partial<Address> {
  return { setup, seed, files };
}

/** What is typed and not yet run belongs to the set-up that it was typed over. */
function draftOf(place: string, { command, options }: Request): string {
  return `draft ${JSON.stringify([place, command, options])}`;
}

/** The playground's place for code of one's own. Its addresses begin with "code". */
export interface Desk {
  element: HTMLElement;
  /** Shows that work, and runs nothing. Returns the place to put in the address. */
  open(place: string): string;
  inject: Inject;
}

/** The page of `locus lab`: a lesson or the set-up on the left, and a run's views on the right. */
export class Lab {
  private readonly menu = html("select", { "aria-label": "Lesson" });
  private readonly side = html("aside", { class: "side" });
  private readonly demos = html("nav", { class: "demos", "aria-label": "Demonstrations" });
  private readonly panels = {
    text: button("Text", () => this.showPanel(this.panel === "text" ? undefined : "text")),
    setup: button("Set up", () => this.showPanel(this.panel === "setup" ? undefined : "setup")),
  };
  private readonly toDesk = button("Write code", () => this.go({ place: "code" }));
  private readonly bench: Workbench;
  private readonly desk?: Desk;
  private panel?: "text" | "setup";
  private lesson?: Lesson;
  private address: Address = { place: "" };
  private setup = FREE_SETUP;
  private addressTimer?: number;
  /** For Back, the files of earlier runs, which an address holds only if they are small. */
  private readonly filesByVisit = new Map<unknown, Address["files"]>();

  constructor(
    private readonly data: LabData | ExportData,
    backend: Backend,
    deskFor?: (bench: Workbench, go: (place: string) => void) => Desk,
  ) {
    this.bench = new Workbench(backend);
    this.desk = deskFor?.(this.bench, (place) => this.go({ place }));
    this.bench.onLook = () => {
      // A replay that plays calls this in every frame, which must not put the writing off.
      this.addressTimer ??= setTimeout(() => this.noteViewpoint(), ADDRESS_PAUSE_MS);
    };
    this.bench.onRun = (setup, seed) => this.noteRun(setup, seed);
    if (data.kind !== "lab") return;
    this.bench.inject = (fault, time) =>
      this.isAtDesk ? this.desk?.inject(fault, time) : this.inject(fault, time);
  }

  private get isAtDesk(): boolean {
    return this.address.place.startsWith("code");
  }

  open(): void {
    const { menu, panels, bench } = this;
    document.title = this.desk ? "Locus playground" : "Locus lab";
    replace(
      menu,
      ...LESSONS.map(({ title }, index) =>
        html("option", { value: index + 1 }, `${index + 1}. ${title}`),
      ),
      this.data.kind === "lab" && html("option", { value: "own" }, "Your own run"),
      this.desk && html("option", { value: "code" }, "Your own code"),
    );
    onChoice(menu, () => this.go(leftAt(menu.value)));
    document.body.append(
      html(
        "header",
        {},
        html("span", { class: "brand" }, "Locus"),
        menu,
        panels.text,
        panels.setup,
        this.desk && this.toDesk,
        bench.tabs,
      ),
      html("main", {}, this.side, html("div", { class: "work" }, this.demos, bench.element)),
    );
    addEventListener("popstate", () => this.follow(readAddress(location.hash)));
    addEventListener(
      "keydown",
      (event) => bench.board instanceof RunBoard && bench.board.onKey(event),
    );
    this.follow(readAddress(location.hash));
  }

  private noteViewpoint(): void {
    clearTimeout(this.addressTimer);
    this.addressTimer = undefined;
    if (this.bench.isCurrent && !this.isAtDesk) this.noteAddress(this.bench.viewpoint);
  }

  private noteAddress(viewpoint: Viewpoint): void {
    const hash = writeAddress({ ...viewpoint, ...this.address });
    if (hash !== location.hash) history.replaceState(history.state, "", hash);
  }

  /** Makes the address, and the shelf, lead to this very run. It may have lost some `tables`. */
  private noteRun({ tables }: Request, seed: string | undefined): void {
    if (!this.address.setup) return;
    const hasLost = tables !== this.setup.tables;
    this.address.setup = this.setup = { ...this.setup, tables };
    if (!this.setup.options.seed) this.address.seed = seed;
    this.keepPlace();
    this.noteAddress(this.bench.viewpoint);
    if (hasLost) this.showPanel(this.panel);
  }

  private keepPlace(): void {
    keep(`left ${this.menu.value}`, this.address.setup ? writeAddress(this.address) : null);
  }

  /** Back then returns to what is shown now. */
  private go(address: Address): void {
    this.noteViewpoint();
    history.pushState(Math.random(), "", writeAddress(address));
    this.follow(address);
  }

  private follow(address: Address): void {
    const desk = address.place.startsWith("code") ? this.desk : undefined;
    const wasAtDesk = this.isAtDesk;
    this.side.classList.toggle("wide", desk !== undefined);
    this.toDesk.hidden = desk !== undefined;
    this.panels.setup.hidden = this.data.kind !== "lab" || desk !== undefined;
    if (desk) return this.followCode(desk, address.place);
    const first = this.data.kind === "lab" ? this.data.first : null;
    const [number, demoNumber = 1] = (address.place || (first ? "own" : "1"))
      .split(".")
      .map(Number);
    const lesson = LESSONS[number - 1] ?? (this.data.kind === "lab" ? undefined : LESSONS[0]);
    const isNew = lesson !== this.lesson || this.address.place === "" || wasAtDesk;
    this.lesson = lesson;
    const wanted = lesson || address.setup ? address : { ...address, ...runOf(leftAt("own")) };
    const files = this.filesByVisit.get(history.state) ?? wanted.files ?? {};
    for (const [name, bytes] of Object.entries(files)) keepFile(name, bytes);
    if (this.lesson) this.followLesson(this.lesson, demoNumber, wanted, isNew);
    else this.followOwn(wanted, first);
    this.address.files = filesOf(this.setup);
    if (history.state !== null) this.filesByVisit.set(history.state, this.address.files);
    this.keepPlace();
    // At once, since the run may be long or come to nothing.
    this.noteAddress(address);
    this.panels.text.hidden = this.demos.hidden = !this.lesson;
    this.showPanel(isNew ? (this.lesson ? "text" : "setup") : this.panel);
  }

  private followCode(desk: Desk, place: string): void {
    this.menu.value = "code";
    this.panels.text.hidden = this.demos.hidden = true;
    replace(this.side, desk.element).hidden = false;
    this.address = { place: desk.open(place) };
    this.noteAddress({});
  }

  private followOwn(address: Address, first: Request | null): void {
    this.menu.value = "own";
    const { setup, seed } = address;
    this.setup = setup ?? first ?? FREE_SETUP;
    this.address = { place: "own", setup: this.setup, seed };
    void this.bench.start(seeded(withStory(this.setup), seed), address);
  }

  private followLesson(lesson: Lesson, demoNumber: number, address: Address, isNew: boolean): void {
    const number = LESSONS.indexOf(lesson) + 1;
    const chosen = lesson.demos[demoNumber - 1] ?? lesson.demos[0];
    const places = lesson.demos.map((_, index) => `${number}.${index + 1}`);
    this.menu.value = String(number);
    const { setup, seed } = address;
    this.address = { place: places[lesson.demos.indexOf(chosen)], setup, seed };
    if (isNew) {
      replace(
        this.demos,
        ...lesson.demos.map(({ label }, index) =>
          button(label, () => this.go({ place: places[index] })),
        ),
      );
    }
    lesson.demos.forEach((demo, index) => {
      const isChanged = demo === chosen && setup !== undefined;
      const control = replace(this.demos.children[index], demo.label, isChanged && ", changed");
      control.setAttribute("aria-pressed", isChanged ? "mixed" : String(demo === chosen));
    });
    this.setup =
      address.setup ?? ("runs" in chosen ? (chosen.runs.at(0) ?? FREE_SETUP) : chosen.setup);
    const usual = "runs" in chosen ? {} : viewpointOf(chosen);
    const { speed = usual.speed } = address;
    if (setup) {
      void this.bench.start(seeded(setup, seed), { ...address, speed });
    } else if ("runs" in chosen) {
      void this.bench.study(chosen, address);
    } else {
      const { tab = usual.tab, time = usual.time, selection = usual.selection } = address;
      void this.bench.start(this.setup, { tab, time, selection, speed });
    }
  }

  private showPanel(panel: typeof this.panel): void {
    this.panel = panel;
    this.side.hidden = !panel;
    for (const [name, control] of Object.entries(this.panels))
      control.setAttribute("aria-pressed", String(name === panel));
    if (panel === "text" && this.lesson)
      replace(this.side, lessonText(this.lesson, this.data.kind !== "lab"));
    if (panel !== "setup" || this.data.kind !== "lab") return;
    const { place } = this.address;
    const submit = (setup: Request) => {
      const { board } = this.bench;
      // A mistake has only words to show, which nobody chose.
      const staysOn = setup.command === this.setup.command && board.hasPictures;
      const sameTab = staysOn ? board.current : undefined;
      const tab = setup.command === "verify" ? "Samples" : sameTab;
      this.go({ place, setup, tab, speed: this.bench.viewpoint.speed });
    };
    const focused = this.side.contains(document.activeElement) ? document.activeElement : null;
    replace(this.side, setupForm(this.data, this.setup, draftOf(place, this.setup), submit));
    if (focused) document.getElementById(focused.id || "run")?.focus();
  }

  /** Reruns with one more fault. The seed stays, and with it everything before the fault. */
  private inject(fault: Options, time: number): void {
    const { command, options, tables = {} } = this.setup;
    // Faults need a network, which the lockstep engine lacks.
    const others = Object.fromEntries(
      Object.entries(options).filter(([name]) => name !== "engine"),
    );
    const { viewpoint, seed = "0" } = this.bench;
    const { place } = this.address;
    const setup = {
      command,
      options: { ...others, seed },
      tables: { ...tables, fault: [...(tables.fault ?? []), fault] },
    };
    keep(draftOf(place, setup), kept(draftOf(place, this.setup)));
    this.go({ ...viewpoint, time, plays: viewpoint.time === undefined, place, setup });
  }
}

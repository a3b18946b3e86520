import { button, type Child, html, replace } from "../base/dom";
import { opened } from "./disk";
import { Editor } from "./editor";
import type { Starter } from "./site";
import { isFileName, type Work } from "./work";

/** What the pane needs of the desk around it. */
export interface Owner {
  starter: Starter;
  work: Work;
  /** The work has changed. */
  keep(): void;
  say(...words: Child[]): void;
  /** Does `act` once the user has pressed the button called `yes`. */
  ask(question: string, yes: string, act: () => void): void;
  run(): void;
}

/** The files of some work: a tab for each, over the editor. */
export class FilePane {
  private readonly tabs = html("nav", { class: "files", "aria-label": "Files" });
  private readonly editor = new Editor(
    (text) => this.change({ [this.name]: text }),
    () => this.owner.run(),
  );
  readonly element = html("div", { class: "pane" }, this.tabs, this.editor.element);
  private name = "";

  constructor(private readonly owner: Owner) {}

  /** Without such a file it shows the one before, or else the first. */
  show(wanted = this.name): void {
    const { work, starter } = this.owner;
    const names = Object.keys(work.files);
    this.name = [wanted, this.name].find((it) => names.includes(it)) ?? names.at(0) ?? "";
    const isFixed = starter.fixed?.includes(this.name) ?? false;
    const tab = (name: string) =>
      button(name, () => this.show(name), { "aria-pressed": String(name === this.name) });
    replace(
      this.tabs,
      ...names.map(tab),
      button("+", () => this.askForName(), { "aria-label": "New file", title: "New file" }),
      isFixed && html("span", { class: "notice" }, "the teacher's, and fixed"),
      !isFixed &&
        names.length > 0 &&
        button("−", () => this.askToRemove(), {
          "aria-label": "Remove file",
          title: "Remove file",
        }),
    );
    this.editor.show(
      `${starter.id} ${this.name}`,
      work.files[this.name] ?? "",
      isFixed || !this.name,
    );
  }

  /** Marks the last line of the work's files that an error names, if it names any. */
  blame(error: string): void {
    const places = error.matchAll(
      /File "([^"]+)", line (\d+)|([^\s:']+)(?::| line |, line )(\d+)/g,
    );
    const [name, line] =
      [...places]
        .map((it) => [it[1] ?? it[3], Number(it[2] ?? it[4])] as const)
        .filter(([file]) => Object.hasOwn(this.owner.work.files, file))
        .at(-1) ?? [];
    this.show(name);
    this.editor.mark(line);
  }

  /** The files become the user's own, which no command replaces. */
  change(files: Work["files"]): void {
    const { work } = this.owner;
    Object.assign(work.files, files);
    work.written = work.written?.filter((name) => !Object.hasOwn(files, name));
    this.owner.keep();
  }

  /** Adds the files of the user's disk. Returns any command line among them through `useLine`. */
  async open(chosen: File[], useLine: (line: string) => void): Promise<void> {
    const { work, starter } = this.owner;
    const all = await Promise.all(chosen.map(opened));
    const files = all
      .flatMap((it) => Object.entries(it.files ?? {}))
      .filter(([name]) => !starter.fixed?.includes(name));
    const add = () => {
      this.change(Object.fromEntries(files));
      for (const { line } of all) if (line) useLine(line);
      this.show(files.at(0)?.[0]);
    };
    const lost = files.filter(([name, text]) => ![undefined, text].includes(work.files[name]));
    if (lost.length === 0) add();
    else this.owner.ask(`Replace ${lost.map(([name]) => name).join(", ")}?`, "Replace", add);
  }

  private askForName(): void {
    const input = html("input", {
      "aria-label": "File name",
      placeholder: "check.py",
      required: "",
    });
    const form = html("form", {}, input, html("button", {}, "Add"));
    input.addEventListener("input", () =>
      input.setCustomValidity(isFileName(input.value.trim()) ? "" : "A name such as check.py"),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const name = input.value.trim();
      this.change({ [name]: this.owner.work.files[name] ?? "" });
      this.owner.say();
      this.show(name);
    });
    this.owner.say(form);
    input.focus();
  }

  private askToRemove(): void {
    const { name } = this;
    this.owner.ask(`Remove ${name}?`, "Remove", () => {
      delete this.owner.work.files[name];
      this.owner.keep();
      this.show();
    });
  }
}

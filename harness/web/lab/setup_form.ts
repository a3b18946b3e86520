import type { Choice, Command, LabData, Options, Request } from "../base/data";
import { button, html, replace } from "../base/dom";
import { parseOptions, writeOptions } from "./option_lines";
import { keep, kept } from "./shelf";
import { fileButtons, type Use } from "./upload";

const TASKS: Record<Command, string> = {
  run: "run a protocol",
  sample: "draw a sample",
  verify: "verify a sampler",
  count: "count",
  locality: "bound the rounds",
  synthesize: "find an algorithm",
};

/** Small instances, for the choices whose usage has letters to fill in. */
const EXAMPLES = [
  "path:8",
  "cycle:12",
  "star:9",
  "complete:6",
  "grid:4x5",
  "torus:4x6",
  "hypercube:4",
  "tree:n=15,arity=2",
  "regular:n=20,d=3",
  "gnp:n=20,p=0.15",
  "geometric:n=30,r=0.28",
  "scale-free:n=24,m=2",
  "lift:k=2,of=complete:4",
  "gadget:n=6,d=3",
  "gadget-lift:m=8,n=3,d=3",
  "coloring:q=9",
  "hardcore:lambda=1",
  "ising:beta=0.2",
  "potts:q=3,beta=0.3",
  "homomorphism:target=cycle:5",
  "matching:lambda=1",
  "gather:radius=3",
];

const NETWORKED: Command[] = ["run", "sample", "verify"];

/** The options that have a field of their own: a hint for an empty one, and the tasks that take it. */
const FIELDS: Record<string, [string, Command[]]> = {
  graph: ["a generator or a file", [...NETWORKED, "count", "locality", "synthesize"]],
  model: ["a model or a UAI file", ["sample", "verify", "count", "locality", "synthesize"]],
  protocol: ["auto", NETWORKED],
  method: ["auto", ["count"]],
  between: ["0,5", ["locality"]],
  rounds: ["0", ["synthesize"]],
  "id-range": ["or below: ids none", ["synthesize"]],
  iterations: ["as needed", ["sample", "verify"]],
  seed: ["fresh", [...NETWORKED, "count"]],
  delay: ["1ms", NETWORKED],
  jitter: ["0ms", NETWORKED],
  loss: ["0%", NETWORKED],
  synchronizer: ["alpha", NETWORKED],
};

function nameOf(spec: string): string {
  return spec.split(/[:[]/)[0];
}

/** As in "crash vertex 3 at 5ms": what it is, whom it strikes, and then the rest. */
function describeTable(name: string, { kind = name, ...table }: Options): string {
  const keys = new Set(["vertex", "from", "to", ...Object.keys(table)]);
  const parts = [...keys]
    .filter((key) => key in table)
    .map((key) => `${key} ${String(table[key])}`);
  return [kind, ...parts].join(" ");
}

class SetupForm {
  readonly element = html("form");
  private readonly task = html(
    "select",
    { id: "task" },
    ...Object.entries(TASKS).map(([value, text]) => html("option", { value }, text)),
  );
  private readonly inputs: Record<string, HTMLInputElement> = {};
  private readonly more = html("textarea", {
    id: "more",
    rows: 2,
    placeholder: "one a line: duplicate 5%",
    spellcheck: "false",
  });
  /** It holds a hidden copy of the text, and so grows with it. */
  private readonly moreRoom = html("div", { class: "growing" }, this.more);
  private readonly unrun = html(
    "p",
    { class: "notice" },
    "The marked fields differ from the run that is shown.",
  );
  private readonly tables: Record<string, Options[]>;
  /** The values of the controls, as the set-up has them. */
  private readonly untouched: string[];
  /** A field that is taken off the page still reports its last change. */
  private isOpen = true;

  constructor(
    private readonly data: LabData,
    setup: Request,
    private readonly draft: string,
    submit: (setup: Request) => void,
  ) {
    this.task.value = setup.command;
    this.tables = structuredClone(setup.tables ?? {});
    for (const [name, [placeholder]] of Object.entries(FIELDS)) {
      const value = this.takes(name) ? String(setup.options[name] ?? "") : "";
      this.inputs[name] = html("input", {
        id: name,
        placeholder,
        value,
        spellcheck: "false",
        autocomplete: "off",
      });
    }
    this.more.value = writeOptions(
      Object.entries(setup.options).filter(([name]) => !this.takes(name)),
    );
    this.task.addEventListener("change", () => this.changeTask());
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.isOpen = false;
      keep(draft, null);
      submit(this.read());
    });
    this.untouched = this.controls.map(({ value }) => value);
    const typed = (kept(draft) ?? {}) as Partial<Record<string, string>>;
    for (const control of this.controls) control.value = typed[control.id] ?? control.value;
    for (const kind of ["input", "change"])
      this.element.addEventListener(kind, () => this.keepDraft());
    this.draw();
    this.keepDraft();
  }

  private get controls(): (HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement)[] {
    return [this.task, this.more, ...Object.values(this.inputs)];
  }

  /** What has been typed and not yet run is marked, and outlasts the form. */
  private keepDraft(): void {
    const changed = this.controls.filter(({ value }, index) => value !== this.untouched[index]);
    for (const control of this.controls)
      control.classList.toggle("unrun", changed.includes(control));
    this.unrun.hidden = changed.length === 0;
    this.moreRoom.dataset.text = this.more.value;
    if (this.isOpen)
      keep(this.draft, Object.fromEntries(changed.map(({ id, value }) => [id, value])));
  }

  private get command(): Command {
    return this.task.value as Command;
  }

  private takes(name: string): boolean {
    return name in FIELDS && FIELDS[name][1].includes(this.command);
  }

  private read(): Request {
    const filled = Object.entries(this.inputs).filter(
      ([name, input]) => this.takes(name) && input.value.trim() !== "",
    );
    const options = {
      ...Object.fromEntries(filled.map(([name, input]) => [name, input.value.trim()])),
      ...parseOptions(this.more.value),
    };
    return {
      command: this.command,
      options,
      tables: NETWORKED.includes(this.command) ? structuredClone(this.tables) : {},
    };
  }

  /** Replaces what the new task could not use. */
  private changeTask(): void {
    const { protocol, model, between, rounds } = this.inputs;
    const among = (choices: Choice[]) =>
      choices.some(({ usage }) => nameOf(usage) === nameOf(protocol.value));
    if (this.command === "run" && (protocol.value === "" || among(this.data.samplers)))
      protocol.value = "luby-mis";
    if (this.command !== "run" && among(this.data.protocols)) protocol.value = "";
    model.value ||= "hardcore:lambda=1";
    between.value ||= "0,3";
    rounds.value ||= "0";
    this.draw();
  }

  /** A menu that fills in a text field, where the parameters can then be changed. */
  private menu(name: string, choices: Choice[]): HTMLSelectElement {
    const options = choices.map(({ usage, summary, example }) => {
      const value =
        EXAMPLES.find((example) => nameOf(example) === nameOf(usage)) ?? usage.replace(/\[.*/, "");
      return html("option", { value }, `${usage}: ${summary}${example ? ` (try ${example})` : ""}`);
    });
    const menu = html(
      "select",
      { class: "menu", "aria-label": `Choose a ${name}` },
      html("option", { hidden: "" }),
      ...options,
    );
    menu.addEventListener("change", () => {
      this.inputs[name].value = menu.value;
      menu.selectedIndex = 0;
      this.inputs[name].focus();
    });
    return menu;
  }

  private useFile(how: Use, name: string): void {
    const { graph, model } = this.inputs;
    if (how === "inputs" || how === "changes") {
      const others = this.more.value
        .split("\n")
        .filter((line) => line && !(how in parseOptions(line)));
      this.more.value = [...others, `${how} ${name}`].join("\n");
      this.task.value = "run";
    } else if (how === "graph") {
      graph.value = name;
    } else {
      model.value = how === "lists" ? `list-coloring:lists=${name}` : name;
      if (how === "model") graph.value = "";
      if (this.command === "run") this.task.value = "sample";
    }
    this.changeTask();
    this.element.requestSubmit();
  }

  private draw(): void {
    const { data } = this;
    const given = data.first?.options.protocol;
    const own =
      typeof given === "string" ? [{ usage: given, summary: "from the command line" }] : [];
    const choices: Partial<Record<string, Choice[]>> = {
      graph: data.graphs,
      model: data.models,
      protocol: [...own, ...(this.command === "run" ? data.protocols : data.samplers)],
      synchronizer: Object.entries({
        alpha: "with neighbours",
        beta: "over a tree",
        gamma: "in clusters",
        none: "no waiting",
      }).map(([usage, summary]) => ({ usage, summary })),
    };
    const fields = Object.keys(FIELDS)
      .filter((name) => this.takes(name))
      .flatMap((name) => {
        const menu = choices[name] && this.menu(name, choices[name]);
        const field = html("div", { class: "field" }, this.inputs[name], menu);
        return [
          html("label", { for: name }, name),
          field,
          ...(name === "graph"
            ? fileButtons(data.largestUpload, (how, file) => this.useFile(how, file))
            : []),
        ];
      });
    const tables = Object.entries(NETWORKED.includes(this.command) ? this.tables : {}).flatMap(
      ([name, list]) =>
        list.map((table, index) => {
          const remove = () => {
            list.splice(index, 1);
            this.element.requestSubmit();
          };
          return html(
            "div",
            { class: "table" },
            html("span", {}, describeTable(name, table)),
            button("Remove", remove),
          );
        }),
    );
    replace(
      this.element,
      html("label", { for: "task" }, "task"),
      this.task,
      ...fields,
      html("label", { for: "more" }, "more options"),
      this.moreRoom,
      ...tables,
      html("button", { id: "run", class: "primary" }, "Run"),
      this.unrun,
    );
  }
}

/** `draft` is the name under which what is typed is kept. A form is submitted only once. */
export function setupForm(
  data: LabData,
  setup: Request,
  draft: string,
  submit: (setup: Request) => void,
): HTMLFormElement {
  return new SetupForm(data, setup, draft, submit).element;
}

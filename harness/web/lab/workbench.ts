import type { Options, Outcome, Part, Request } from "../base/data";
import { button, html, replace } from "../base/dom";
import type { Study } from "../lessons/lesson";
import { gallery } from "../plots/figure";
import type { Inject } from "../replay/inspector";
import { Board } from "../views/board";
import { commandLines } from "../views/result_view";
import { RunBoard } from "../views/run_board";
import { prefersStillness } from "../views/tally_view";
import type { Viewpoint } from "./address";
import type { Backend, Setup } from "./client";
import { arraysOf } from "./files";

/** A run that ends sooner than this is not worth a preview. */
const PATIENCE_MS = 700;

const NAMING_KEYS = ["vertex", "from", "to", "side", "reaches", "neighbours"];

/** If the run was refused for a vertex or a link that is not there: without the tables that name it. */
function withoutMisfits(setup: Request, outcome: Outcome | undefined): Request | undefined {
  const error = outcome?.status === 2 ? (outcome.result.error ?? "") : "";
  if (!NAMING_KEYS.some((key) => error.startsWith(`--${key}:`))) return undefined;
  const named = [...error.matchAll(/'(.*?)'/g)].map(([, name]) => name);
  const misfits = (table: Options) =>
    named.every((name) => NAMING_KEYS.some((key) => [table[key]].flat().includes(name)));
  const lists = Object.entries(setup.tables ?? {});
  if (!lists.some(([, list]) => list.some(misfits))) return undefined;
  const rest = lists.map(
    ([kind, list]) => [kind, list.filter((table) => !misfits(table))] as const,
  );
  return { ...setup, tables: Object.fromEntries(rest) };
}

function whyItGoesOn({ command, options }: Request, { preview }: Part): string {
  const hasHalts = preview?.steps.some((step) => step[5] > 0);
  return command === "run" && !hasHalts && !options.until && !options.iterations
    ? "This is its start, in which no vertex halts. Does the protocol call halt()? If it should go on for ever, give it “until”."
    : "This is its start.";
}

/** Makes one run or study at a time, and shows its views. */
export class Workbench {
  readonly tabs = html("div", { class: "tabs" });
  readonly element = html("div", { class: "work" });
  board = new Board();
  /** Is told when the user looks elsewhere in the run. */
  onLook?: () => void;
  /** Is told what has run in the end, and with which seed. */
  onRun?: (setup: Request, seed: string | undefined) => void;
  inject?: Inject;
  /** Whether the board shows the whole of what was last asked for. */
  isCurrent = false;
  /** The last board that did, which stays if a later run comes to nothing. */
  private lastWhole?: Board;
  private running = new AbortController();
  /** What the status line holds during a run. */
  private waiting: [HTMLProgressElement, HTMLElement, HTMLElement] | [] = [];

  constructor(private readonly backend: Backend) {
    this.mount(this.board);
  }

  get viewpoint(): Viewpoint {
    const player = this.board instanceof RunBoard ? this.board.player : undefined;
    const time = player?.playing ? undefined : player?.time;
    return { tab: this.board.current, time, selection: player?.selection, speed: player?.speed };
  }

  /** The seed of the run that is shown, which may have been drawn afresh. */
  get seed(): string | undefined {
    return this.board instanceof RunBoard ? this.board.outcome?.options.seed : undefined;
  }

  start(setup: Setup, viewpoint: Viewpoint): Promise<void> {
    return this.attempt(async (signal) => {
      let board = await this.fill(setup, viewpoint, signal);
      let fitting = setup;
      for (let less; (less = withoutMisfits(fitting, board.outcome)); fitting = less)
        board = await this.fill(less, viewpoint, signal);
      if (fitting !== setup) {
        board.remark(
          "Some faults or changes are left out: they name a vertex or a link that this graph lacks.",
        );
      }
      this.mount(board);
      board.look(viewpoint);
      this.onRun?.(fitting, board.outcome?.options.seed);
      board.player?.watch(() => this.board === board && this.onLook?.());
    });
  }

  /** Ends any run, and shows only these words. */
  clear(words: string): Promise<void> {
    return this.attempt(() => {
      const board = new Board();
      board.say("plain", words);
      return Promise.resolve(this.mount(board));
    });
  }

  study({ runs, plots, conclusion }: Study, { tab }: Viewpoint): Promise<void> {
    return this.attempt(async (signal) => {
      const outcomes: Outcome[] = [];
      for (const setup of runs) {
        this.showProgress(
          `run ${outcomes.length + 1} of ${runs.length}`,
          outcomes.length / runs.length,
        );
        for await (const { parts } of this.backend.run({ ...setup, plain: true }, signal))
          outcomes.push(...parts.flatMap((part) => part.outcome ?? []));
        const { status, result } = outcomes[outcomes.length - 1];
        if (status > 1) throw new Error(result.error);
      }
      const board = new Board(tab);
      board.add("Plots", gallery(plots(outcomes.map((outcome) => outcome.result))));
      const lines = outcomes.map((outcome) => outcome.line);
      if (lines.length > 0)
        board.add("Result", html("div", { class: "result" }, ...commandLines(lines)));
      board.say("plain", conclusion);
      this.mount(board);
    });
  }

  /** Runs the set-up into a new board, and shows what there is to see meanwhile. */
  private async fill(setup: Setup, { tab }: Viewpoint, signal: AbortSignal): Promise<RunBoard> {
    const board = new RunBoard(tab, {
      inject: this.inject,
      files: arraysOf(setup),
      fills: !prefersStillness(),
    });
    const previewTime = performance.now() + PATIENCE_MS;
    let hasPreview = false;
    for await (const { activity, share, parts } of this.backend.run(setup, signal)) {
      this.showProgress(activity, share);
      for (const part of parts) board.take(part);
      if (board.outcome) break;
      if (board.parts.tally && this.board !== board) {
        board.say("plain", ...this.waiting);
        this.mount(board);
      } else if (
        board.parts.preview &&
        !board.parts.tally &&
        !hasPreview &&
        performance.now() > previewTime
      ) {
        hasPreview = true;
        const preview = board.preview(setup);
        preview.say("plain", ...this.waiting);
        preview.remark(whyItGoesOn(setup, board.parts));
        this.mount(preview);
        preview.look({});
      }
    }
    return board;
  }

  private mount(board: Board): void {
    if (this.element.firstChild === board.element) return;
    const hadFocus = this.element.contains(document.activeElement);
    this.board = board;
    board.onChoice = () => this.onLook?.();
    replace(this.tabs, board.tabs);
    replace(this.element, board.element);
    if (hadFocus) board.element.focus();
  }

  /** Does `work` in place of whatever was running. It shows the old board until it mounts its own. */
  private async attempt(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.running.abort();
    const { signal } = (this.running = new AbortController());
    this.isCurrent = false;
    document.body.setAttribute("aria-busy", "true");
    if (this.board instanceof RunBoard) this.board.player?.seek(this.board.player.time);
    this.board.element.dataset.age = "stale";
    const stop = button("Stop", this.backend.stop);
    this.waiting = [html("progress"), html("span"), stop];
    this.board.say("plain", ...this.waiting);
    try {
      await work(signal);
      if (signal.aborted) return;
      this.lastWhole = this.board.current && this.board;
      delete this.board.element.dataset.age;
      this.isCurrent = true;
    } catch (error) {
      if (signal.aborted) return;
      this.mount(this.lastWhole ?? new Board());
      this.board.element.dataset.age = "former";
      this.board.say("bad", error instanceof Error ? error.message : String(error));
      if (this.lastWhole) this.board.remark("What you see is still the run before.");
    }
    document.body.setAttribute("aria-busy", "false");
  }

  private showProgress(activity: string, share: number): void {
    const [bar, words] = this.waiting;
    if (bar && share > 0) bar.value = share;
    if (words) words.textContent = activity || "running";
  }
}

import type { Graph, Outcome, Part, Recording, Request } from "../base/data";
import { html } from "../base/dom";
import { commas, moment } from "../base/words";
import type { Viewpoint } from "../lab/address";
import { Figure, gallery } from "../plots/figure";
import { type Inject, inspector } from "../replay/inspector";
import { layoutOf } from "../replay/layout";
import { legend } from "../replay/legend";
import { NetworkView } from "../replay/network_view";
import { Player } from "../replay/player";
import { spacetimeView } from "../replay/spacetime";
import { scenesOf, storyView } from "../replay/story";
import { Timeline } from "../replay/timeline";
import { press, transport } from "../replay/transport";
import { isOnEdges, Values } from "../replay/values";
import { Board, type Tab } from "./board";
import { finishOf, headline } from "./headline";
import { instancesView } from "./instances_view";
import { resultView } from "./result_view";
import { curvePlots, measurePlots, resultPlots, trafficPlots } from "./run_plots";
import { prefersStillness, TallyView } from "./tally_view";

/** A sample that no network produced, as a run that is over at once. */
function stillOf(sample: number[], { names, edges }: Graph, onEdges: boolean): Recording {
  const held = names.map((): number[] => []);
  sample.forEach((value, variable) => held[onEdges ? edges[variable][0] : variable].push(value));
  const texts = ["", ...held.map((values) => JSON.stringify(onEdges ? values : values[0]))];
  const steps = names.map((_, vertex): Recording["steps"][number] => [
    0,
    vertex,
    0,
    vertex + 1,
    0,
    1,
    [],
  ]);
  return {
    style: "events",
    still: true,
    rerun: false,
    cutAt: null,
    faults: [],
    texts,
    steps,
    packets: [],
  };
}

/** Empty if the run that is shown is the very one that the result is about. */
function whichRun({ failing, recording }: Part, { options, result }: Outcome): string {
  const count = Number(options.samples ?? result.samples ?? 1);
  const replayed = recording?.rerun ? ", replayed on the simulated engine" : "";
  const timing =
    result.engine === "actors" ? " Its times and packets differ from the result's." : "";
  if (count <= 1) return replayed && `The same run${replayed}.${timing}`;
  const runs = `${commas(count)} runs`;
  const shown =
    failing === undefined
      ? `The first of ${runs}`
      : `Run ${failing}, counting from 0, which failed`;
  // A wrong answer lets the runs go on, but no run follows one that breaks off.
  let made = `all ${runs}`;
  if (result.status === "out-of-time") made = "the runs that there was time for";
  else if (failing !== undefined && result.status !== "complete")
    made = `the first ${commas(failing + 1)} of ${runs}`;
  return `${shown}${replayed}. The line below is about ${made}.`;
}

/** What the lab can do with a run, and a report cannot. */
interface Powers {
  inject?: Inject;
  /** Those that the command line needs and that exist only in this page. */
  files?: Record<string, BlobPart>;
  /** The samples are shown as they mount up. */
  fills?: boolean;
}

/** The views of one command, which appear as its parts arrive. */
export class RunBoard extends Board {
  player?: Player;
  readonly parts: Part = {};
  private tally?: TallyView;
  private readonly samples = html("div", { class: "gallery" });

  constructor(
    private readonly asked?: Tab,
    private readonly powers: Powers = {},
  ) {
    super(asked);
  }

  get outcome(): Outcome | undefined {
    return this.parts.outcome;
  }

  /** A board with the start of a run that is not over. */
  preview({ command, options }: Request): RunBoard {
    const board = new RunBoard();
    const { graph, preview } = this.parts;
    const first = Object.fromEntries(
      Object.entries(options).map(([name, values]) => [name, [values].flat()[0]]),
    );
    const outcome = {
      command,
      options: first,
      line: "",
      scenario: "",
      status: 0,
      summary: "",
      result: {},
    };
    if (graph && preview) board.addReplay(graph, preview, outcome, "");
    return board;
  }

  /** A failure opens at its story, and any other run plays, unless the viewpoint says otherwise. */
  look({ time, selection = null, speed, plays }: Viewpoint): void {
    const { player } = this;
    if (!player) return;
    const isTold = player.story.length > 0 && time === undefined;
    if (isTold && !this.asked) this.choose("Space–time");
    player.select(
      selection?.every((vertex) => vertex < player.timeline.steps.length) ? selection : null,
    );
    player.setSpeed(speed);
    player.seek(time ?? (isTold ? Math.max(...player.story.map((scene) => scene.time)) : 0));
    if (plays ?? (time === undefined && !isTold && !prefersStillness())) player.play();
  }

  take(part: Part): void {
    Object.assign(this.parts, part);
    if (this.parts.graph) this.parts.graph.ports = this.parts.ports;
    if (part.tally) {
      this.tally?.add(part.tally);
      this.tally ??= new TallyView(part.tally, this.powers.fills ?? false);
      if (!this.samples.firstChild) this.samples.append(this.tally.element);
      this.add("Samples", this.samples);
    }
    if (part.outcome) this.conclude(part.outcome);
  }

  /** Acts on a key if a replay is in view and the key is not meant for a form. */
  onKey(event: KeyboardEvent): void {
    const { target } = event;
    if (!this.player || (this.current !== "Network" && this.current !== "Space–time")) return;
    if (event.ctrlKey || event.metaKey || (event.altKey && event.key.length > 1)) return;
    const takers = `dialog, [contenteditable], select, textarea, input:not([type=range])${event.key === " " ? ", button" : ""}`;
    if (target instanceof Element && target.closest(takers)) return;
    if (press(this.player, event)) event.preventDefault();
  }

  private conclude(outcome: Outcome): void {
    const { graph, undrawn, traffic, sample, measures, preview, log } = this.parts;
    const { error } = outcome.result;
    const recording =
      this.parts.recording ??
      preview ??
      (sample && graph && stillOf(sample, graph, isOnEdges(outcome)));
    const { replay, written } = this.parts;
    const shown = replay
      ? { ...replay, result: { ...replay.result, story: outcome.result.story } }
      : outcome;
    const which = whichRun(this.parts, shown);
    if (graph && recording) this.addReplay(graph, recording, shown, which);
    const { witness, example } = outcome.result;
    const instances = witness ?? (example && [example]);
    if (instances) this.add("Network", instancesView(instances, "orient" in outcome.options));
    if (traffic) this.add("Traffic", gallery(trafficPlots(traffic, shown.result, which)));
    this.samples.append(...curvePlots(outcome.result).map((plot) => new Figure(plot).element));
    const plots = [...(measures ? measurePlots(measures, which) : []), ...resultPlots(outcome)];
    plots.push(...(this.parts.plots ?? []));
    if (plots.length > 0) this.add("Plots", gallery(plots));
    this.add("Result", resultView(outcome, { ...this.powers.files, ...written }));
    if (log) this.add("Log", html("div", { class: "result" }, html("pre", { class: "log" }, log)));
    const line = headline(outcome, recording?.style === "events");
    // A run that went wrong says so in its line, and the Result tab has the details.
    const explained =
      line !== "" &&
      outcome.result.status !== "protocol-error" &&
      !(error && outcome.result.workload);
    this.say(error ? "bad" : "plain", explained ? line : html("span", { class: "lines" }, error));
    if (error && explained && outcome.command !== "verify") this.remark(error);
    if (undrawn) this.remark(undrawn);
  }

  private addReplay(graph: Graph, recording: Recording, outcome: Outcome, which: string): void {
    const finish = which ? undefined : finishOf(outcome.result);
    const timeline = new Timeline(graph, recording, finish);
    for (const { vertex, op } of outcome.result.contradiction ?? []) {
      const own = timeline.operations[graph.names.indexOf(vertex)];
      for (const operation of own) operation.contradicts ||= operation.number === op;
    }
    const player = (this.player = new Player(
      timeline,
      scenesOf(outcome.result.story ?? [], timeline),
    ));
    const values = new Values(timeline, outcome);
    const moves = !recording.still;
    // A fault strikes all runs, so an earlier one would fail and be shown instead.
    const canStrike = moves && !this.parts.failing && !this.parts.replay;
    const cut =
      recording.cutAt !== null &&
      `The run is too long to show whole, so the animation stops at ${moment(recording.cutAt)}.`;
    const notice = [which, cut].filter(Boolean).join(" ");
    const network = new NetworkView(player, layoutOf(graph, outcome.options.graph ?? ""), values);
    const panel = inspector(player, outcome.result, canStrike ? this.powers.inject : undefined);
    // On a phone the panel opens under the picture.
    network.element.addEventListener("click", () => panel.scrollIntoView({ block: "nearest" }));
    const picture = html(
      "div",
      { class: "picture" },
      network.element,
      moves && spacetimeView(player, values),
      legend(player, values),
    );
    const replay = html(
      "div",
      { class: "replay" },
      html(
        "div",
        { class: "scene" },
        picture,
        html("div", { class: "asides" }, player.story.length > 0 && storyView(player), panel),
      ),
      notice && html("p", { class: "notice" }, notice),
      moves && transport(player),
    );
    this.add("Network", replay);
    if (moves) this.add("Space–time", replay);
  }
}

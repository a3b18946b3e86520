import type { Fault, Options, Result } from "../base/data";
import { button, type Child, html, replace } from "../base/dom";
import { counted, listed, moment } from "../base/words";
import type { Player } from "./player";
import type { Packet, Step, Timeline } from "./timeline";

/** Adds a fault to the scenario and reruns it, to go on from `time`. */
export type Inject = (fault: Options, time: number) => void;

function arrived(packet: Packet, time: number): boolean {
  return packet.fate === "delivered" && !packet.corrupted && packet.arrival <= time;
}

/** The messages of a round that have come or, without rounds, the last on each link. */
function inbox(
  timeline: Timeline,
  vertex: number,
  round: number,
  time: number,
): [string, string][] {
  const messages = timeline.packetsTo[vertex].filter(
    (packet) => packet.label === "data" && arrived(packet, time),
  );
  const current = timeline.synchronized
    ? messages.filter((packet) => packet.round === round)
    : messages;
  const latest = new Map(
    current.sort((a, b) => a.arrival - b.arrival).map((packet) => [packet.from, packet]),
  );
  return [...latest.values()]
    .sort((a, b) => a.from - b.from)
    .map(({ from, payload }) => [`${timeline.graph.names[from]}:`, payload]);
}

function waitsFor(timeline: Timeline, vertex: number, step: Step, time: number): string {
  const { style } = timeline.recording;
  const names = (vertices: number[]) =>
    listed([...new Set(vertices)].map((other) => timeline.graph.names[other]));
  if (step.halted) return "nothing: it has halted";
  if (style === "events") return "any message or timer";
  if (style === "none") return "its own clock alone";
  const ofRound = timeline.packetsTo[vertex].filter(
    (packet) => packet.round === step.round && packet.label !== "ack",
  );
  const heard = (other: number, ...labels: string[]) =>
    ofRound.some(
      (packet) => packet.from === other && labels.includes(packet.label) && arrived(packet, time),
    );
  if (style === "alpha") {
    const left = (other: number) =>
      timeline.steps[other].some(({ halted, round }) => halted && round < step.round);
    const missing = timeline.neighbours[vertex].filter(
      (other) => !left(other) && !heard(other, "data", "empty"),
    );
    return `round ${step.round} from ${names(missing)}`;
  }
  const sent = timeline.packetsFrom[vertex].filter(
    (packet) => packet.round === step.round && packet.label === "data",
  );
  const unanswered = sent.map((packet) => packet.to).filter((other) => !heard(other, "received"));
  if (unanswered.length > 0) return `“received” from ${names(unanswered)}`;
  // Who owes a signal is told by who sends it in the end.
  for (const signal of ["safe", "cluster-safe", "neighbour-safe", "ready", "advance"]) {
    const owing = ofRound.filter(
      (packet) => packet.label === signal && !heard(packet.from, signal),
    );
    if (owing.length > 0) return `“${signal}” from ${names(owing.map((packet) => packet.from))}`;
  }
  return "a signal that is never sent";
}

function row(name: string, ...content: Child[]): Child[] {
  return [html("dt", {}, name), html("dd", { "data-field": name }, ...content)];
}

function list(lines: [string, string][]): Child[] {
  if (lines.length === 0) return ["empty"];
  return lines.map(([who, what]) =>
    html("div", { class: "item", title: what }, html("b", {}, who), ` ${what}`),
  );
}

/** What a vertex that is out waits for. */
function endOf({ kind, until, amnesia }: Fault): string {
  if (kind === "stop") return "nothing: it has stopped";
  if (until === null) return kind === "absent" ? "nothing: it is away" : "nothing: it has crashed";
  const event = kind === "absent" ? "its joining" : amnesia ? "a fresh start" : "its recovery";
  return `${event} at ${moment(until)}`;
}

function vertexRows(timeline: Timeline, vertex: number, time: number, result: Result): Child[] {
  const { names } = timeline.graph;
  const step = timeline.stepAt(vertex, time);
  const outage = timeline.faults.outage(vertex, time);
  if (timeline.recording.still) return row("value", step?.value);
  if (timeline.recording.realTime) {
    return [
      ...(step ? row(`operation ${step.round}`, html("div", {}, step.state)) : []),
      ...row("last heard", ...list(inbox(timeline, vertex, 0, time))),
    ];
  }
  if (!step) return row("waits for", outage ? endOf(outage) : "its start");
  // Once a blocked run is over, the engine's own account of it is at hand.
  const blocked =
    time >= timeline.end &&
    timeline.recording.cutAt === null &&
    result.waiting?.[result.blocked?.indexOf(names[vertex]) ?? -1];
  let wait = blocked
    ? blocked.slice(`vertex ${names[vertex]} `.length).replace(/^waits for /, "")
    : waitsFor(timeline, vertex, step, time);
  if (outage) wait = endOf(outage);
  const open = timeline.operations[vertex].filter(({ start, end }) => start <= time && time < end);
  const flaw = timeline.faults.flaw(vertex, time);
  const ball = counted(timeline.influence(vertex, time).size, "vertex", "vertices");
  const waiting = step.halted ? [] : inbox(timeline, vertex, step.round, time);
  // A step empties the inbox, and on steady links it is taken the moment that the inbox fills.
  const read =
    waiting.length === 0 && timeline.synchronized
      ? inbox(timeline, vertex, step.round - 1, time)
      : [];
  return [
    ...row(
      "value",
      html(
        "div",
        { class: "clamped", title: step.value },
        step.value === "null" ? "none yet" : step.value,
      ),
    ),
    ...row(timeline.recording.style === "events" ? "depth" : "round", String(step.round)),
    ...(step.state
      ? row("state", html("div", { class: "clamped", title: step.state }, step.state))
      : []),
    ...(flaw ? row("fault", flaw) : []),
    ...row("sees", html("mark", {}, ball)),
    ...row("waits for", wait.split("; it is at ")[0]),
    ...(step.waitingLine ? row("waits at", step.waitingLine) : []),
    ...(open.length > 0 ? row("under way", listed(open.map(({ call }) => call))) : []),
    ...(read.length > 0 ? row("just read", ...list(read)) : row("inbox", ...list(waiting))),
  ];
}

function linkRows(timeline: Timeline, [u, v]: [number, number], time: number): Child[] {
  const { names } = timeline.graph;
  const [forth, back] = [
    [u, v],
    [v, u],
  ].map(([from, to]) => {
    const cut = timeline.faults.cut(from, to, time);
    if (!cut) return "up";
    return cut.until === null ? "cut for good" : `cut until ${moment(cut.until)}`;
  });
  const state = forth === back ? forth : `to ${names[v]}: ${forth}; to ${names[u]}: ${back}`;
  const sent = [...timeline.packetsTo[u], ...timeline.packetsTo[v]].filter(
    (packet) => (packet.from === u || packet.from === v) && packet.sent <= time,
  );
  const underWay = sent
    .filter((packet) => packet.gone > time)
    .map((packet): [string, string] => [`to ${names[packet.to]}:`, packet.payload || packet.label]);
  return [
    ...row("link", timeline.faults.missing(u, v, time) ? "not there now" : state),
    ...row("sent", counted(sent.length, "packet")),
    ...row(
      "lost",
      String(sent.filter((packet) => packet.fate !== "delivered" && packet.gone <= time).length),
    ),
    ...row("under way", ...list(underWay)),
  ];
}

function faultButtons(player: Player, inject: Inject): HTMLButtonElement[] {
  const [first, second] = (player.selection ?? []).map(
    (vertex) => player.timeline.graph.names[vertex],
  ) as [string, string?];
  const fault: Options =
    second === undefined
      ? { kind: "crash", vertex: first }
      : { kind: "cut", from: first, to: second };
  const verb = second === undefined ? "Crash" : "Cut";
  const milliseconds = Number(((5 * player.timeline.typicalDelay) / 1e6).toPrecision(1));
  const strike = (length: Options) => () => {
    // Just after the present, so that whatever is on the screen has happened all the same.
    const microseconds = Math.floor(player.time / 1000) + 1;
    inject({ ...fault, at: `${microseconds}us`, ...length }, microseconds * 1000);
  };
  return [
    button(`${verb} for ${milliseconds} ms`, strike({ for: `${milliseconds}ms` }), {
      class: "danger",
    }),
    button(`${verb} for good`, strike({}), { class: "danger" }),
  ];
}

/** Tells of the selected vertex or link at the player's moment. */
export function inspector(player: Player, result: Result, inject?: Inject): HTMLElement {
  const [title, facts, actions] = [
    html("h3"),
    html("dl", { tabindex: 0 }),
    html("div", { class: "actions" }),
  ];
  const leave = () => {
    // The focus must not vanish with the panel.
    panel.closest<HTMLElement>(".board")?.focus();
    player.select(null);
  };
  const close = button("×", leave, { "aria-label": "Close", class: "close" });
  const panel = html(
    "aside",
    { class: "inspector" },
    html("div", { class: "heading" }, title, close),
    facts,
    actions,
  );
  const tooLate = html(
    "p",
    { class: "notice" },
    "The run is over. Go back to where a fault can still strike.",
  );
  let strikes: HTMLButtonElement[] = [];
  let shown: Player["selection"] = null;
  const update = () => {
    const { selection, timeline, time } = player;
    panel.hidden = !selection;
    if (!selection) return;
    replace(
      facts,
      ...(selection.length === 1
        ? vertexRows(timeline, selection[0], time, result)
        : linkRows(timeline, selection, time)),
    );
    // The buttons stay while the run plays, or a click would never find the one that it began on.
    if (selection !== shown) {
      shown = selection;
      const { names, labels } = timeline.graph;
      const titles = selection.map(
        (vertex) => names[vertex] + (labels[vertex] ? ` (${labels[vertex]})` : ""),
      );
      title.textContent = `${selection.length === 1 ? "Vertex" : "Link"} ${titles.join(" – ")}`;
      if (inject) replace(actions, tooLate, ...(strikes = faultButtons(player, inject)));
    }
    tooLate.hidden = time < timeline.end || timeline.recording.cutAt !== null;
    for (const strike of strikes) strike.disabled = !tooLate.hidden;
  };
  player.watch(update);
  update();
  return panel;
}

// The inspector's rows.
import type { Fault, Result } from "../base/data";
import { type Child, html } from "../base/dom";
import { counted, listed, moment } from "../base/words";
import type { Packet, Step, Timeline } from "./timeline";
import { Waits } from "./waits";

/** A longer text gets the panel's whole width. */
const SHORT = 16;

function row(name: string, ...content: Child[]): Child[] {
  return [html("dt", {}, name), html("dd", { "data-field": name }, ...content)];
}

/** A long value has a line for each of an object's keys, and breaks between a list's items. */
/** A long value has a line for each key or attribute, and breaks between a list's items. */
function whole(text: string): HTMLElement {
  if (text.length <= SHORT) return html("span", {}, text);
  const pieces: Child[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: sign, index } of text.matchAll(/"(?:\\.|[^"\\])*"|[[\]{}(),]/g)) {
    depth += Number("[{(".includes(sign)) - Number("]})".includes(sign));
    if (sign !== ",") continue;
    const isNamed =
      (depth === 1 && text.startsWith('{"')) || /^, [\w.]+ = /.test(text.slice(index));
    if (!isNamed && depth > (text.startsWith("[") ? 1 : 2)) continue;
    pieces.push(text.slice(start, index + 1), html(isNamed ? "br" : "wbr"));
    start = index + 1;
  }
  return html("span", { class: "long" }, ...pieces, text.slice(start));
}

function list(lines: [string, string][]): Child[] {
  if (lines.length === 0) return ["empty"];
  return lines.map(([who, what]) =>
    html("div", { class: "item" }, html("b", {}, who), " ", whole(what)),
  );
}

/** Of the chosen messages that have come, the last from each sender. */
function messagesTo(
  { packetsTo, graph }: Timeline,
  vertex: number,
  time: number,
  isChosen: (packet: Packet) => boolean,
): [string, string][] {
  const messages = packetsTo[vertex]
    .filter((it) => it.label === "data" && !it.lost && it.arrival <= time && isChosen(it))
    .sort((a, b) => a.arrival - b.arrival);
  return [...new Map(messages.map((packet) => [packet.from, packet])).values()]
    .sort((a, b) => a.from - b.from)
    .map(({ from, payload }) => [`${graph.names[from]}:`, payload]);
}

/** An event-style vertex has no inbox: each step is for one message, timer or incident. */
function causeRow({ graph }: Timeline, { cause }: Step): Child[] {
  if (!cause) return [];
  const { kind, words } = cause;
  const peer = graph.names[cause.peer];
  if (kind === "message" || kind === "receive")
    return row("just read", ...list([[`${peer}:`, words]]));
  const incidents: Partial<Record<string, string>> = {
    timer: `timer ${words}`,
    link_up: `a new link to ${peer}`,
    link_down: `losing its link to ${peer}`,
    corrupt: "being scrambled",
  };
  return row("woken by", incidents[kind] ?? `its ${kind}`);
}

function messageRows(timeline: Timeline, vertex: number, step: Step, time: number): Child[] {
  const { style } = timeline.recording;
  if (style === "events") return causeRow(timeline, step);
  if (style === "none")
    return row("inbox", ...list(messagesTo(timeline, vertex, time, () => true)));
  const ofRound = (round: number) => messagesTo(timeline, vertex, time, (it) => it.round === round);
  const { round } = new Waits(timeline, vertex, time);
  const waiting = step.halted ? [] : ofRound(round);
  // A step empties the inbox, and on steady links it is taken the moment that the inbox fills.
  const read =
    waiting.length === 0 && (step.halted || round === step.round) ? ofRound(step.round - 1) : [];
  return read.length > 0 ? row("just read", ...list(read)) : row("inbox", ...list(waiting));
}

/** What a vertex that is out waits for. */
function endOf({ kind, until, amnesia }: Fault): string {
  if (kind === "stop") return "nothing: it has stopped";
  if (until === null) return kind === "absent" ? "nothing: it is away" : "nothing: it has crashed";
  const event = kind === "absent" ? "its joining" : amnesia ? "a fresh start" : "its recovery";
  return `${event} at ${moment(until)}`;
}

function waitsFor(timeline: Timeline, vertex: number, time: number, result: Result): string {
  const { recording, graph, faults } = timeline;
  const [step, outage] = [timeline.stepAt(vertex, time), faults.outage(vertex, time)];
  if (outage) return endOf(outage);
  if (!step) return "its start";
  // Once a blocked run is over, the engine's own account of it is at hand.
  const name = graph.names[vertex];
  const isOver = time >= timeline.end && recording.cutAt === null;
  const account = isOver && result.waiting?.[result.blocked?.indexOf(name) ?? -1];
  if (account)
    return account
      .slice(`vertex ${name} `.length)
      .replace(/^waits for /, "")
      .split("; it is at ")[0];
  if (step.halted) return "nothing: it has halted";
  if (recording.style === "events") return "any message or timer";
  if (recording.style === "none") return "its own clock alone";
  return new Waits(timeline, vertex, time).inWords();
}

export function vertexRows(
  timeline: Timeline,
  vertex: number,
  time: number,
  result: Result,
): Child[] {
  const { recording, faults } = timeline;
  const step = timeline.stepAt(vertex, time);
  if (recording.still) return row("value", step?.value);
  if (recording.realTime) {
    const kills = faults.of(vertex).filter(({ amnesia, from }) => amnesia && from <= time);
    const isRemembered = ({ arrival }: Packet) => kills.every(({ from }) => from < arrival);
    return [
      ...(step ? row(`operation ${step.round}`, whole(step.state)) : []),
      ...row("last heard", ...list(messagesTo(timeline, vertex, time, isRemembered))),
    ];
  }
  const wait = row("waits for", waitsFor(timeline, vertex, time, result));
  if (!step) return wait;
  const open = timeline.operations[vertex].filter(({ start, end }) => start <= time && time < end);
  const flaw = faults.flaw(vertex, time);
  const ball = counted(timeline.influence(vertex, time).size, "vertex", "vertices");
  return [
    ...row("value", whole(step.value === "null" ? "none yet" : step.value)),
    ...row(recording.style === "events" ? "depth" : "round", String(step.round)),
    ...(flaw ? row("fault", flaw) : []),
    ...row("sees", html("mark", {}, ball)),
    ...wait,
    ...(step.waitingLine ? row("waits at", whole(step.waitingLine)) : []),
    ...(open.length > 0 ? row("under way", listed(open.map(({ call }) => call))) : []),
    // A vertex that is out reads nothing.
    ...(faults.outage(vertex, time) ? [] : messageRows(timeline, vertex, step, time)),
    ...(step.state ? row("state", whole(step.state)) : []),
  ];
}

export function linkRows(timeline: Timeline, [u, v]: [number, number], time: number): Child[] {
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
    ...row("lost", String(sent.filter(({ lost, gone }) => lost && gone <= time).length)),
    ...row("under way", ...list(underWay)),
  ];
}

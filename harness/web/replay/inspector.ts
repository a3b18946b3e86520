import type { Options, Result } from "../base/data";
import { button, html, replace } from "../base/dom";
import { linkRows, vertexRows } from "./facts";
import type { Player } from "./player";

/** Adds a fault to the scenario and reruns it, to go on from `time`. */
export type Inject = (fault: Options, time: number) => void;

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

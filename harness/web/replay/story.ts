import type { StoryLine } from "../base/data";
import { button, html } from "../base/dom";
import { moment } from "../base/words";
import type { Player } from "./player";
import type { Timeline } from "./timeline";

/** A line of a failure's story, with its place in the replay. */
export interface Scene {
  line: StoryLine;
  vertex: number;
  time: number;
  /** Where and when the messages that led to it set off. */
  causes: Origin[];
}

export interface Origin {
  vertex: number;
  time: number;
}

/** A lie comes from no step, so the story gives no cause for it. */
function liesTo(vertex: number, time: number, line: StoryLine, timeline: Timeline): Origin[] {
  const senders = /gets ((?:(?!gets ).)*) \(forged\)/.exec(line.text)?.[1];
  if (!senders) return [];
  return timeline.packetsTo[vertex]
    .filter(({ label, round, arrival, from }) => {
      const isRead = line.round === undefined ? arrival === time : round === line.round - 1;
      const sender = `from ${timeline.graph.names[from]} `;
      return label === "data" && isRead && `${senders} `.replaceAll(", ", " ").includes(sender);
    })
    .map(({ from, sent }) => ({ vertex: from, time: sent }));
}

export function scenesOf(story: StoryLine[], timeline: Timeline): Scene[] {
  const scenes: Scene[] = [];
  for (const line of story) {
    const vertex = timeline.graph.names.indexOf(line.vertex);
    const time = line.time_ns ?? timeline.timeOfRound(line.round ?? 0, [vertex]);
    const causes = [
      ...line.causes.map((index) => scenes[index]),
      ...liesTo(vertex, time, line, timeline),
    ];
    scenes.push({ line, vertex, time: Math.min(time, timeline.end), causes });
  }
  return scenes;
}

/** The story as a list. A line that is pressed takes the replay to its moment. */
export function storyView(player: Player): HTMLElement {
  const lines = player.story.map(({ line, time }) => {
    const when = line.round === undefined ? moment(time) : `round ${line.round}`;
    const text = html("span", {}, html("b", {}, `${when}:`), ` ${line.text}`);
    return button(text, () => player.seek(time), { "data-kind": line.kind });
  });
  const update = () =>
    lines.forEach((line, index) =>
      line.classList.toggle("ahead", player.story[index].time > player.time),
    );
  player.watch(update);
  update();
  return html(
    "aside",
    { class: "story" },
    html("h3", {}, "What led to the failure"),
    html("ol", {}, ...lines.map((line) => html("li", {}, line))),
  );
}

import type { Mark } from "../base/data";
import { html } from "../base/dom";
import { BINARY, INK, SKY } from "../base/palette";
import {
  CHAIN,
  disc,
  drawAbsences,
  drawBadge,
  drawCrashes,
  drawOneWayCut,
  drawPackets,
  drawRings,
  drawStops,
  drawTraitors,
  kindOf,
  type LinkKind,
  linkStyle,
  paint,
} from "./glyphs";
import type { Spot } from "./layout";
import { MOST_NAMED } from "./lettering";
import type { Player } from "./player";
import type { Values } from "./values";

const MIDDLE: Spot = [24, 24];

function entry(text: string, draw: (pen: CanvasRenderingContext2D) => void): HTMLElement {
  const canvas = html("canvas", { width: 48, height: 48 });
  const pen = canvas.getContext("2d");
  if (pen) draw(pen);
  return html("li", {}, canvas, text);
}

function wordEntry(word: string, text: string): HTMLElement {
  return html("li", {}, html("b", {}, word), text);
}

function linkEntry(text: string, kind: LinkKind): HTMLElement {
  return entry(text, (pen) =>
    paint(pen, linkStyle(kind, 4.5), () => {
      pen.moveTo(0, 24);
      pen.lineTo(48, 24);
    }),
  );
}

/** Explains the signs that occur in this run, and no others. */
export function legend({ timeline, story }: Player, values: Values): HTMLElement {
  const { steps, packets, graph, recording, faults } = timeline;
  const marks = new Set<Mark>(recording.steps.flatMap((step) => step[6].map(([mark]) => mark)));
  const kinds = new Set(packets.map(kindOf));
  if (packets.some((packet) => packet.lost)) kinds.add("lost");
  const clashes = graph.edges.some(([u, v]) =>
    steps[u].some((step, index) =>
      values.clash(step.value, (steps[v][index] ?? steps[v].at(-1))?.value ?? "null"),
    ),
  );
  const isAnnotated = steps.length <= MOST_NAMED && timeline.end > 0;
  const names = { message: "message", control: "control", lost: "lost", resent: "sent again" };
  return html(
    "ul",
    { class: "legend" },
    ...(values.binary ? BINARY : []).map(({ fill }, value) =>
      entry(String(value), (pen) =>
        paint(pen, { fill, stroke: INK, width: 3 }, () => disc(pen, MIDDLE, 17)),
      ),
    ),
    ...(["message", "control", "lost", "resent"] as const).map(
      (kind) =>
        kinds.has(kind) && entry(names[kind], (pen) => drawPackets(pen, kind, [MIDDLE], 12)),
    ),
    (marks.has("winner") || marks.has("accepted")) &&
      entry(marks.has("winner") ? "winner" : "just accepted", (pen) =>
        drawRings(pen, [MIDDLE], 16),
      ),
    values.matches && linkEntry(values.isTree ? "in the tree" : "matched", "matched"),
    marks.has("proposal") &&
      !values.onEdges &&
      entry("proposal", (pen) => drawBadge(pen, MIDDLE, 15, SKY)),
    marks.has("failed-check") && !values.relayed && linkEntry("check fails", "failed"),
    clashes && linkEntry("conflict", "clash"),
    faults.has("cut") && linkEntry("cut", "cut"),
    faults.hasOneWayCut() &&
      entry("cut this way", (pen) => drawOneWayCut(pen, [0, 24], [48, 0], 14)),
    timeline.usesMissingLinks && linkEntry("link not there now", "missing"),
    faults.has("crash") && entry("crashed", (pen) => drawCrashes(pen, [MIDDLE], 19)),
    faults.has("stop") && entry("stopped", (pen) => drawStops(pen, [MIDDLE], 19)),
    faults.has("byzantine") && entry("traitor", (pen) => drawTraitors(pen, [[24, 28]], 16)),
    faults.has("absent") && entry("away", (pen) => drawAbsences(pen, [MIDDLE], 19)),
    timeline.hasAddressed && linkEntry("sent by address", "addressed"),
    story.length > 0 &&
      entry("led to the failure", (pen) =>
        paint(pen, { fill: CHAIN }, () => disc(pen, MIDDLE, 22)),
      ),
    isAnnotated && recording.style !== "events" && wordEntry("rN", "in round N"),
    isAnnotated && steps.some((own) => own.at(-1)?.halted) && wordEntry("✓", "finished"),
  );
}

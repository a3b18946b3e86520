// The strokes of the space–time diagram, and the key to them.
import { svg, textWidth } from "../base/dom";
import { BLUE, INK, MUTED, ORANGE, OUTCOMES, VERMILION, WIRE } from "../base/palette";
import { CHAIN, kindOf } from "./glyphs";
import type { Timeline } from "./timeline";

/** A name, a colour, and a width in fourteenths of the text's size. */
const STROKES = {
  message: ["message", INK, 1],
  control: ["control", MUTED, 1],
  resent: ["sent again", ORANGE, 2.4],
  lost: ["lost", VERMILION, 2.6],
  partition: ["cut off", "#fbe3d0", 12],
  cut: ["link cut", VERMILION, 2],
  crash: ["crashed", INK, 7],
  stop: ["stopped", MUTED, 7],
  absent: ["away", WIRE, 7],
  byzantine: ["traitor", VERMILION, 4],
  operation: ["operation", BLUE, 4],
  contradiction: ["no order fits these", VERMILION, 6],
  '"ok"': ["succeeded", OUTCOMES.ok?.fill, 10],
  '"fail"': ["failed", OUTCOMES.fail?.fill, 10],
  '"?"': ["unknown", OUTCOMES["?"]?.fill, 10],
  chain: ["led to the failure", CHAIN, 7],
} as const;
type Stroke = keyof typeof STROKES;

export function strokeOf(kind: Stroke, size: number): Record<string, string | number | undefined> {
  const [, stroke, thickness] = STROKES[kind];
  const width = (thickness * size) / 14;
  const dashes = kind === "control" || kind === "cut" ? `${width * 2} ${width * 3}` : undefined;
  return { stroke, "stroke-width": width, "stroke-dasharray": dashes };
}

/** Explains the strokes that occur in this run. It goes at the top of the diagram. */
export function keyOf(
  timeline: Timeline,
  hasStory: boolean,
  width: number,
  size: number,
): { shapes: SVGElement[]; height: number } {
  const present = new Set<string>([
    ...timeline.packets.map(kindOf),
    ...timeline.faults.all.map(({ kind, side }) => (side ? "partition" : kind)),
    ...(timeline.recording.realTime ? timeline.steps.flat().map(({ value }) => value) : []),
  ]);
  if (timeline.packets.some(({ lost }) => lost)) present.add("lost");
  for (const { contradicts } of timeline.operations.flat())
    present.add(contradicts ? "contradiction" : "operation");
  if (hasStory) present.add("chain");
  const shapes: SVGElement[] = [];
  let [x, y] = [size / 2, size * 0.7];
  for (const kind of (Object.keys(STROKES) as Stroke[]).filter((name) => present.has(name))) {
    const [name] = STROKES[kind];
    const needed = textWidth(name, size * 0.85) + size * 2.4;
    if (x + needed > width + size / 2) [x, y] = [size / 2, y + size * 1.2];
    const arm = size * 0.28;
    const d =
      kind === "lost"
        ? `M${x + size / 2} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`
        : `M${x} ${y}h${size * 1.2}`;
    shapes.push(
      svg("path", { d, ...strokeOf(kind, size) }),
      svg("text", { class: "key", x: x + size * 1.5, y: y + size * 0.3, fill: INK }, name),
    );
    x += needed;
  }
  return { shapes, height: y + size * 0.8 };
}

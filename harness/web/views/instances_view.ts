import type { Instance } from "../base/data";
import { type Child, html, svg } from "../base/dom";
import { INK, MUTED, PAPER, type Swatch, VALUES, WIRE } from "../base/palette";
import { commas } from "../base/words";
import { layoutOf, type Spot } from "../replay/layout";

const MOST_INSTANCES = 200;
const MOST_VERTICES = 100;
const RADIUS = 15;

function label([x, y]: Spot, text: string, size: number, fill: string): SVGElement {
  const place = { x, y, "text-anchor": "middle", "dominant-baseline": "central" };
  return svg("text", { ...place, "font-size": size, fill }, text);
}

/** So far from `from` on the way to `to`, and so far to the left of that way. */
function along([x, y]: Spot, to: Spot, ahead: number, aside = 0): Spot {
  const length = Math.hypot(to[0] - x, to[1] - y) || 1;
  const [dx, dy] = [(to[0] - x) / length, (to[1] - y) / length];
  return [x + ahead * dx + aside * dy, y + ahead * dy - aside * dx];
}

/** Scaled so that most edges have room for the ports at their ends. */
function spotsOf({ graph, names, ports }: Instance): Spot[] {
  const edges = ports.flatMap((ends, v) =>
    ends.filter((u) => u > v).map((u): [number, number] => [v, u]),
  );
  const { spots } = layoutOf({ names, labels: [], edges, attributes: {} }, graph);
  const lengths = edges
    .map(([v, u]) => Math.hypot(spots[v][0] - spots[u][0], spots[v][1] - spots[u][1]))
    .sort((a, b) => a - b);
  const scale = (5 * RADIUS) / (lengths[lengths.length >> 2] || 1);
  return spots.map(([x, y]) => [x * scale, y * scale]);
}

function drawing(
  instance: Instance,
  isOriented: boolean,
  swatchOf: (vertex: number) => Swatch,
): SVGElement {
  const spots = spotsOf(instance);
  const links: Child[] = instance.ports.flatMap((ends, v) =>
    ends.flatMap((u, port) => {
      const [from, to] = [spots[v], spots[u]];
      const head = [along(to, from, RADIUS), ...[4, -4].map((it) => along(to, from, 25, it))];
      return [
        v < u && svg("path", { d: `M${from.join()}L${to.join()}`, stroke: WIRE }),
        isOriented
          ? port === 0 && svg("polygon", { points: head.join(" "), fill: MUTED })
          : label(along(from, to, RADIUS + 8, 6), String(port), 9, MUTED),
      ];
    }),
  );
  const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
  const [left, top] = [xs, ys].map((all) => Math.min(...all) - 36);
  const [width, height] = [Math.max(...xs) + 36 - left, Math.max(...ys) + 36 - top];
  const middle: Spot = [left + width / 2, top + height / 2];
  const vertices = spots.flatMap((spot, v) => {
    const { fill, text } = swatchOf(v);
    const beside = height < 80 ? along(spot, [spot[0], top], 25) : along(spot, middle, -25);
    return [
      svg("circle", { cx: spot[0], cy: spot[1], r: RADIUS, fill, stroke: INK }),
      label(spot, String(instance.outputs?.[v] ?? instance.views[v]), 13, text),
      instance.ids && label(beside, String(instance.ids[v]), 13, INK),
    ];
  });
  const viewBox = [left, top, width, height].join(" ");
  return svg("svg", { viewBox }, svg("title", {}, instance.options), ...links, ...vertices);
}

/** A witness, with equal views in equal colours; or an example, with its outputs. */
export function instancesView(all: Instance[], isOriented: boolean): HTMLElement {
  const shown = all.filter(({ names }) => names.length <= MOST_VERTICES).slice(0, MOST_INSTANCES);
  const swatches = new Map<string, Swatch>();
  for (const view of shown.flatMap(({ views }) => views)) {
    const hue = (swatches.size * 137.508) % 360;
    const further = { fill: `hsl(${hue.toFixed(1)}, 65%, 35%)`, text: PAPER };
    if (!swatches.has(view)) swatches.set(view, VALUES.at(swatches.size) ?? further);
  }
  const swatchOf = ({ outputs, views }: Instance, v: number) =>
    (outputs ? VALUES.at(outputs[v] % VALUES.length) : swatches.get(views[v])) ?? VALUES[0];
  const caption = [
    all[0].outputs
      ? "The outputs of the algorithm that was found, on one instance."
      : "Vertices with the same letter and colour see the same, so they must give the same output.",
    all[0].ids && "The identifiers stand beside the vertices.",
    !isOriented && "Small numbers are ports.",
    shown.length < all.length &&
      `${commas(shown.length)} of ${commas(all.length)} are drawn; --json has all.`,
  ];
  const columns = Math.min(6, Math.ceil(Math.sqrt(shown.length)));
  const grid = html(
    "div",
    { class: "instances" },
    ...shown.map((it) => drawing(it, isOriented, (v) => swatchOf(it, v))),
  );
  grid.style.setProperty("--columns", String(columns));
  return html(
    "div",
    { class: "witness" },
    html("p", { class: "notice" }, caption.filter(Boolean).join(" ")),
    grid,
  );
}

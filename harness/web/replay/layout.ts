import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Graph } from "../base/data";
import { distancesFrom, neighboursIn } from "./timeline";

export type Spot = [number, number];

export interface Layout {
  spots: Spot[];
  /** How much more one axis may be stretched than the other, to fill the screen. */
  stretch: number;
  /** On a torus, the width and height after which it repeats. */
  period?: Spot;
  /** The spots are whole numbers, and each link joins two that are side by side. */
  isSquares?: boolean;
}

function onCircle(share: number, radius = 1): Spot {
  return [radius * Math.sin(2 * Math.PI * share), -radius * Math.cos(2 * Math.PI * share)];
}

function snake(count: number): (vertex: number) => Spot {
  const columns = count <= 10 ? count : Math.ceil(Math.sqrt(count * 2));
  return (vertex) => {
    const row = Math.floor(vertex / columns);
    return [row % 2 === 0 ? vertex % columns : columns - 1 - (vertex % columns), row];
  };
}

/** Leaves side by side, and each parent over the middle of its children. Many leaves go round a circle. */
function treeLayout(neighbours: number[][]): Layout {
  const spots: Spot[] = [];
  let leaves = 0;
  const place = (vertex: number, depth: number): number => {
    const below = neighbours[vertex]
      .filter((other) => other > vertex)
      .map((child) => place(child, depth + 1));
    spots[vertex] = [below.length > 0 ? (below[0] + below[below.length - 1]) / 2 : leaves++, depth];
    return spots[vertex][0];
  };
  place(0, 0);
  if (leaves <= 8) return { spots, stretch: Infinity };
  return { spots: spots.map(([x, depth]) => onCircle(x / leaves, depth)), stretch: 1.45 };
}

/** Gadgets as spokes of a wheel: left sides outside, right sides inside, trees beyond either. */
function gadgetSpots(gadgets: (number | null)[], sides: (number | null)[]): Spot[] {
  const groups = new Map<string, number[]>();
  gadgets.forEach((gadget, vertex) => {
    const key = `${gadget} ${sides[vertex]}`;
    groups.set(key, [...(groups.get(key) ?? []), vertex]);
  });
  const order = [...new Set(gadgets)];
  const spots: Spot[] = [];
  for (const members of groups.values()) {
    const side = sides[members[0]] ?? 0;
    const copy = order.indexOf(gadgets[members[0]]);
    const columns =
      order.length === 1 ? members.length : Math.max(1, Math.round(Math.sqrt(members.length / 2)));
    const rows = Math.ceil(members.length / columns);
    members.forEach((vertex, index) => {
      const across = ((index % columns) + 0.5) / columns - 0.5;
      const along = (Math.floor(index / columns) + 0.5) / rows;
      const radius = side === 0 ? 0.96 + 0.08 * along : 1 + side * (0.04 + 0.27 * along);
      spots[vertex] =
        order.length === 1
          ? [across * 2, -side / 2]
          : onCircle((copy + (across * 0.62) / radius) / order.length, radius);
    });
  }
  return spots;
}

/** Puts each vertex that has no place beside those of its neighbours, or else below the map. */
function completed(places: (Spot | undefined)[], neighbours: number[][]): Spot[] {
  const known = places.filter((place) => place !== undefined);
  const [xs, ys] = [0, 1].map((axis) => known.map((place) => place[axis]));
  const step = Math.max(Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys)) / 16;
  // Of several in one place, all but the first are put beside it.
  const uses = new Map<string, number>();
  const spots = places.map((place): Spot | undefined => {
    if (!place) return undefined;
    const earlier = uses.get(String(place)) ?? 0;
    uses.set(String(place), earlier + 1);
    const [dx, dy] = onCircle(earlier * 0.618, earlier > 0 ? step / 2 : 0);
    return [place[0] + dx, place[1] + dy];
  });
  const queue = places.flatMap((place, vertex) => (place ? [vertex] : []));
  for (const placed of queue) {
    for (const vertex of neighbours[placed]) {
      if (spots[vertex]) continue;
      const around = neighbours[vertex]
        .map((other) => spots[other])
        .filter((spot) => spot !== undefined);
      const mean = (axis: number) =>
        around.reduce((sum, spot) => sum + spot[axis], 0) / around.length;
      const [dx, dy] = onCircle(vertex * 0.618, step);
      spots[vertex] = [mean(0) + dx, mean(1) + dy];
      queue.push(vertex);
    }
  }
  let strays = 0;
  return spots.map((spot) => spot ?? [Math.min(...xs) + step * strays++, Math.max(...ys) + step]);
}

function fromAttributes(graph: Graph): Layout | undefined {
  const { gadget, side, longitude, lon, long, lng, latitude, lat, x, y } = graph.attributes;
  if (gadget && side) return { spots: gadgetSpots(gadget, side), stretch: 1.5 };
  const north = latitude ?? lat ?? graph.attributes["pos.y"];
  const east = north ? (longitude ?? lon ?? long ?? lng ?? graph.attributes["pos.x"] ?? x) : x;
  const places = graph.names.map((_, vertex): Spot | undefined => {
    const [right, upright] = [east?.[vertex], (north ?? y)?.[vertex]];
    if (typeof right !== "number" || typeof upright !== "number") return undefined;
    return [right, north ? -upright : upright];
  });
  // Some files put every vertex at the origin.
  const distinct = new Set(places.filter(Boolean).map(String)).size;
  if (distinct * 2 <= places.length) return undefined;
  const spots = completed(places, neighboursIn(graph));
  // Away from the equator, a degree of longitude is shorter than one of latitude.
  const middle = spots.reduce((sum, [, y]) => sum + y, 0) / spots.length;
  const narrowing = (latitude ?? lat) ? Math.max(0.2, Math.cos((middle * Math.PI) / 180)) : 1;
  return { spots: spots.map(([x, y]) => [x * narrowing, y]), stretch: north ? 1 : 1.3 };
}

function fromGenerator(graph: Graph, source: string): Layout | undefined {
  const count = graph.names.length;
  const each = (spot: (vertex: number) => Spot, stretch: number) => ({
    spots: graph.names.map((_, v) => spot(v)),
    stretch,
  });
  const [name, argument = ""] = source
    .toLowerCase()
    .split(":")
    .map((part) => part.trim());
  const [rows, columns] = argument.split("x").map(Number);
  if ((name === "grid" || name === "torus") && rows * columns === count) {
    const grid = each((v) => [v % columns, Math.floor(v / columns)], 1.5);
    return name === "grid" ? { ...grid, isSquares: true } : { ...grid, period: [columns, rows] };
  }
  const { x, y } = graph.attributes;
  if (name === "aztec" && x && y)
    return { ...each((v) => [x[v] ?? 0, y[v] ?? 0], 1), isSquares: true };
  if (name === "path" || (name === "tree" && /arity\s*=\s*1\b/.test(argument)))
    return each(snake(count), 1.6);
  if (name === "cycle" || name === "complete") return each((v) => onCircle(v / count), 1.45);
  if (name === "star")
    return each((v) => onCircle(v / Math.max(1, count - 1), Math.min(v, 1)), 1.45);
  if (name === "petersen") return each((v) => onCircle(v / 5, v < 5 ? 1 : 0.5), 1.2);
  if (name === "tree") return treeLayout(neighboursIn(graph));
  return undefined;
}

/** Springs, started from the distances to four far-apart vertices so that meshes do not fold. */
function bySprings(graph: Graph): Layout {
  const neighbours = neighboursIn(graph);
  const hub = neighbours.reduce(
    (best, list, v) => (list.length > neighbours[best].length ? v : best),
    0,
  );
  const seen = [distancesFrom(neighbours, hub)];
  const reached = [...seen[0].keys()];
  for (let pivot = 0; pivot < 4; pivot++) {
    const from = pivot === 0 ? seen : seen.slice(1);
    const remoteness = (v: number) => Math.min(...from.map((distances) => distances.get(v) ?? 0));
    seen.push(
      distancesFrom(
        neighbours,
        reached.reduce((best, v) => (remoteness(v) > remoteness(best) ? v : best)),
      ),
    );
  }
  const between = (v: number, first: number) =>
    15 * ((seen[first].get(v) ?? 0) - (seen[first + 1].get(v) ?? 0));
  const nodes = graph.names.map((_, v) => {
    const [x, y] = onCircle(
      v * 0.618,
      seen[0].has(v) ? 5 + v / graph.names.length : 20 * Math.sqrt(v + 1),
    );
    return { x: x + between(v, 1), y: y + between(v, 3) };
  });
  const ticks = nodes.length > 500 ? 60 : 300;
  const simulation = forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / ticks))
    .force(
      "springs",
      forceLink(graph.edges.map(([source, target]) => ({ source, target }))).distance(36),
    )
    .force(
      "charge",
      forceManyBody()
        .strength(-110)
        .theta(nodes.length > 500 ? 1.3 : 0.9),
    )
    .force("room", forceCollide(20))
    .force("x", forceX().strength(0.03))
    .force("y", forceY().strength(0.06));
  for (let tick = 0; tick < ticks; tick++) simulation.tick();
  return { spots: nodes.map(({ x, y }) => [x, y]), stretch: 1.5 };
}

let latest: { key: string; layout: Layout } | undefined;

/** `source` is the value of --graph. The same graph keeps its layout from one run to the next. */
export function layoutOf(graph: Graph, source: string): Layout {
  const key = JSON.stringify([source, graph]);
  if (latest?.key !== key)
    latest = {
      key,
      layout: fromGenerator(graph, source) ?? fromAttributes(graph) ?? bySprings(graph),
    };
  return latest.layout;
}

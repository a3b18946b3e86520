import type { Layout, Spot } from "./layout";

/** A layout fitted to a canvas, in pixels. */
export class Geometry {
  readonly spots: Spot[];
  /** Of a vertex. */
  readonly radius: number;
  private readonly period: Spot;
  /** If the vertices are the squares of a board: their places on it, and the size of one. */
  readonly squares?: { places: Spot[]; size: Spot };

  constructor(layout: Layout, width: number, height: number, textSize: number) {
    const [xs, ys] = [0, 1].map((axis) => layout.spots.map((spot) => spot[axis]));
    const centre = [xs, ys].map((values) => (Math.min(...values) + Math.max(...values)) / 2);
    const span =
      layout.period ?? [xs, ys].map((values) => Math.max(...values) - Math.min(...values) || 1e-9);
    const margins = layout.period
      ? [0.3, 0.3]
      : layout.spots.length > 150
        ? [0.8, 0.8]
        : [width < 30 * textSize ? 2 : 3, 2.5];
    const fit = [width, height].map(
      (length, axis) => Math.max(1, length - 2 * textSize * margins[axis]) / span[axis],
    );
    const scale = fit.map((own) => Math.min(own, Math.min(...fit) * layout.stretch));
    this.spots = layout.spots.map(([x, y]) => [
      width / 2 + (x - centre[0]) * scale[0],
      height / 2 + (y - centre[1]) * scale[1],
    ]);
    if (layout.isSquares) this.squares = { places: layout.spots, size: [scale[0], scale[1]] };
    // A side of two has no edge that wraps around.
    const repeat = (axis: number) =>
      layout.period && span[axis] > 2 ? span[axis] * scale[axis] : Infinity;
    this.period = [repeat(0), repeat(1)];

    const gaps = Float64Array.from(
      this.spots,
      (spot, vertex) => this.nearest(spot, vertex)[1],
    ).sort();
    const gap = gaps[Math.floor(gaps.length * 0.1)];
    // In a small graph, one close pair must not make every value unreadable.
    this.radius = Math.max(
      gaps.length <= 64 ? textSize * 0.5 : 2.5,
      Math.min(textSize * 1.2, Math.max(gap * 0.25, Math.min(gap * 0.42, textSize * 0.6))),
    );
  }

  /** The closest vertex, and how far it is. */
  nearest([x, y]: Spot, except = -1): [number, number] {
    let [best, least] = [0, Infinity];
    for (let vertex = 0; vertex < this.spots.length; vertex++) {
      const square = (this.spots[vertex][0] - x) ** 2 + (this.spots[vertex][1] - y) ** 2;
      if (square < least && vertex !== except) [best, least] = [vertex, square];
    }
    return [best, Math.sqrt(least)];
  }

  /** The way from u to v. On a torus it may leave by one side, and come back in by the other. */
  way(u: number, v: number): Spot {
    const short = (axis: number) => {
      const direct = this.spots[v][axis] - this.spots[u][axis];
      return Math.abs(direct) > this.period[axis] / 2
        ? direct - Math.sign(direct) * this.period[axis]
        : direct;
    };
    return [short(0), short(1)];
  }

  /** The point so far along the link from one rim to the other, and `aside` pixels to its right. */
  along(u: number, v: number, share: number, aside = 0): Spot {
    const [dx, dy] = this.way(u, v);
    const length = Math.sqrt(dx * dx + dy * dy) || 1;
    const rim = Math.min(this.radius / length, 0.4);
    const part = rim + share * (1 - 2 * rim);
    const [x, y] = this.spots[share <= 0.5 ? u : v];
    const offset = share <= 0.5 ? part : part - 1;
    return [x + dx * offset - (dy / length) * aside, y + dy * offset + (dx / length) * aside];
  }

  /** Three directions, as unit vectors, in which labels keep clear of the links and of each other. */
  clearings(vertex: number, neighbours: number[]): Spot[] {
    const taken = neighbours
      .map((other) => this.way(vertex, other))
      .map(([dx, dy]) => Math.atan2(dy, dx));
    // Top left, bottom right and top right, where there is a choice.
    return [-0.75, 0.25, -0.25].map((preferred) => {
      const room = (angle: number) =>
        Math.min(0.78, ...taken.map((other) => Math.acos(Math.cos(angle - other))));
      const turns = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8];
      const angles = turns.map((turn) => (preferred + turn / 8) * Math.PI);
      const best = angles.reduce((a, b) => (room(b) > room(a) + 0.01 ? b : a));
      taken.push(best - 0.35, best, best + 0.35);
      return [Math.cos(best), Math.sin(best)];
    });
  }

  /** Adds the link to a path, as a half from either end. */
  trace(path: CanvasPath, u: number, v: number): void {
    const [dx, dy] = this.way(u, v);
    path.moveTo(...this.spots[u]);
    path.lineTo(this.spots[u][0] + dx / 2, this.spots[u][1] + dy / 2);
    path.moveTo(...this.spots[v]);
    path.lineTo(this.spots[v][0] - dx / 2, this.spots[v][1] - dy / 2);
  }

  distanceToLink([x, y]: Spot, u: number, v: number): number {
    const toHalf = (from: number, to: number) => {
      const [dx, dy] = this.way(from, to);
      const [px, py] = [x - this.spots[from][0], y - this.spots[from][1]];
      const share = Math.max(0, Math.min(0.5, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
      return Math.hypot(px - share * dx, py - share * dy);
    };
    return Math.min(toHalf(u, v), toHalf(v, u));
  }
}

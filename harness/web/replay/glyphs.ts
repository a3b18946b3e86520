// The small signs of the network view. The legend draws the same ones.
import { BLUE, FAINT, GREEN, INK, MUTED, ORANGE, PAPER, VERMILION } from "../base/palette";
import type { Spot } from "./layout";
import type { Packet } from "./timeline";

type Pen = CanvasRenderingContext2D;

export const HALO = "#ffe9a8";
/** Behind the steps and messages of a story. */
export const CHAIN = "#f3b8dc";

export function disc(pen: CanvasPath, [x, y]: Spot, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export function cross(pen: CanvasPath, [x, y]: Spot, size: number): void {
  pen.moveTo(x - size, y - size);
  pen.lineTo(x + size, y + size);
  pen.moveTo(x + size, y - size);
  pen.lineTo(x - size, y + size);
}

function polygon(pen: CanvasPath, [x, y]: Spot, size: number, corners: Spot[]): void {
  pen.moveTo(x + corners[0][0] * size, y + corners[0][1] * size);
  for (const [dx, dy] of [...corners.slice(1), corners[0]])
    pen.lineTo(x + dx * size, y + dy * size);
}

/** Paints whatever `shape` adds to a fresh path. */
export function paint(
  pen: Pen,
  style: { fill?: string; stroke?: string; width?: number; dash?: number[] },
  shape: () => void,
): void {
  pen.beginPath();
  shape();
  if (style.fill) {
    pen.fillStyle = style.fill;
    pen.fill();
  }
  if (style.stroke) {
    pen.strokeStyle = style.stroke;
    pen.lineWidth = style.width ?? 1;
    pen.setLineDash(style.dash ?? []);
    pen.stroke();
  }
}

export type PacketKind = "message" | "control" | "resent" | "lost";

export function kindOf(packet: Packet): PacketKind {
  return packet.resent ? "resent" : packet.label === "data" ? "message" : "control";
}

export function drawPackets(pen: Pen, kind: PacketKind, spots: Spot[], size: number): void {
  if (size < 2.5) {
    // Thousands of specks: rectangles are far quicker to fill, and look no different.
    pen.fillStyle = { message: INK, control: MUTED, resent: ORANGE, lost: VERMILION }[kind];
    const side = Math.round(size * (kind === "control" ? 1 : kind === "message" ? 1.6 : 2.4));
    for (const [x, y] of spots)
      pen.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
    return;
  }
  const all = (shape: (spot: Spot) => void) => () => spots.forEach((spot) => shape(spot));
  if (kind === "message")
    paint(
      pen,
      { fill: INK },
      all((spot) => disc(pen, spot, size)),
    );
  if (kind === "lost")
    paint(
      pen,
      { stroke: VERMILION, width: size * 0.7 },
      all((spot) => cross(pen, spot, size * 1.3)),
    );
  if (kind === "control") {
    const diamond: Spot[] = [
      [0, -1],
      [1, 0],
      [0, 1],
      [-1, 0],
    ];
    paint(
      pen,
      { fill: PAPER, stroke: MUTED, width: size / 3 },
      all((spot) => polygon(pen, spot, size, diamond)),
    );
  }
  if (kind === "resent") {
    const triangle: Spot[] = [
      [0, -1.5],
      [1.4, 1],
      [-1.4, 1],
    ];
    paint(
      pen,
      { fill: ORANGE, stroke: INK, width: size / 4 },
      all((spot) => polygon(pen, spot, size, triangle)),
    );
  }
}

export type LinkKind = "matched" | "clash" | "failed" | "cut" | "addressed" | "missing";

export function linkStyle(kind: LinkKind, width: number): Parameters<typeof paint>[1] {
  if (kind === "matched") return { stroke: BLUE, width: width * 4.5 };
  if (kind === "clash") return { stroke: VERMILION, width: width * 3.4 };
  if (kind === "addressed") return { stroke: BLUE, width, dash: [width * 4, width * 3] };
  if (kind === "missing") return { stroke: FAINT, width, dash: [width * 3, width * 3] };
  if (kind === "failed")
    return { stroke: INK, width: width * 2.4, dash: [width * 2.4, width * 1.6] };
  return { stroke: VERMILION, width: width * 1.2, dash: [width * 1.2, width * 3] };
}

/** The link still works the other way, so it stays drawn. An arrow runs into a bar halfway. */
export function drawOneWayCut(pen: Pen, [x, y]: Spot, [dx, dy]: Spot, size: number): void {
  pen.save();
  pen.translate(x + dx / 2, y + dy / 2);
  pen.rotate(Math.atan2(dy, dx));
  paint(pen, { fill: VERMILION }, () => {
    polygon(pen, [0, 0], size, [
      [0.4, 0],
      [-1.2, -0.9],
      [-1.2, 0.9],
    ]);
    pen.rect(size * 0.5, -size, size * 0.5, 2 * size);
  });
  pen.restore();
}

export function drawRings(pen: Pen, spots: Spot[], radius: number): void {
  paint(pen, { stroke: GREEN, width: Math.max(1.5, radius * 0.24) }, () =>
    spots.forEach((spot) => disc(pen, spot, radius * 1.28)),
  );
}

export function drawCrashes(pen: Pen, spots: Spot[], radius: number): void {
  paint(pen, { fill: INK }, () =>
    spots.forEach((spot) => disc(pen, spot, Math.max(radius, 6) * 1.05)),
  );
  paint(pen, { stroke: PAPER, width: Math.max(2, radius * 0.2) }, () =>
    spots.forEach((spot) => cross(pen, spot, Math.max(radius, 6) * 0.45)),
  );
}

/** For good, unlike many a crash. */
export function drawStops(pen: Pen, spots: Spot[], radius: number): void {
  const size = Math.max(radius, 6);
  paint(pen, { fill: INK }, () => spots.forEach((spot) => disc(pen, spot, size * 1.05)));
  paint(pen, { fill: PAPER }, () =>
    spots.forEach(([x, y]) => pen.rect(x - size * 0.4, y - size * 0.4, size * 0.8, size * 0.8)),
  );
}

export function drawAbsences(pen: Pen, spots: Spot[], radius: number): void {
  paint(
    pen,
    { fill: PAPER, stroke: MUTED, width: Math.max(1, radius / 9), dash: [radius / 4, radius / 4] },
    () => spots.forEach((spot) => disc(pen, spot, radius)),
  );
}

/** Horns. */
export function drawTraitors(pen: Pen, spots: Spot[], radius: number): void {
  const horn = (side: number): Spot[] => [
    [side * 0.25, -0.97],
    [side * 1.05, -1.55],
    [side * 0.87, -0.5],
  ];
  paint(pen, { fill: VERMILION }, () => {
    for (const spot of spots)
      for (const side of [-1, 1]) polygon(pen, spot, Math.max(radius, 5), horn(side));
  });
  paint(pen, { stroke: VERMILION, width: Math.max(1.5, radius * 0.18) }, () =>
    spots.forEach((spot) => disc(pen, spot, radius)),
  );
}

export function drawBadge(pen: Pen, [x, y]: Spot, half: number, fill: string): void {
  paint(pen, { fill, stroke: INK, width: 1.5 }, () =>
    pen.rect(x - half, y - half, 2 * half, 2 * half),
  );
}

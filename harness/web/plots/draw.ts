import { fitted, fittedApart, FONT, svg, textWidth } from "../base/dom";
import { FAINT, INK, MUTED, PAPER, seriesColour } from "../base/palette";
import { counted } from "../base/words";
import { categoryRuler, fits, type Ruler, rulerFor } from "./axes";
import type { Plot, Point, Series } from "./plot";

// Each is drawn around the origin, about two units wide.
const MARKERS = [
  "M-1 0A1 1 0 1 0 1 0A1 1 0 1 0-1 0",
  "M-.9-.9H.9V.9H-.9Z",
  "M0-1.2L1.15.9H-1.15Z",
  "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
  "M0 1.2L1.15-.9H-1.15Z",
];
const MOST_MARKERS = 40;

type Placed = Point & { x: number; y: number };

/** Draws one plot. All its styling is in attributes, so that the element is an SVG file as it is. */
export class Drawing {
  readonly root: SVGSVGElement;
  /** What the title, the key and the note take, with room for the data. It is never drawn lower. */
  readonly leastHeight: number;
  private readonly small: number;
  private readonly points: Placed[][];
  private left = 0;
  private right: number;
  private top = 0;
  private bottom: number;

  constructor(
    private readonly plot: Plot,
    private readonly width: number,
    height: number,
    private readonly size: number,
  ) {
    this.small = size * 0.88;
    this.right = width - size * 1.6;
    this.points = plot.series.map((series) =>
      series.points
        .filter((point): point is Placed => fits(plot.x, point.x) && fits(plot.y, point.y))
        .sort((a, b) => a.x - b.x),
    );
    this.root = svg(
      "svg",
      { width, role: "img", "font-family": FONT },
      svg("title", {}, plot.title),
      svg("rect", { width, height: "100%", fill: PAPER }),
    );
    this.drawHeading();
    const note = this.lines(this.note(), size * 0.8).filter(Boolean);
    this.leastHeight = Math.ceil(this.top + size * (note.length + 16));
    height = Math.max(height, this.leastHeight);
    this.root.setAttribute("height", String(height));
    this.root.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.bottom = height - size * 0.3;
    this.drawNote(note);
    const [x, y] = this.drawAxes();
    plot.series.forEach((_, index) => this.drawSeries(index, x, y));
  }

  private text(
    text: string,
    x: number,
    y: number,
    more: Record<string, string | number> = {},
  ): void {
    this.root.append(svg("text", { x, y, fill: INK, "font-size": this.small, ...more }, text));
  }

  private lines(text: string, size: number): string[] {
    const lines: string[] = [];
    for (const word of text.split(" ")) {
      const longer = `${lines[lines.length - 1]} ${word}`;
      if (lines.length > 0 && textWidth(longer, size) < this.width - size)
        lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  }

  private drawHeading(): void {
    const { size, small } = this;
    // Bold letters are wider than those that are measured.
    for (const line of this.lines(this.plot.title, size * 1.15)) {
      this.text(line, 2, (this.top += size * 1.25), { "font-size": size, "font-weight": 700 });
    }
    let x = Infinity;
    const names = fittedApart(
      this.plot.series.map(({ name }) => name),
      small,
      this.width - 3 * size,
    );
    this.plot.series.forEach((series, index) => {
      if (this.plot.series.length === 1 && [this.plot.y.label, ""].includes(series.name)) return;
      const name = names[index] || "other";
      const needed = textWidth(name, small) + 3 * size;
      if (x + needed - size > this.width) [x, this.top] = [2, this.top + size * 1.35];
      const y = this.top - small * 0.33;
      if (series.style === "bars")
        this.bar(index, x + size * 0.6, y - size * 0.4, size * 0.9, size * 0.8);
      else if (series.style !== "points") this.stroke(series, index, `M${x} ${y}h${size * 1.6}`);
      if (this.hasMarkers(index)) this.marker(index, x + size * 0.8, y);
      this.text(name, x + size * 1.9, this.top);
      x += needed;
    });
    this.top += size;
  }

  private note(): string {
    const given = this.plot.series.flatMap(({ points }) =>
      points.filter(({ x, y }) => Number.isFinite(x) && Number.isFinite(y)),
    );
    const hidden = given.length - this.points.flat().length;
    const gap = `Left out: ${counted(hidden, "point")} at 0 or below, which a logarithmic axis cannot show.`;
    return [this.plot.note, hidden > 0 && gap].filter(Boolean).join(" ");
  }

  private drawNote(lines: string[]): void {
    if (lines.length === 0) return;
    const size = this.size * 0.8;
    for (const line of lines.reverse()) {
      this.text(line, 2, this.bottom, { "font-size": size, fill: MUTED });
      this.bottom -= size * 1.3;
    }
    this.bottom -= size * 0.3;
  }

  private drawAxes(): [(x: number) => number, (y: number) => number] {
    const { plot, size, small } = this;
    const all = this.points.flat();
    const categories = plot.categories ?? [];
    const widest = Math.max(0, ...categories.map((text) => textWidth(text, small)));
    const slanted = (widest + size * 0.5) * categories.length > this.width - 7 * size;
    const labelRoom = slanted ? Math.min(widest, this.bottom * 0.45) : 0;
    const titleBase = this.bottom;
    this.bottom -= size * (plot.x.label ? 2.7 : 1.4) + labelRoom * (this.isCrowded() ? 1 : 0.72);

    const heights = all
      .flatMap((p) => [p.y, p.low, p.high])
      .filter((v): v is number => fits(plot.y, v));
    const vertical = rulerFor(
      plot.y,
      heights,
      (this.bottom - this.top) / (size * 1.7),
      !plot.y.tight,
    );
    this.left =
      size * 2 + Math.max(0, ...vertical.ticks.map((tick) => textWidth(tick.text, small)));
    // The first slanted label reaches back past the axis.
    if (!this.isCrowded() && categories.length > 0)
      this.left = Math.max(this.left, labelRoom * 0.72 - this.width / (3 * categories.length));
    const horizontal =
      categories.length > 0
        ? categoryRuler(categories)
        : rulerFor(
            plot.x,
            all.map((p) => p.x),
            (this.right - this.left) / (size * 4),
            false,
          );
    const inset = categories.length > 0 ? 0 : size * 0.6;
    const x = (value: number) =>
      this.left + inset + horizontal.share(value) * (this.right - this.left - 2 * inset);
    const y = (value: number) =>
      this.bottom - Math.max(0, Math.min(1, vertical.share(value))) * (this.bottom - this.top);

    for (const { value, text } of vertical.ticks) {
      this.root.append(
        svg("path", { d: `M${this.left} ${y(value)}H${this.right}`, stroke: FAINT }),
      );
      this.text(text, this.left - size * 0.4, y(value) + small * 0.35, { "text-anchor": "end" });
    }
    this.drawHorizontalTicks(horizontal, x, labelRoom);
    const middle = { "text-anchor": "middle" };
    this.text(
      fitted(plot.x.label, small, this.right - this.left),
      (this.left + this.right) / 2,
      titleBase,
      middle,
    );
    this.text(fitted(plot.y.label, small, this.bottom - this.top + 3 * size), 0, 0, {
      ...middle,
      transform: `translate(${small} ${(this.top + this.bottom) / 2}) rotate(-90)`,
    });
    if (all.length === 0)
      this.text("No points to show", this.width / 2, (this.top + this.bottom) / 2, middle);
    return [x, y];
  }

  /** Whether the categories are so many that their labels must stand upright. */
  private isCrowded(): boolean {
    return (this.plot.categories?.length ?? 0) * this.small * 1.5 > this.width - 7 * this.size;
  }

  /** `labelRoom` is the length of a turned label, or 0 for level ones. */
  private drawHorizontalTicks(ruler: Ruler, x: (value: number) => number, labelRoom: number): void {
    const { size, bottom } = this;
    const slot = (this.right - this.left) / ruler.ticks.length;
    const small = this.isCrowded() ? Math.max(6, Math.min(this.small, slot * 0.95)) : this.small;
    const texts = fittedApart(
      ruler.ticks.map(({ text }) => text),
      small,
      labelRoom || Infinity,
    );
    let d = `M${this.left} ${this.top}V${bottom}H${this.right}`;
    let taken = -Infinity;
    for (const [index, { value }] of ruler.ticks.entries()) {
      d += `M${x(value)} ${bottom}v${size * 0.3}`;
      const half = labelRoom > 0 ? small / 2 : (textWidth(texts[index], small) + size * 0.4) / 2;
      if (x(value) - half < taken) continue;
      taken = x(value) + half;
      const turn = `translate(${x(value) + small * 0.33} ${bottom + size * 0.7}) rotate(${this.isCrowded() ? -90 : -45})`;
      const place =
        labelRoom > 0
          ? { "text-anchor": "end", transform: turn }
          : {
              "text-anchor": "middle",
              transform: `translate(${x(value)} ${bottom + size * 1.25})`,
            };
      this.text(texts[index], 0, 0, { class: "tick", "font-size": small, ...place });
    }
    this.root.append(svg("path", { d, stroke: MUTED, fill: "none", "stroke-width": 1.5 }));
  }

  private drawSeries(
    index: number,
    x: (value: number) => number,
    y: (value: number) => number,
  ): void {
    const series = this.plot.series[index];
    const points = this.points[index];
    const bars = this.plot.series.filter((other) => other.style === "bars");
    const slot = (this.right - this.left) / (this.plot.categories?.length || points.length + 1);
    const barWidth = Math.min(slot * 0.8, this.size * 4 * bars.length) / bars.length;
    const shift =
      series.style === "bars" ? (bars.indexOf(series) - (bars.length - 1) / 2) * barWidth : 0;

    if (series.style === "bars") {
      const base = this.plot.y.log ? this.bottom : y(0);
      for (const point of points) {
        const top = Math.min(base, y(point.y));
        this.bar(
          index,
          x(point.x) + shift - barWidth / 2,
          top,
          barWidth,
          Math.abs(base - y(point.y)),
        );
      }
    } else if (series.style !== "points" && points.length > 0) {
      this.stroke(
        series,
        index,
        `M${points.map((p) => `${x(p.x).toFixed(1)} ${y(p.y).toFixed(1)}`).join("L")}`,
      );
    }
    const cap = this.size * 0.25;
    for (const { x: value, y: height, low, high } of points) {
      const centre = x(value) + shift;
      if (typeof low === "number" && typeof high === "number") {
        const [from, to] = [low, high].map((end) =>
          fits(this.plot.y, end) ? y(end) : this.bottom,
        );
        const d = `M${centre} ${from}V${to}m${-cap} 0h${2 * cap}M${centre - cap} ${from}h${2 * cap}`;
        const stroke = series.style === "bars" ? INK : this.colour(index);
        this.root.append(
          svg("path", { class: "error-bar", d, stroke, "stroke-width": this.size / 10 }),
        );
      }
      if (this.hasMarkers(index)) this.marker(index, centre, y(height));
    }
  }

  private colour(index: number): string {
    return seriesColour(this.plot.series[index].colour ?? index);
  }

  private hasMarkers(index: number): boolean {
    const style = this.plot.series[index].style ?? "line";
    const count = this.points[index].length;
    return (
      style === "points" ||
      (style === "line" && count <= MOST_MARKERS) ||
      (style === "dashed" && count === 1)
    );
  }

  private stroke(series: Series, index: number, d: string): void {
    this.root.append(
      svg("path", {
        d,
        fill: "none",
        stroke: this.colour(index),
        "stroke-width": this.size / 6,
        "stroke-linejoin": "round",
        "stroke-dasharray":
          series.style === "dashed" ? `${this.size / 2} ${this.size / 4}` : undefined,
      }),
    );
  }

  private marker(index: number, x: number, y: number): void {
    const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${(this.size * 0.33).toFixed(2)})`;
    const outline = { stroke: PAPER, "stroke-width": 0.2 };
    this.root.append(
      svg("path", {
        d: MARKERS[index % MARKERS.length],
        fill: this.colour(index),
        transform,
        ...outline,
      }),
    );
  }

  private bar(index: number, x: number, y: number, width: number, height: number): void {
    // The white rim would be all that shows of a very low bar.
    const stroke = height > 2 ? PAPER : undefined;
    this.root.append(
      svg("rect", { class: "bar", x, y, width, height, fill: this.colour(index), stroke }),
    );
  }
}

import { button, html, replace, svg } from "../base/dom";
import { BLUE, INK, MUTED, PAPER } from "../base/palette";
import type { Spot } from "../replay/layout";
import { keep, kept } from "./shelf";

const [WIDTH, HEIGHT, RADIUS] = [900, 480, 20];

interface Drawing {
  spots: Spot[];
  edges: [number, number][];
}

const BLANK: Drawing = { spots: [], edges: [] };

function asGml({ spots, edges }: Drawing): string {
  const nodes = spots.map(
    ([x, y], id) => `  node [ id ${id} x ${Math.round(x)} y ${Math.round(y)} ]\n`,
  );
  return `graph [\n${nodes.join("")}${edges.map(([u, v]) => `  edge [ source ${u} target ${v} ]\n`).join("")}]\n`;
}

function fromGml(gml: string): Drawing {
  const pairs = (pattern: RegExp) =>
    [...gml.matchAll(pattern)].map(([, one, other]): Spot => [Number(one), Number(other)]);
  const spots = pairs(/ x (\d+) y (\d+) \]/g);
  const edges = pairs(/source (\d+) target (\d+)/g);
  return { spots, edges: edges.filter((ends) => ends.every((end) => end < spots.length)) };
}

/** Unused work on the file is kept, until a link or Back brings another file. */
function drawingOf(gml: string): Drawing {
  const [base, draft] = (kept("drawing") as [string, Drawing] | null) ?? [];
  return draft && base === gml ? draft : fromGml(gml);
}

function withEdgeToggled({ spots, edges }: Drawing, u: number, v: number): Drawing {
  const others = edges.filter((edge) => !(edge.includes(u) && edge.includes(v)));
  return { spots, edges: others.length < edges.length ? others : [...edges, [u, v]] };
}

/** The later vertices move up by one. */
function without({ spots, edges }: Drawing, vertex: number): Drawing {
  const renumbered = (other: number) => other - Number(other > vertex);
  return {
    spots: spots.filter((_, other) => other !== vertex),
    edges: edges
      .filter((edge) => !edge.includes(vertex))
      .map(([u, v]) => [renumbered(u), renumbered(v)]),
  };
}

function shapesOf({ spots, edges }: Drawing, held?: number): SVGElement[] {
  return [
    ...edges.map(([u, v]) =>
      svg("path", {
        d: `M${spots[u].join(" ")}L${spots[v].join(" ")}`,
        stroke: MUTED,
        "stroke-width": 3,
      }),
    ),
    ...spots.flatMap(([x, y], vertex) => [
      svg("circle", {
        cx: x,
        cy: y,
        r: RADIUS,
        fill: vertex === held ? BLUE : PAPER,
        stroke: INK,
        "stroke-width": 2,
      }),
      svg(
        "text",
        {
          x,
          y: y + 7,
          "text-anchor": "middle",
          "font-size": 20,
          fill: vertex === held ? PAPER : INK,
        },
        String(vertex),
      ),
    ]),
  ];
}

class Sketch {
  readonly dialog = html("dialog");
  private readonly sheet = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "sheet" });
  /** Every state since the dialog opened, so that each can be undone. */
  private readonly states: Drawing[];
  private readonly accept: HTMLButtonElement;
  private readonly erase = button("Delete vertex", () => this.deleteChosen());
  private chosen?: number;
  /** Where a drag began. */
  private pressed?: number;

  constructor(
    private readonly base: string,
    use: (gml: string) => void,
  ) {
    this.states = [drawingOf(base)];
    const { dialog, sheet, states } = this;
    const finish = () => {
      keep("drawing", null);
      dialog.close();
      use(asGml(this.latest));
    };
    const cancel = () => {
      keep("drawing", [base, states[0]]);
      dialog.close();
    };
    const undo = () => {
      if (states.length > 1) states.pop();
      this.show();
    };
    this.accept = button("Use this graph", finish, { class: "primary" });
    sheet.addEventListener("pointerdown", (event) => this.press(event));
    sheet.addEventListener("pointerup", (event) => this.release(event));
    dialog.addEventListener("keydown", ({ key }) => key === "Delete" && this.deleteChosen());
    dialog.addEventListener("cancel", cancel);
    dialog.addEventListener("close", () => dialog.remove());
    dialog.append(
      html(
        "p",
        {},
        "Click the sheet to add a vertex. Drag a vertex onto another, or click both, to join or part them. Drag it elsewhere to move it.",
      ),
      sheet,
      html(
        "div",
        { class: "controls" },
        this.erase,
        button("Undo", undo),
        button("Clear", () => this.show(BLANK)),
        button("Cancel", cancel),
        this.accept,
      ),
    );
    this.show();
  }

  private get latest(): Drawing {
    return this.states[this.states.length - 1];
  }

  private show(next?: Drawing, chosen?: number): void {
    if (next) this.states.push(next);
    keep("drawing", [this.base, this.latest]);
    this.chosen = chosen;
    this.accept.disabled = this.latest.spots.length === 0;
    this.erase.disabled = chosen === undefined;
    replace(this.sheet, ...shapesOf(this.latest, chosen));
  }

  private deleteChosen(): void {
    if (this.chosen !== undefined) this.show(without(this.latest, this.chosen));
  }

  private under({ clientX, clientY }: PointerEvent): [Spot, number] {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.sheet.getScreenCTM()?.inverse(),
    );
    return [
      [x, y],
      this.latest.spots.findIndex((spot) => Math.hypot(spot[0] - x, spot[1] - y) <= RADIUS * 1.6),
    ];
  }

  private press(event: PointerEvent): void {
    const [spot, vertex] = this.under(event);
    this.sheet.setPointerCapture(event.pointerId);
    this.pressed = vertex < 0 ? undefined : vertex;
    if (vertex < 0) this.show({ ...this.latest, spots: [...this.latest.spots, spot] });
  }

  private release(event: PointerEvent): void {
    const { pressed, chosen, latest } = this;
    const [[x, y], vertex] = this.under(event);
    this.pressed = undefined;
    if (pressed === undefined) return;
    if (vertex < 0) {
      const spots = latest.spots.map((spot, other): Spot => (other === pressed ? [x, y] : spot));
      this.show(x < 0 || x > WIDTH || y < 0 || y > HEIGHT ? undefined : { ...latest, spots });
    } else if (vertex !== pressed) {
      this.show(withEdgeToggled(latest, pressed, vertex));
    } else if (chosen !== undefined && chosen !== vertex) {
      this.show(withEdgeToggled(latest, chosen, vertex));
    } else {
      this.show(undefined, chosen === vertex ? undefined : vertex);
    }
  }
}

/** Lets the user draw on from `base`, an earlier drawing or nothing. Both are GML files. */
export function openSketch(base: string, use: (gml: string) => void): void {
  const { dialog } = new Sketch(base, use);
  document.body.append(dialog);
  dialog.showModal();
}

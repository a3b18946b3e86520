import { button, html, replace, svg } from "../base/dom";
import { BLUE, INK, MUTED, PAPER } from "../base/palette";
import type { Spot } from "../replay/layout";

const [WIDTH, HEIGHT, RADIUS] = [900, 480, 20];

interface Drawing {
  spots: Spot[];
  edges: [number, number][];
}

/** Every state of the drawing, so that it can be undone, and is still there the next time. */
const states: Drawing[] = [{ spots: [], edges: [] }];
const latest = () => states[states.length - 1];

function asGml({ spots, edges }: Drawing): string {
  const nodes = spots.map(
    ([x, y], id) => `  node [ id ${id} x ${Math.round(x)} y ${Math.round(y)} ]\n`,
  );
  return `graph [\n${nodes.join("")}${edges.map(([u, v]) => `  edge [ source ${u} target ${v} ]\n`).join("")}]\n`;
}

function toggleEdge(u: number, v: number): void {
  const { spots, edges } = latest();
  const others = edges.filter((edge) => !(edge.includes(u) && edge.includes(v)));
  states.push({ spots, edges: others.length < edges.length ? others : [...edges, [u, v]] });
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

/** Lets the user draw a graph with the mouse, and hands it over as a GML file. */
export function openSketch(use: (gml: string) => void): void {
  const sheet = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "sheet" });
  const accept = button(
    "Use this graph",
    () => {
      use(asGml(latest()));
      dialog.close();
    },
    { class: "primary" },
  );
  let held: number | undefined;

  const redraw = () => {
    accept.disabled = latest().spots.length === 0;
    replace(sheet, ...shapesOf(latest(), held));
  };
  const under = (event: PointerEvent): [Spot, number] => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      sheet.getScreenCTM()?.inverse(),
    );
    return [
      [x, y],
      latest().spots.findIndex((spot) => Math.hypot(spot[0] - x, spot[1] - y) <= RADIUS * 1.6),
    ];
  };
  sheet.addEventListener("pointerdown", (event) => {
    const [spot, vertex] = under(event);
    if (vertex < 0) states.push({ ...latest(), spots: [...latest().spots, spot] });
    else if (held !== undefined && held !== vertex) toggleEdge(held, vertex);
    held = vertex >= 0 && held === undefined ? vertex : undefined;
    redraw();
  });
  sheet.addEventListener("pointerup", (event) => {
    const [, vertex] = under(event);
    if (held === undefined || vertex < 0 || vertex === held) return;
    toggleEdge(held, vertex);
    held = undefined;
    redraw();
  });

  const edit = (label: string, change: () => unknown) =>
    button(label, () => {
      change();
      held = undefined;
      redraw();
    });
  const dialog = html(
    "dialog",
    {},
    html(
      "p",
      {},
      "Click the sheet to add a vertex. Drag from one vertex to another, or click both, to join or part them.",
    ),
    sheet,
    html(
      "div",
      { class: "controls" },
      edit("Undo", () => states.length > 1 && states.pop()),
      edit("Clear", () => states.push(states[0])),
      button("Cancel", () => dialog.close()),
      accept,
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  redraw();
  dialog.showModal();
}

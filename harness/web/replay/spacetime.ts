import { button, html, onResize, replace, textSize } from "../base/dom";
import { exportButton } from "../plots/figure";
import { Diagram } from "./diagram";
import { Period } from "./period";
import type { Player } from "./player";
import { distancesFrom, type Timeline } from "./timeline";
import type { Values } from "./values";

const MOST_ROWS = 16;

/** All the vertices if they fit, and otherwise those nearest to `centre`. */
function rowsAround(timeline: Timeline, centre: number): number[] {
  if (timeline.steps.length <= MOST_ROWS) return timeline.steps.map((_, vertex) => vertex);
  return [...distancesFrom(timeline.neighbours, centre).keys()]
    .slice(0, MOST_ROWS)
    .sort((a, b) => a - b);
}

/** The page of the diagram that holds the player's moment. A click moves that moment. */
export function spacetimeView(player: Player, values: Values): HTMLElement {
  const { timeline, story } = player;
  const area = html("div", { class: "area spacetime" });
  const future = html("div", { class: "future" });
  const period = new Period(timeline, story);
  const draw = (dimensions: [number, number, number]) => {
    const rows = rowsAround(timeline, player.selection?.[0] ?? 0);
    return new Diagram(timeline, story, values, rows, period.ends, dimensions);
  };

  let diagram: Diagram | undefined;
  let drawnFor = "";
  let followed: number | undefined;
  const update = () => {
    if (area.clientWidth === 0) return;
    // A zoom at the pointer may leave the present behind, until that moves.
    if (followed !== player.time) period.show((followed = player.time));
    const wanted = String([
      period.ends,
      player.selection?.[0],
      area.clientWidth,
      area.clientHeight,
    ]);
    if (!diagram || wanted !== drawnFor) {
      [diagram, drawnFor] = [draw([area.clientWidth, area.clientHeight, textSize()]), wanted];
      replace(area, diagram.root, future);
      zoomOut.disabled = period.isWidest;
    }
    future.hidden = player.time >= timeline.end || player.time > period.ends[1];
    Object.assign(future.style, {
      left: `${diagram.x(player.time)}px`,
      top: `${diagram.top}px`,
      height: `${diagram.bottom - diagram.top}px`,
    });
  };
  const zoom = (factor: number, around = player.time) => {
    period.zoom(factor, around);
    update();
  };
  const timeUnder = ({ clientX }: MouseEvent) =>
    diagram?.timeAt(clientX - area.getBoundingClientRect().left) ?? 0;
  const zoomOut = button("Zoom out", () => zoom(1 / 2));
  player.watch(update);
  onResize(area, update);
  area.addEventListener("click", (event) => player.seek(timeUnder(event)));
  // A pinch on a touchpad comes as this too.
  area.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 100)), timeUnder(event));
  });
  const saving = exportButton(
    () => "space-time",
    () => draw([1100, 620, 18]).root,
  );
  return html(
    "figure",
    {},
    area,
    html(
      "div",
      { class: "controls" },
      button("Zoom in", () => zoom(2)),
      zoomOut,
      saving,
    ),
  );
}

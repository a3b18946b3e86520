import { html, onResize, textSize } from "../base/dom";
import { Frame } from "./frame";
import { Geometry } from "./geometry";
import type { Layout } from "./layout";
import type { Player, Selection } from "./player";
import type { Values } from "./values";

/** The graph at the player's moment. A click selects a vertex or a link. */
export class NetworkView {
  readonly element: HTMLElement;
  private readonly canvas = html("canvas", {
    role: "img",
    "aria-label": "The network. The keys [ and ] select a vertex, and L a link.",
    tabindex: -1,
  });
  /** The links that never change are painted once for each size. */
  private readonly wires = html("canvas");
  private geometry?: Geometry;

  constructor(
    private readonly player: Player,
    private readonly layout: Layout,
    private readonly values: Values,
  ) {
    this.element = html("div", { class: "area network" }, this.canvas);
    onResize(this.element, () => this.fit());
    player.watch(() => this.draw());
    this.canvas.addEventListener("click", (event) => player.select(this.under(event)));
    this.canvas.addEventListener("pointermove", (event) => {
      const under = this.under(event);
      this.canvas.style.cursor = under ? "pointer" : "";
      const { names, labels } = player.timeline.graph;
      this.canvas.title = under?.map((vertex) => labels[vertex] || names[vertex]).join(" – ") ?? "";
    });
  }

  private frameOn(canvas: HTMLCanvasElement): [CanvasRenderingContext2D, Frame] | [] {
    const pen = canvas.getContext("2d");
    if (!pen || !this.geometry || this.element.clientWidth === 0) return [];
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
    return [pen, new Frame(pen, this.geometry, this.player, this.values, textSize())];
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.geometry = new Geometry(this.layout, width, height, textSize());
    for (const canvas of [this.canvas, this.wires]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    }
    this.frameOn(this.wires)[1]?.drawWires(true);
    this.draw();
  }

  private draw(): void {
    const [pen, frame] = this.frameOn(this.canvas);
    if (!pen || !frame) return;
    frame.drawHalo();
    frame.drawChain();
    frame.drawWires(false);
    pen.drawImage(
      this.wires,
      0,
      0,
      this.wires.width / devicePixelRatio,
      this.wires.height / devicePixelRatio,
    );
    if (!frame.drawDominoes()) {
      frame.drawLinkNews();
      frame.drawPackets();
      frame.drawVertices();
    }
    frame.drawSelection();
  }

  private under({ offsetX, offsetY }: MouseEvent): Selection {
    const { geometry } = this;
    if (!geometry) return null;
    const [vertex, distance] = geometry.nearest([offsetX, offsetY]);
    if (distance <= geometry.radius * 1.2 + 1) return [vertex];
    let best: Selection = null;
    let least = textSize() * 0.6;
    for (const link of this.player.timeline.graph.edges) {
      const away = geometry.distanceToLink([offsetX, offsetY], ...link);
      if (away < least) [best, least] = [link, away];
    }
    return best;
  }
}

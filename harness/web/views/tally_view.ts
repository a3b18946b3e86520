import type { Tally } from "../base/data";
import { button, html } from "../base/dom";
import { Figure } from "../plots/figure";
import { tallyPlot } from "./run_plots";

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Sampled against exact frequencies. Samples arrive faster than anyone could follow, so the
 * tallies are shown in turn at a steady pace, and can be gone through again. */
export class TallyView {
  readonly element: HTMLElement;
  private readonly tallies: Tally[] = [];
  private readonly figure: Figure;
  private readonly slider = html("input", {
    type: "range",
    min: 0,
    value: 0,
    "aria-label": "Samples so far",
  });
  private following = true;
  private timer?: number;

  /** Unless it `fills`, it opens on all the samples. */
  constructor(
    first: Tally,
    private fills: boolean,
  ) {
    this.figure = new Figure(tallyPlot(first));
    const again = button("Fill again", () => {
      this.following = this.fills = true;
      this.show(0);
    });
    this.slider.addEventListener("input", () => {
      this.following = false;
      this.show(this.slider.valueAsNumber);
    });
    this.figure.addControls(again, this.slider);
    this.element = this.figure.element;
    this.add(first);
  }

  add(tally: Tally): void {
    this.slider.max = String(this.tallies.push(tally) - 1);
    if (this.following && this.timer === undefined) this.show(this.tallies.length - 1);
  }

  private show(index: number): void {
    this.figure.show(tallyPlot(this.tallies[index]));
    this.slider.valueAsNumber = index;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.following || !this.fills) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (index + 1 < this.tallies.length) this.show(index + 1);
    }, 220);
  }
}

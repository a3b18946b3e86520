import { button, type Child, html, replace } from "../base/dom";

export const TABS = [
  "Network",
  "Space–time",
  "Traffic",
  "Samples",
  "Plots",
  "Result",
  "Log",
] as const;
export type Tab = (typeof TABS)[number];

/** A set of views, of which one is shown at a time, over a line that tells the outcome. */
export class Board {
  readonly tabs = html("nav", { role: "tablist" });
  readonly element: HTMLElement;
  private readonly stage = html("div", { class: "stage" });
  private readonly status = html("p", { class: "status", role: "status" });
  private readonly views = new Map<Tab, HTMLElement>();
  current?: Tab;
  /** Is told when the user chooses a tab. */
  onChoice?: () => void;

  /** `wanted` is shown as soon as there is such a view. */
  constructor(private wanted?: Tab) {
    this.element = html("section", { class: "board", tabindex: -1 }, this.stage, this.status);
  }

  /** Two tabs may share a view, which its `data-tab` attribute then tells apart. */
  add(tab: Tab, view: HTMLElement): void {
    this.views.set(tab, view);
    this.update();
  }

  get hasPictures(): boolean {
    return [...this.views.keys()].some((tab) => tab !== "Result" && tab !== "Log");
  }

  choose(tab: Tab): void {
    this.wanted = tab;
    this.update();
  }

  say(tone: "plain" | "bad", ...words: Child[]): void {
    replace(this.status, ...words).dataset.tone = tone;
  }

  /** Adds a line under what was said. */
  remark(text: string): void {
    this.status.append(html("span", { class: "notice" }, text));
  }

  private update(): void {
    const present = TABS.filter((tab) => this.views.has(tab));
    this.current = present.find((tab) => tab === this.wanted) ?? present[0];
    const tabButton = (tab: Tab) =>
      button(
        tab,
        () => {
          this.choose(tab);
          this.onChoice?.();
        },
        { role: "tab", "aria-selected": String(tab === this.current) },
      );
    const hadFocus = this.tabs.contains(document.activeElement);
    replace(this.tabs, ...present.map(tabButton));
    if (hadFocus) this.tabs.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    const view = this.views.get(this.current);
    if (!view) return;
    view.dataset.tab = this.current;
    if (this.stage.firstChild !== view) replace(this.stage, view);
  }
}

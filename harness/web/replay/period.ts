import { MOST_PACKETS } from "./diagram";
import type { Scene } from "./story";
import type { Timeline } from "./timeline";

/** How many typical delays one page of the diagram spans. */
const PAGE_DELAYS = 14;
/** But no page need have fewer events than this, and a story is worth a crowded one. */
const [PAGE_EVENTS, STORY_PAGE_EVENTS] = [150, 1500];
/** In nanoseconds. */
const SHORTEST = 1000;

/** When the story begins, leaving out a long wait after the vertices' start. */
function startOf(story: Scene[], delay: number): number {
  const times = story.map(({ time }) => time);
  const later = Math.min(...times.filter((time) => time > 0));
  const hasWaited = later < Infinity && later > Math.max(3 * delay, Math.max(...times) / 2);
  return hasWaited ? later : Math.min(...times);
}

/** The stretch of time that the space–time diagram shows. */
export class Period {
  private first = 0;
  private span: number;
  private readonly whole: number;
  /** Any wider would take too long to draw. */
  private readonly widest: number;

  /** It opens on the story, if there is one. */
  constructor({ end, typicalDelay, eventTimes }: Timeline, story: Scene[]) {
    this.whole = end || typicalDelay;
    const byTime = Math.round(end / (typicalDelay * PAGE_DELAYS));
    const fill = story.length > 0 ? STORY_PAGE_EVENTS : PAGE_EVENTS;
    this.span = this.whole / Math.max(1, Math.min(byTime, Math.ceil(eventTimes.length / fill)));
    this.widest = Math.max(this.span, this.whole * Math.min(1, MOST_PACKETS / eventTimes.length));
    if (story.length === 0) return;
    const last = Math.max(...story.map(({ time }) => time));
    const length = Math.max(last - startOf(story, typicalDelay), 2 * typicalDelay);
    this.span = Math.min(this.span, length * 1.1);
    this.moveTo(last - this.span * 0.95);
  }

  get ends(): [number, number] {
    // Rounding must not put the run's last step outside.
    const last = this.first + this.span;
    return [this.first, last > this.whole - 1 ? this.whole : last];
  }

  get isWidest(): boolean {
    return this.span >= this.widest;
  }

  /** Turns as many pages as it takes to show that moment. */
  show(time: number): void {
    const [first, last] = this.ends;
    if (time < first || time > last)
      this.moveTo(first + Math.floor((time - first) / this.span) * this.span);
  }

  /** Magnifies by `factor`, and keeps the moment `around` in its place. */
  zoom(factor: number, around: number): void {
    const share = Math.max(0, Math.min(1, (around - this.first) / this.span));
    const pivot = this.first + share * this.span;
    this.span = Math.min(this.widest, Math.max(SHORTEST, this.span / factor));
    this.moveTo(pivot - share * this.span);
  }

  private moveTo(first: number): void {
    this.first = first < 1 ? 0 : Math.min(first, this.whole - this.span);
  }
}

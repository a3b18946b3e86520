import { scaleLinear, scaleLog } from "d3-scale";
import { figure } from "../base/words";
import type { Axis } from "./plot";

export interface Ruler {
  /** Where a value lies along the axis, from 0 to 1. */
  share(value: number): number;
  ticks: { value: number; text: string }[];
}

export function fits(axis: Axis, value: number | null | undefined): value is number {
  return typeof value === "number" && Number.isFinite(value) && (!axis.log || value > 0);
}

function extent(values: number[]): [number, number] {
  if (values.length === 0) return [1, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

function labelled(values: number[]): Ruler["ticks"] {
  return values.map((value) => ({ value, text: figure(value, 8) }));
}

function logRuler(values: number[], room: number): Ruler {
  const [least, most] = extent(values);
  const margin = Math.max((most / least) ** 0.04, least === most ? 2 : 1);
  const [low, high] = [least / margin, most * margin];
  const share = scaleLog().domain([low, high]);
  const distinct = [...new Set(values)];
  // A few round values, such as doublings, label their own axis best.
  const ownGaps = distinct
    .sort((a, b) => a - b)
    .slice(1)
    .map((v, i) => share(v) - share(distinct[i]));
  if (distinct.every(Number.isInteger) && ownGaps.every((gap) => gap * room >= 1 && gap < 0.5)) {
    return { share, ticks: labelled(distinct) };
  }
  const decades = Math.log10(high / low);
  const stride = Math.ceil(decades / room);
  const ticks: number[] = [];
  for (
    let power = Math.floor(Math.log10(low) / stride) * stride;
    10 ** power <= high;
    power += stride
  ) {
    for (const lead of decades * 3.3 <= room ? [1, 2, 5] : [1])
      ticks.push(Number(`${lead}e${power}`));
  }
  const inside = ticks.filter((tick) => tick >= low && tick <= high);
  const enough = inside.length >= 2 ? inside : scaleLinear().domain([low, high]).ticks(3);
  return { share, ticks: labelled(enough) };
}

/** An axis that spans the values with about `room` labels at most. */
export function rulerFor(axis: Axis, values: number[], room: number, fromZero: boolean): Ruler {
  if (axis.log) return logRuler(values, Math.max(2, room));
  let [low, high] = extent(axis.top === undefined ? values : [0, axis.top]);
  if (fromZero) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (low === high)
    [low, high] = low === 0 ? [0, 1] : [low - Math.abs(low) / 2, high + Math.abs(high) / 2];
  const count = Math.max(2, Math.min(8, Math.floor(room / 1.4)));
  const share = scaleLinear().domain([low, high]).nice(count);
  const whole = values.every(Number.isInteger) && axis.top === undefined;
  return {
    share,
    ticks: labelled(share.ticks(count).filter((tick) => !whole || Number.isInteger(tick))),
  };
}

export function categoryRuler(categories: string[]): Ruler {
  return {
    share: (index) => (index + 0.5) / categories.length,
    ticks: categories.map((text, value) => ({ value, text })),
  };
}

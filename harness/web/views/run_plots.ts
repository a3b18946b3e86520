// The plots that a command's own results call for.
import type { Measures, Outcome, Result, Tally, Traffic } from "../base/data";
import { commas, counted } from "../base/words";
import type { Plot, Point, Series } from "../plots/plot";

function indexed(values: (number | null)[], first = 0): Point[] {
  return values.map((y, index) => ({ x: first + index, y }));
}

/** `caveat` says which run this is, where that is not the one that the result counts. */
export function trafficPlots({ rounds, whole }: Traffic, result: Result, caveat: string): Plot[] {
  const total = (column: number) => rounds.reduce((sum, round) => sum + round[column], 0);
  // What only the replay's network sent is no part of the result.
  const isCounted = (column: number) => result.engine !== "lockstep" || column === 3;
  const series = (name: string, column: number): Series[] =>
    column === 0 || (total(column) > 0 && isCounted(column))
      ? [
          {
            name: `${name}: ${commas(total(column))}`,
            points: indexed(rounds.map((round) => round[column])),
          },
        ]
      : [];
  const x = { label: "round" };
  const unsent = (result.messages?.protocol ?? 0) - total(0);
  let note = caveat;
  if (!whole) note += ` Only the first ${counted(rounds.length, "round")} of a longer run.`;
  else if (!caveat && unsent > 0)
    note = `${commas(unsent)} more of the protocol's messages never got onto a link.`;
  return [
    {
      title: "Messages by round",
      x,
      y: { label: "packets" },
      note,
      series: [...series("protocol", 0), ...series("control", 1), ...series("sent again", 2)],
    },
    {
      title: "Bits by round",
      x,
      y: { label: "bits" },
      note,
      series: [...series("protocol", 3), ...series("overhead", 4)],
    },
  ];
}

export function measurePlots({ inRounds, stride, series }: Measures, caveat: string): Plot[] {
  return series.map(({ name, points }) => {
    const values = points.flatMap(({ y }) => (y === null ? [] : [y]));
    const least = Math.min(...values);
    const label = name.replaceAll("_", " ");
    return {
      title: `${label} over time`,
      x: { label: inRounds ? "round" : "seconds" },
      // An error that dies away shows its rate only on a logarithmic axis.
      y: { label, log: least > 0 && Math.max(...values) > 1000 * least },
      note: caveat + (stride > 1 ? ` One measurement in ${stride}; --series writes them all.` : ""),
      series: [{ name: "", points }],
    };
  });
}

/** A bar for several states shows their mean. Their sum would rise with their number. */
export function tallyPlot({ samples, rows }: Tally): Plot {
  const sampled = rows.map((row) => row.sampled / row.states);
  const exact = rows.map((row) => row.exact / row.states);
  const isGrouped = rows.some((row) => row.states > 1);
  const possible = exact.filter((share) => share > 0);
  // The unlikely states may have most of the mass, and must not vanish.
  const log = isGrouped && Math.max(...possible) > 100 * Math.min(...possible);
  // The axis leaves room, so that it stands still once the first few samples have evened out.
  const top = Math.min(1, Math.max(...sampled, ...exact.map((share) => share * 1.5)));
  return {
    title: `Frequencies after ${counted(samples, "sample")}`,
    x: { label: "" },
    y: { label: `share of the samples${isGrouped ? ", per state" : ""}`, top, log },
    categories: rows.map((row) => row.label),
    series: [
      { name: "sampled", style: "bars", points: indexed(sampled) },
      { name: "exact", style: "points", points: indexed(exact) },
    ],
  };
}

export function curvePlots({ curve, noise_floor: floor }: Result): Plot[] {
  if (!curve) return [];
  const series: Series[] = [
    { name: "measured", points: curve.map((at) => ({ x: at.iterations, y: at.total_variation })) },
    {
      name: "proved bound",
      style: "dashed",
      points: curve.map((at) => ({ x: at.iterations, y: at.bound })),
    },
    {
      name: "sampling noise",
      style: "dashed",
      points: curve.map((at) => ({ x: at.iterations, y: floor ?? null })),
    },
  ];
  return [
    {
      title: "Distance from the exact law",
      x: { label: "iterations" },
      y: { label: "total variation", log: true },
      series: series.filter(({ points }) => points.some((point) => point.y !== null)),
    },
  ];
}

function jointPlot(joint: number[][], phases: boolean, source: string): Plot {
  const name = (value: number) => (phases ? ["−", "0", "+"][value] : String(value));
  const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
  const cells = joint.flatMap((row, a) =>
    row.map((both, b) => ({ a, b, both, apart: sum(row) * sum(joint.map((other) => other[b])) })),
  );
  return {
    title: `The two ${phases ? "phases" : "values"} together`,
    x: { label: phases ? "pair of phases" : "pair of values" },
    y: { label: "probability" },
    categories: cells.map(({ a, b }) => `${name(a)},${name(b)}`),
    series: [
      { name: source, style: "bars", points: indexed(cells.map((cell) => cell.both)) },
      { name: "if independent", style: "points", points: indexed(cells.map((cell) => cell.apart)) },
    ],
  };
}

function localityPlots(result: Result): Plot[] {
  const { joint, dependence_by_distance: profile } = result;
  const source = result.samples ? "sampled" : "exact";
  const phases = result.correlation !== undefined;
  const plots = joint && joint.flat().length <= 64 ? [jointPlot(joint, phases, source)] : [];
  if (profile?.some((dependence) => dependence > 0)) {
    plots.push({
      title: "Dependence by distance",
      x: { label: "distance" },
      y: { label: "total variation from independence", log: true },
      series: [{ name: "", points: indexed(profile, 1) }],
    });
  }
  return plots;
}

export function schedulePoints({
  schedule = [],
  schedule_stride: stride = 1,
  schedule_length: length,
}: Result): Point[] {
  return schedule.map((beta, index) => ({
    x: Math.min(index * stride, length ?? Infinity),
    y: beta,
  }));
}

function countPlots(result: Result): Plot[] {
  const { schedule, log_z: y, log_z_low: low, log_z_high: high, method } = result;
  const plots: Plot[] = [];
  if (schedule && schedule.length > 1) {
    plots.push({
      title: "The cooling schedule",
      x: { label: "step" },
      y: { label: "inverse temperature β" },
      series: [{ name: "", points: schedulePoints(result) }],
    });
  }
  if (typeof y === "number" && low !== high) {
    plots.push({
      title: "The estimate and its interval",
      x: { label: "" },
      y: { label: "ln Z", tight: true },
      categories: [method ?? ""],
      series: [{ name: "", style: "points", points: [{ x: 0, y, low, high }] }],
    });
  }
  return plots;
}

export function resultPlots({ command, result }: Outcome): Plot[] {
  if (command === "locality") return localityPlots(result);
  return command === "count" ? countPlots(result) : [];
}

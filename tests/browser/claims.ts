// What the lessons' texts say will be seen, held against the runs that they show.
import assert from "node:assert/strict";
import type { Result } from "../../harness/web/base/data";
import { VERMILION } from "../../harness/web/base/palette";
import type { Plot } from "../../harness/web/plots/plot";
import type { Visit } from "./visit";

/** Of the status line. Every other demonstration must end without an error. */
export const STATUSES: Partial<Record<string, RegExp>> = {
  "4 All at once": /infeasible/,
  "4 Its samples": /fail · total variation 0\.25\d?,/,
  "4 Its samples and error": /pass/,
  "6 Three filters": /pass/,
  "6 Two filters": /fail · total variation 0\.0(38|39|4)\d*, noise [\d.]+$/,
  "6 Two, on independent sets": /fail · total variation 0\.2[34]/,
  "7 No recovery": /blocked/,
  "7 No synchronizer": /not valid/,
  "8 Dependence": /distance 5 · dependence 0\.0208/,
  "9 Opposite layers": /distance 15 · dependence at least [\d.]+ · lower bound .* up to 7 rounds/,
  "10 Exact": /5,598,861 · ln Z = 15\.538/,
  "11 Two stops, two rounds": /violated.*vertex 2 decided 0, but vertex 3 decided 1/,
  "11 What went wrong": /violated/,
  "12 One in four": /violated.*vertex 0 decided 1, but vertex 2 decided 0/,
  "12 Four, until it fails": /violated/,
  "14 Only two values": /not valid.*there are \d tokens/,
  "16 No algorithm": /impossible.*a witness of 1 instance/,
  "17 No rounds, 4": /impossible · 4 views/,
  "17 One round, 7": /impossible · 210 views/,
};

/** What a demonstration has shown. */
export interface Shown {
  results: Result[];
  plots: Plot[];
  /** The checker's, by name. */
  measures: Partial<Record<string, number[]>>;
}

/** It is called while the demonstration is open, and may look up the lesson's earlier ones. */
type Claim = (visit: Visit, shown: Shown, earlier: Record<string, Shown>) => Promise<void> | void;

const heights = (plot: Plot) => plot.series.map(({ points }) => points.map(({ y }) => y ?? NaN));
const sent = ([result]: Result[]) => result.messages?.protocol ?? NaN;
const last = (values: number[]) => values[values.length - 1];

function assertRising(values: (number | undefined)[]): void {
  assert(
    values.slice(1).every((value, at) => (value ?? NaN) > (values[at] ?? NaN)),
    String(values),
  );
}

/** Something that is read after each of the first rounds. */
async function byRound<T>(visit: Visit, rounds: number, read: () => Promise<T>): Promise<T[]> {
  await visit.press("Home");
  const readings = [await read()];
  while (readings.length <= rounds) {
    await visit.press("ArrowRight");
    readings.push(await read());
  }
  return readings;
}

const ballSizes = (visit: Visit) =>
  byRound(visit, 3, async () => parseInt(await visit.field("sees")));

interface Server {
  role: string;
  term: number;
  commit: number;
  log: [number, string][];
}

async function serversAt(visit: Visit, milliseconds: number): Promise<Server[]> {
  await visit.seek(milliseconds);
  return (await visit.column("value", 5)).map((value) => JSON.parse(value) as Server);
}

const leadersOf = (servers: Server[]) => servers.filter(({ role }) => role === "leader");

const barsHaveLabels: Claim = async (visit) => {
  const labels = await visit.texts("figure .tick");
  assert.equal(new Set(labels).size, 36);
  assert(!labels.some((label) => label.includes("…")));
};

export const CLAIMS: Partial<Record<string, Claim>> = {
  "1 On a grid": async (visit) => assert.deepEqual(await ballSizes(visit), [1, 5, 13, 23]),
  "1 On a tree": async (visit) => assert.deepEqual(await ballSizes(visit), [1, 4, 13, 40]),
  "2 γ": (_, { results: [gamma] }, earlier) => {
    const [alpha, beta] = [earlier["α"].results[0], earlier["β"].results[0]];
    assertRising([beta, gamma, alpha].map(({ messages }) => messages?.control));
    assertRising([alpha, gamma, beta].map((result) => result.virtual_ms));
  },
  "2 The trade-off": (_, { plots }) => {
    const [packets, time] = plots.map(heights);
    packets[0].forEach((__, at) => {
      assertRising([1, 2, 0].map((series) => packets[series][at]));
      assertRising([0, 2, 1].map((series) => time[series][at]));
    });
  },
  "3 Cole–Vishkin": async (visit) => {
    const colours = await byRound(
      visit,
      9,
      async () => new Set(await visit.column("value", 16)).size,
    );
    assert.deepEqual([...colours.slice(0, 3), last(colours)], [16, 7, 5, 3]);
  },
  "3 As the ring grows": (_, { plots }) => {
    for (const rounds of heights(plots[0])) assert(last(rounds) - rounds[0] <= 8, String(rounds));
  },
  "5 As the degree grows": (_, { plots }) => {
    const [luby, metropolis] = heights(plots[0]);
    assert(last(luby) > 8 * luby[0] && last(metropolis) < 2 * metropolis[0]);
  },
  "6 Three filters": barsHaveLabels,
  "6 Two filters": barsHaveLabels,
  "7 Crash, recover": (_, { results }, earlier) => {
    for (const slower of [results[0], earlier["20% loss"].results[0]])
      assertRising([earlier["No faults"].results[0].virtual_ms, slower.virtual_ms]);
  },
  "8 Dependence": (_, { results }) => {
    const [first, second, third] = results[0].dependence_by_distance ?? [];
    assert(Math.abs(first / second - 2) < 1e-6 && Math.abs(second / third - 2) < 1e-6);
  },
  "8 Longer paths": (_, { results }) => {
    const [, one, two] = results.find(({ graph }) => graph?.vertices === 10_000)?.path_bounds ?? [];
    assert.deepEqual(
      [one, two].map((bound) => Math.floor(bound * 1000)),
      [988, 152],
    );
  },
  "9 Exact sample": async (visit) => {
    await visit.press("]");
    assert.deepEqual(await visit.texts(".inspector dt"), ["value"]);
  },
  "9 Opposite layers": (_, { results }) => assertRising([0.08, results[0].lower_bound ?? NaN]),
  "9 By length and degree": (_, { plots }) => {
    const [six, four] = heights(plots[0]);
    assertRising([last(four), 0.01, 0.08, Math.min(...six)]);
  },
  "10 No short fixed one": (_, { plots }) => {
    // At its worst, a step of d/n has the second moment cosh²(d/2).
    assert(Math.abs(Math.max(...heights(plots[0])[1]) - Math.cosh(2) ** 2) < 1e-9);
    const [fixed, knowing] = heights(plots[1]);
    assertRising([last(knowing), 12, 160 / (2 * Math.acosh(Math.sqrt(3))), last(fixed)]);
  },
  "10 Sandwich": async (visit, { results }) => {
    assertRising([results[0].log_z_low ?? NaN, 15.538, results[0].log_z_high ?? NaN]);
    assert.match(await visit.text(".status"), / [\d,]+ sweeps$/);
  },
  "10 Two schedules": (_, { results: [adaptive, fixed] }) =>
    assertRising([adaptive.schedule_length ?? NaN, fixed.schedule_length ?? NaN]),
  "10 As the graph grows": (_, { plots }) => {
    const [adaptive] = heights(plots[0]);
    const power = Math.log(last(adaptive) / adaptive[0]) / Math.log(16);
    assert(power > 0.3 && power < 0.7, String(adaptive));
  },
  "11 Two stops, two rounds": async (visit) => {
    await visit.press("End");
    assert.deepEqual((await visit.column("value", 4)).slice(2), ["0", "1"]);
  },
  "11 Two stops, three rounds": async (visit) => {
    await visit.press("[");
    const knows = await byRound(visit, 3, async () => (await visit.field("state")).includes("{0,"));
    assert.deepEqual(knows, [false, false, false, true]);
    await visit.press("ArrowLeft");
    const thoughts = (await visit.writings()).filter((text) => text.includes("="));
    assert.deepEqual(thoughts, ["known = {0, 1, 2, 3}", "known = {1, 2, 3}"]);
    assert.deepEqual(await visit.column("waits for", 2), Array(2).fill("nothing: it has stopped"));
  },
  "11 What went wrong": async (visit) => {
    assert.match(await visit.text(".story"), /FAULT stop 0/);
    assert((await visit.page.locator('.chain[d^="M"]').count()) >= 2);
  },
  "12 One in four": async (visit) => {
    await visit.press("End");
    assert.deepEqual(await visit.column("fault", 4), ["", "traitor", "", ""]);
    const [first, , third] = await visit.column("just read", 3);
    assert.deepEqual([first, third], ["1: 1", "1: 0"]);
    const words = await visit.writings();
    const sure = words.filter((text) => text.startsWith("is_sure"));
    assert.deepEqual([sure[0], sure[2]], ["is_sure = False", "is_sure = True"]);
    const kings = await byRound(visit, 4, async () =>
      (await visit.writings()).filter((text) => text.includes("king")),
    );
    assert.deepEqual(kings.flat(), [
      "r0 king",
      "r1 king",
      "r2 king",
      "r3 traitor king",
      "✓ traitor king",
    ]);
  },
  "12 Five, 100 runs": async (visit, { results }, earlier) => {
    assert.match(await visit.text(".replay > .notice"), /about all 100 runs/);
    assert(sent(results) > 90 * sent(earlier["One in five"].results));
  },
  "12 Four, until it fails": async (visit, { results }, earlier) => {
    assert.match(await visit.text(".replay > .notice"), /Run 1, .*the first 2 of 100 runs/);
    assert(sent(results) < 3 * sent(earlier["One in four"].results));
  },
  "13 No faults": async (visit) => assert.match(await visit.text(".status"), /valid · depth \d/),
  "13 Leader cut off": async (visit) => {
    const before = await serversAt(visit, 399);
    assert(before.slice(0, 2).some(({ role }) => role === "leader"));
    const [old, young] = leadersOf(await serversAt(visit, 1099));
    assert(young.term > old.term && young.commit > old.commit && old.log.length > old.commit + 1);
    const after = await serversAt(visit, 1500);
    assert.equal(leadersOf(after).length, 1);
    assert(after.every(({ log }) => log[old.log.length - 1][0] > old.term));
  },
  "13 No majority": async (visit) => {
    const committed = async (time: number) =>
      Math.max(...(await serversAt(visit, time)).map(({ commit }) => commit));
    assert.equal(await committed(1099), await committed(400));
    assertRising([await committed(1099), await committed(1500)]);
  },
  "13 Leader restarts": async (visit) => {
    assert.equal((await serversAt(visit, 399))[0].role, "leader");
    await serversAt(visit, 500);
    assert.deepEqual(await visit.column("waits for", 1), ["a fresh start at 900.0 ms"]);
    assert.equal((await serversAt(visit, 1500))[0].role, "follower");
    assert.deepEqual(await visit.column("fault", 1), ["restarted"]);
  },
  "14 Scrambled in round 12": async (visit) => {
    const rings = await byRound(visit, 14, async () => {
      const tokens = await visit.column("value", 8);
      const words = await visit.writings();
      const [counters, heard] = ["counter = ", "heard = "].map((name) =>
        words.filter((text) => text.startsWith(name)).map((text) => text.slice(name.length)),
      );
      return { tokens, counters, heard };
    });
    for (const [round, { tokens, counters, heard }] of [...rings.entries()].slice(1)) {
      const byRule = counters.map((own, v) => String(Number((own === heard[v]) === (v === 0))));
      assert.deepEqual(tokens, byRule, `round ${round}`);
      // What a vertex hears is what its predecessor shows, unless that has just been scrambled.
      const scrambled = [...counters.keys()].filter((v) => counters[v] !== heard[(v + 1) % 8]);
      assert.deepEqual(scrambled, round === 12 ? [2, 5, 7] : []);
    }
  },
  "14 Its tokens": (_, { measures: { tokens = [] } }) => {
    const rises = tokens.flatMap((count, round) => (count > tokens[round - 1] ? [round] : []));
    assert.deepEqual([tokens[1] > 1, tokens[11], rises, last(tokens)], [true, 1, [12], 1]);
  },
  "14 Only two values": (_, { measures: { tokens = [] } }) =>
    assert.equal(new Set(tokens.slice(1)).size, 1),
  "15 New links": async (visit, { measures: { clashes = [] } }) => {
    assert.deepEqual([clashes[9], clashes[10] > 0, last(clashes)], [0, true, 0]);
    assert((await visit.texts(".legend li")).includes("conflict"));
    const marked = await byRound(visit, 11, async () => (await visit.pixelsOf(VERMILION)) > 100);
    assert.deepEqual(marked, clashes.slice(0, 12).map(Boolean));
    await visit.press("Home", "]", "l", "l");
    assert.deepEqual(
      [await visit.text(".inspector h3"), await visit.field("link")],
      ["Link 0 – 4", "not there now"],
    );
    await visit.press("End");
    assert.equal(await visit.field("link"), "up");
  },
  "15 Churn": async (visit) => {
    await visit.press("End");
    assert((await visit.column("waits for", 20)).includes("nothing: it is away"));
  },
  "15 Cut off": async (visit) => {
    assert((await visit.texts(".legend li")).includes("link not there now"));
    const routes = await byRound(visit, 11, () => visit.field("value"));
    const toThree = routes.slice(5).map((text) => (JSON.parse(text) as number[][])[3]);
    assert.deepEqual(
      [toThree[0], toThree[6]],
      [
        [1, 1],
        [7, 0],
      ],
    );
    // What 3 sent in round 5 went with the link.
    const senders = await byRound(visit, 6, () => visit.texts('[data-field="just read"] b'));
    assert.deepEqual(senders.slice(5), [["1:", "3:"], ["1:"]]);
    assert((await visit.pixelsOf(VERMILION)) > 0);
  },
  "15 Counting to infinity": (_, { measures }) =>
    assert.equal(Math.max(...(measures.longest_route ?? [])), 15),
  "15 Poison reverse": (_, { measures }) =>
    assert.equal(Math.max(...(measures.longest_route ?? [])), 3),
  "16 On a lift": (_, { results }, earlier) =>
    assert.deepEqual(
      results[0].outputs?.[0],
      earlier["A vertex cover"].results[0].outputs?.[0].flatMap((it) => [it, it, it]),
    ),
  "17 No rounds, 4": async (visit, { results }) => {
    const views = results[0].witness?.flatMap((instance) => instance.views) ?? [];
    const fills = await visit.page.$$eval(".instances circle", (all) =>
      all.map((circle) => circle.getAttribute("fill")),
    );
    assert.deepEqual([...new Set(views)], ["A", "B", "C", "D"]);
    assert.deepEqual(
      fills.map((fill) => fills.indexOf(fill)),
      views.map((view) => views.indexOf(view)),
    );
  },
  "17 One round, 6": (_, { results }) => assert.equal(results[0].possible, true),
};

import type { Outcome, Result } from "../base/data";
import { commas, counted, figure, moment } from "../base/words";

/** When the run ended, in nanoseconds, if the result says. */
export function finishOf({ status, virtual_ms: time }: Result): number | undefined {
  return time && (status === "complete" || status === "violated")
    ? Math.round(time * 1e6)
    : undefined;
}

/** To five digits, and rounded so that it still bounds what it did. */
function bound(value: number, outwards: (value: number) => number): string {
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) - 4);
  return figure(
    Number((outwards(Number((value / unit).toPrecision(14))) * unit).toPrecision(5)),
    5,
  );
}

function countFacts({
  log_z: middle,
  log_z_low: low,
  log_z_high: high,
  count,
  guarantee,
  sweeps,
}: Result): string[] {
  const from = typeof low === "number" && bound(low, Math.floor);
  const to = typeof high === "number" && bound(high, Math.ceil);
  const facts: string[] = [];
  if (count && count.length <= 24) facts.push(`Z = ${BigInt(count).toLocaleString("en")}`);
  if (typeof middle === "number") facts.push(`ln Z = ${figure(middle, 5)}`);
  const subject = typeof middle === "number" ? "" : "ln Z ";
  if (from && to && low !== high) facts.push(`${subject}from ${from} to ${to}`);
  else if (from && !to) facts.push(`${subject}at least ${from}`);
  else if (to && !from) facts.push(`${subject}at most ${to}`);
  if (facts.length > 0 && guarantee) facts.push(guarantee.kind);
  if (facts.length > 0 && sweeps) facts.push(counted(sweeps, "sweep"));
  return facts;
}

function runFacts({ command, result }: Outcome, byEvents: boolean): string[] {
  const facts: string[] = [];
  if (result.verdict) facts.push(`verdict: ${result.verdict}`);
  else if (result.status) facts.push(result.status.replace("-", " "));
  if (typeof result.valid === "boolean") facts.push(result.valid ? "valid" : "not valid");
  if (result.audit) facts.push(`audit: ${result.audit}`);
  if (command === "verify" && typeof result.total_variation === "number") {
    facts.push(
      `total variation ${figure(result.total_variation, 3)}, noise ${figure(result.noise_floor ?? 0, 2)}`,
    );
  }
  if (result.infeasible)
    facts.push(result.samples === 1 ? "infeasible" : `${commas(result.infeasible)} infeasible`);
  if (command === "verify") return facts;
  if (result.rounds)
    facts.push(byEvents ? `depth ${commas(result.rounds)}` : counted(result.rounds, "round"));
  if (result.operations?.invoked) facts.push(counted(result.operations.invoked, "operation"));
  const { messages } = result;
  if (messages?.protocol) facts.push(counted(messages.protocol, "message"));
  if (messages?.servers) facts.push(counted(messages.servers, "message"));
  if (messages?.control) facts.push(`${commas(messages.control)} control`);
  if (messages?.dropped) facts.push(`${commas(messages.dropped)} lost`);
  // Where a run gets stuck, its packets are under way for a while after that.
  const preface = finishOf(result) === undefined ? "last step at " : "";
  if (result.virtual_ms) facts.push(preface + moment(Math.round(result.virtual_ms * 1e6)));
  return facts;
}

/** The outcome in one line. A run `byEvents` has no rounds, only a longest chain of causes. */
export function headline(outcome: Outcome, byEvents = false): string {
  const { command, result } = outcome;
  // A search claims here just what it prints.
  if (command === "hunt" || command === "explore")
    return /^result +(.*(\n .*)*)/m.exec(outcome.summary)?.[1].replace(/\n +/g, " · ") ?? "";
  if (command === "grade") {
    const cases = result.submissions?.[0].cases;
    const passed = cases?.filter((it) => it.passed).length;
    return cases ? `${passed} of ${counted(cases.length, "case")} passed` : "";
  }
  if (command === "locality" && result.dependence !== undefined) {
    const least = `lower bound ${figure(result.lower_bound ?? 0, 3)} up to ${counted(result.rounds ?? 0, "round")}`;
    const dependence = `dependence ${result.samples ? "at least " : ""}${figure(result.dependence, 3)}`;
    return `distance ${result.distance ?? "∞"} · ${dependence} · ${least}`;
  }
  if (typeof result.possible === "boolean") {
    const witness = result.witness && `a witness of ${counted(result.witness.length, "instance")}`;
    const facts = [result.possible ? "possible" : "impossible", counted(result.views ?? 0, "view")];
    return [...facts, witness].filter(Boolean).join(" · ");
  }
  if (command === "count") return countFacts(result).join(" · ");
  return runFacts(outcome, byEvents).join(" · ");
}

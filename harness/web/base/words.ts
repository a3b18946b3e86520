import { format } from "d3-format";

const SUPERSCRIPTS: Record<string, string> = { "-": "⁻", "+": "" };
[..."⁰¹²³⁴⁵⁶⁷⁸⁹"].forEach((raised, digit) => (SUPERSCRIPTS[digit] = raised));

export const commas = format(",");

/** A number to `digits` significant digits, with a power of ten where it is very large or small. */
export function figure(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e6)) {
    return format(Number.isInteger(value) ? "," : `,.${digits}~r`)(value).replace("-", "−");
  }
  const [mantissa, exponent] = format(`.${digits - 1}~e`)(value).split("e");
  const power = `10${[...exponent].map((sign) => SUPERSCRIPTS[sign]).join("")}`;
  return mantissa === "1" ? power : `${mantissa.replace("-", "−")}×${power}`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${commas(count)} ${count === 1 ? noun : plural}`;
}

/** A virtual time, given in nanoseconds. */
export function moment(time: number): string {
  if (time >= 1e10) return `${(time / 1e9).toFixed(2)} s`;
  if (time > 0 && time < 1e5) return `${(time / 1e3).toFixed(1)} µs`;
  return `${(time / 1e6).toFixed(1)} ms`;
}

/** The first few names, and how many more there are. */
export function listed(names: string[], most = 6): string {
  const rest = names.length > most ? ` and ${commas(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + rest;
}

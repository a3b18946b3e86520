// The text under "more options": lines such as "burst 4", "--burst=4" or, for a flag, "curve".
import type { Options } from "../base/data";

const QUOTED = /^"(.*)"$/;

export function parseOptions(text: string): Options {
  const options = new Map<string, string | string[]>();
  for (const line of text.split("\n")) {
    const [, name, given] = /^\s*-*([^\s=]+)\s*=?\s*(.*?)\s*$/.exec(line) ?? [];
    if (!name) continue;
    const value = given === "" ? "true" : given.replace(QUOTED, "$1");
    const earlier = options.get(name);
    options.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(options);
}

/** What `parseOptions` reads back as these options. */
export function writeOptions(options: [string, Options[string]][]): string {
  const lineOf = (name: string, value: string) => {
    if (value === "true") return name;
    return QUOTED.test(value) || /^$|^[\s=]|\s$/.test(value)
      ? `${name} "${value}"`
      : `${name} ${value}`;
  };
  return options
    .flatMap(([name, values]) => [values].flat().map((value) => lineOf(name, value)))
    .join("\n");
}

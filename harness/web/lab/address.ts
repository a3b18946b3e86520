// The part of the address after the #, as in #3.2?tab=Traffic&ns=25000000&select=4.
import type { Request } from "../base/data";
import { type Selection, SPEEDS } from "../replay/player";
import { type Tab, TABS } from "../views/board";

/** How a run is being looked at. Without a `time` it plays. */
export interface Viewpoint {
  tab?: Tab;
  time?: number;
  selection?: Selection;
  speed?: number;
  /** It plays on from the `time`. */
  plays?: boolean;
}

export interface Address extends Viewpoint {
  /** "own", or the numbers of a lesson and a demonstration. */
  place: string;
  /** Where it is not the place's own. */
  setup?: Request;
  /** The one that was drawn, for a set-up that names none. */
  seed?: string;
  /** Those that the set-up names, as they were when it ran. */
  files?: Record<string, string>;
}

/** Enough for a drawing. Larger files stay in the tab that uploaded them. */
const LARGEST_CARRIED = 8000;

function isOptions(value: unknown): boolean {
  return (
    value instanceof Object &&
    Object.values(value)
      .flat()
      .every((text) => typeof text === "string")
  );
}

/** An address may have been cut short or mistyped, and then has no set-up. */
function readSetup(text: string): Pick<Address, "setup" | "files"> {
  try {
    const {
      command,
      options,
      tables = {},
      files = {},
    } = JSON.parse(text) as Request & { files?: Record<string, string> };
    const lists = Object.values(tables);
    if (!["run", "sample", "verify", "count", "locality", "synthesize"].includes(command))
      return {};
    if (!lists.every(Array.isArray) || ![options, files, ...lists.flat()].every(isOptions))
      return {};
    return { setup: { command, options, tables }, files };
  } catch {
    return {};
  }
}

export function readAddress(hash: string): Address {
  const [place, query] = hash.slice(1).split(/\?(.*)/);
  const values = new URLSearchParams(query);
  const ends = values.get("select")?.match(/\d+/g)?.slice(0, 2).map(Number);
  return {
    place,
    ...readSetup(values.get("setup") ?? ""),
    seed: values.get("seed") ?? undefined,
    tab: TABS.find((tab) => tab === values.get("tab")),
    time: values.has("ns") ? Number(values.get("ns")) || 0 : undefined,
    speed: SPEEDS.find((speed) => String(speed) === values.get("speed")),
    selection: values.has("select") ? ((ends ?? null) as Selection) : undefined,
  };
}

export function writeAddress(address: Address): string {
  const { place, setup, seed, files = {}, tab, time, speed, selection } = address;
  const values = new URLSearchParams();
  if (tab) values.set("tab", tab);
  if (time !== undefined) values.set("ns", String(Math.floor(time)));
  if (speed !== undefined) values.set("speed", String(speed));
  if (selection !== undefined) values.set("select", selection?.join("-") ?? "none");
  if (seed) values.set("seed", seed);
  if (setup) {
    const small = Object.entries(files).filter(([, bytes]) => bytes.length <= LARGEST_CARRIED);
    values.set("setup", JSON.stringify({ ...setup, files: Object.fromEntries(small) }));
  }
  return `#${[place, values.toString()].filter(Boolean).join("?")}`;
}

// Work in the browser's storage.
import { unpacked } from "./links";
import type { Starter } from "./site";
import { parseWork, type Work } from "./work";

/** Each site has its own, though several may share a host. */
const PREFIX = `locus ${location.pathname.replace(/index\.html$/, "")} `;
const unstored = new Map<string, string>();

/** Returns whether it will outlast a reload, which a browser may refuse. */
export function store(name: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + name, text);
    unstored.delete(name);
    return true;
  } catch {
    unstored.set(name, text);
    return false;
  }
}

export function stored(name: string): string | undefined {
  try {
    return unstored.get(name) ?? localStorage.getItem(PREFIX + name) ?? undefined;
  } catch {
    return undefined;
  }
}

export const storeWork = (id: string, work: Work) => store(`work ${id}`, JSON.stringify(work));
export const storedWork = (id: string) => parseWork(stored(`work ${id}`) ?? "");

/** Tells of the id of any work that another tab of the browser changes. */
export function onStoredElsewhere(act: (id: string) => void): void {
  const start = `${PREFIX}work `;
  addEventListener("storage", ({ key }) => key?.startsWith(start) && act(key.slice(start.length)));
}

const storedLinks = () => stored("links")?.split(" ") ?? [];

/** The work of each link that was opened here, as it came. */
export function linkStarters(): Starter[] {
  return storedLinks().flatMap((text, index) => {
    const work = unpacked(text);
    const title = `Link ${index + 1}: ${Object.keys(work?.files ?? {}).at(0) ?? "no files"}`;
    return work ? [{ ...work, id: `link-${index + 1}`, title, group: "From links" }] : [];
  });
}

/** Returns the id of its starter, or nothing if the link is damaged. */
export function adoptLink(text: string): string | undefined {
  if (!/^[\w-]+$/.test(text) || !unpacked(text)) return undefined;
  const links = [...new Set([...storedLinks(), text])];
  store("links", links.join(" "));
  return `link-${links.indexOf(text) + 1}`;
}

// Work as the end of an address.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { LARGEST_WORK, parseWork, type Work } from "./work";

export function packed({ files, line }: Work): string {
  const bytes = strToU8(JSON.stringify({ files, line }));
  if (bytes.length > LARGEST_WORK) throw new Error("A link holds at most 1 MB. Use Save instead.");
  return btoa(strFromU8(deflateSync(bytes, { level: 9 }), true))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

export function unpacked(text: string): Work | undefined {
  try {
    const bytes = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
    return parseWork(strFromU8(inflateSync(bytes, { out: new Uint8Array(LARGEST_WORK) })));
  } catch {
    return undefined;
  }
}

// Uploaded and drawn files. Each is read at once, so that it stays as it was whatever happens on
// the disk, and is held as a text with one letter for each byte.
import type { Request } from "../base/data";
import { keep, kept } from "./shelf";

export async function bytesOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

/** Returns whether it will outlast a reload. */
export function keepFile(name: string, bytes: string): boolean {
  return keep(`file ${name}`, bytes);
}

export function keptFile(name: string): string | undefined {
  return (kept(`file ${name}`) as string | null) ?? undefined;
}

/** Those that the request's options name. */
export function filesOf({ options }: Request): Record<string, string> {
  const names = Object.values(options)
    .flat()
    .flatMap((value) => [value, value.slice(value.indexOf("=") + 1)]);
  const found = names.flatMap((name) => {
    const bytes = keptFile(name);
    return bytes === undefined ? [] : [[name, bytes] as const];
  });
  return Object.fromEntries(found);
}

export function arraysOf(request: Request): Record<string, Uint8Array<ArrayBuffer>> {
  const arrayOf = (bytes: string) => Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  return Object.fromEntries(
    Object.entries(filesOf(request)).map(([name, bytes]) => [name, arrayOf(bytes)]),
  );
}

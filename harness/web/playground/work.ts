// The files and the command line that a user works on.

export interface Work {
  files: Record<string, string>;
  line: string;
  /** Those files that a command wrote and nobody has changed. A later one may replace them. */
  written?: string[];
}

/** In bytes, for a file that is edited, and for all that a link or a ZIP file holds. */
export const LARGEST_WORK = 1 << 20;
export const COMMAND_FILE = "command.sh";

/** Such a name is safe in a ZIP file, and no command takes it for an option or a generator. */
export function isFileName(name: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .()+-]{0,80}\.\w+$/u.test(name) && name !== COMMAND_FILE;
}

export function parseWork(text: string): Work | undefined {
  try {
    const { files, line, written = [] } = JSON.parse(text) as Work;
    const entries = Object.entries(files);
    const isSound = entries.every(([name, it]) => isFileName(name) && typeof it === "string");
    if (!isSound || entries.length > 100 || typeof line !== "string") return undefined;
    return { files, line, written: written.filter((name) => Object.hasOwn(files, name)) };
  } catch {
    return undefined;
  }
}

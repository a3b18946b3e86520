import { type ChildProcess, execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Result } from "../../harness/web/base/data";

const PROGRAM = process.env.LOCUS ?? join(process.cwd(), "build/locus");

/** Where commands and labs run. It is removed at the end. */
export const scratch = mkdtempSync(join(tmpdir(), "locus-test-"));
const children: ChildProcess[] = [];
process.on("exit", () => {
  for (const child of children) child.kill();
  rmSync(scratch, { recursive: true });
});

export function write(name: string, content: string): string {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** Runs a line as a user's shell would, with `locus` on the PATH. */
export function shell(line: string): { status: number | null; stdout: string; stderr: string } {
  const env = { ...process.env, PATH: `${dirname(PROGRAM)}:${process.env.PATH}` };
  return spawnSync("sh", ["-c", line], { cwd: scratch, env, encoding: "utf8", timeout: 600_000 });
}

export function inBackground(...words: string[]): Promise<{ stderr: string }> {
  const running = promisify(execFile)(PROGRAM, words, { cwd: scratch });
  children.push(running.child);
  return running;
}

export function resultOf(
  line: string,
): Result & { outputs: unknown[][]; bits: { protocol: number; control: number } } {
  return JSON.parse(shell(`${line} --json`).stdout) as ReturnType<typeof resultOf>;
}

export interface RunningLab {
  address: string;
  /** Presses Ctrl-C, and gives the exit status. */
  close(): Promise<unknown>;
}

export function openLab(...options: string[]): Promise<RunningLab> {
  const lab = spawn(PROGRAM, ["lab", "--port", "0", ...options], {
    cwd: scratch,
    stdio: ["ignore", "ignore", "pipe"],
  });
  children.push(lab);
  const exit = once(lab, "exit");
  const close = async () => {
    lab.kill("SIGINT");
    return (await exit)[0] as unknown;
  };
  return new Promise((resolve, reject) => {
    let log = "";
    lab.stderr.on("data", (text) => {
      const address = /http:\S+\//.exec((log += String(text)))?.[0];
      if (address) resolve({ address, close });
    });
    void exit.then(() => reject(new Error(log)));
  });
}

import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** The system's own Chromium, headless, and kept from calling home. */
export function launch(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium, firefox } from "playwright-core";
import { scratch } from "./program";

export const downloadsPath = join(scratch, "downloads");
mkdirSync(downloadsPath);

function onPath(program: string): string {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    downloadsPath,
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

function launchFirefox(): Promise<Browser> {
  return firefox.launch({
    // Any other channel needs Playwright's own build of Firefox.
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
    downloadsPath,
    // This one cannot be told for each page.
    firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
  });
}

/** The system's own Chromium, or Firefox if LOCUS_BROWSER says so: headless, and kept from calling home. */
export function launch(): Promise<Browser> {
  return process.env.LOCUS_BROWSER === "firefox" ? launchFirefox() : launchChromium();
}

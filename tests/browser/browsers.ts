import { execFileSync } from "node:child_process";
import { type Browser, chromium, firefox } from "playwright-core";

function onPath(program: string): string {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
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
    // This one cannot be told for each page.
    firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
  });
}

/** The system's own Chromium, or Firefox if LOCUS_BROWSER says so: headless, and kept from calling home. */
export function launch(): Promise<Browser> {
  return process.env.LOCUS_BROWSER === "firefox" ? launchFirefox() : launchChromium();
}

import { type Browser, launch } from "puppeteer-core";
import { scratch, shell } from "./program";

/** The system's own. Puppeteer drives it, since Playwright needs a newer one than Debian 12 has. */
export function launchFirefox(): Promise<Browser> {
  return launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? shell("command -v firefox-esr").stdout.trim(),
    defaultViewport: { width: 1280, height: 720 },
    timeout: 120_000,
    extraPrefsFirefox: {
      "ui.prefersReducedMotion": 1,
      "browser.download.folderList": 2,
      "browser.download.dir": scratch,
    },
  });
}

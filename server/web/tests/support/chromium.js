// The browser that is installed on this machine.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function chromiumOptions(...flags) {
  return {
    executablePath:
      process.env.CHROMIUM ??
      process.env.PATH.split(delimiter)
        .map((folder) => join(folder, "chromium"))
        .find(existsSync),
    args: ["--disable-gpu", "--disable-quic", "--no-proxy-server", ...flags],
  };
}

export function launchChromium(...flags) {
  return chromium.launch(chromiumOptions(...flags));
}

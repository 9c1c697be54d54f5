// Draws app/icon-*.png from icon.svg. They fill the square, with a margin that a phone may cut off.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launchChromium } from "./chromium.js";

const svg = readFileSync(new URL("../../icon.svg", import.meta.url), "utf8");
const ground = svg.match(/<rect[^>]* fill="([^"]+)"/)[1];
const browser = await launchChromium("--host-resolver-rules=MAP * ~NOTFOUND");
for (const side of [192, 512]) {
  const page = await browser.newPage({ viewport: { width: side, height: side } });
  await page.setContent(`<body style="margin: 13vw; background: ${ground}">${svg}</body>`);
  await page.screenshot({ path: fileURLToPath(new URL(`../../app/icon-${side}.png`, import.meta.url)) });
}
await browser.close();

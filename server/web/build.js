// Makes `dist/`, which is committed so that cargo alone can build the server. `--check` only compares.

import { readFileSync } from "node:fs";
import { build } from "esbuild";

const isCheck = process.argv.includes("--check");
const { outputFiles = [] } = await build({
  entryPoints: [
    { in: "src/main.js", out: "page" },
    { in: "styles/page.css", out: "page" },
  ],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  charset: "utf8",
  target: ["safari15", "chrome92", "firefox91"],
  write: !isCheck,
});

for (const { path, text } of outputFiles) {
  if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date. Run \`npm run build\`.`);
}

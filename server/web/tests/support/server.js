// The real binary as a server, and as a terminal client.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY =
  process.env.NOUGHTS_BINARY ?? fileURLToPath(new URL("../../../../target/debug/noughts", import.meta.url));

const folders = [];
const children = [];
process.on("exit", () => {
  // A test that has failed may run on, and start a program after its own have been stopped.
  children.forEach((child) => child.kill("SIGKILL"));
  folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
});

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "noughts-page-")));
  return folders.at(-1);
}

/** Runs a program. `says(pattern)` waits for output that matches, after the last match. */
export function run(program, args, env) {
  const child = spawn(program, args, { env });
  children.push(child);
  const exited = once(child, "close");
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (data) => (output[stream] += data));
  return {
    type: (line) => child.stdin.write(`${line}\n`),
    async says(pattern, stream = "stdout") {
      const signal = AbortSignal.timeout(30_000);
      while (!pattern.test(output[stream])) {
        await once(child[stream], "data", { signal }).catch(() => {
          throw new Error(`${program} never said ${pattern}:\n${output.stdout}${output.stderr}`);
        });
      }
      const match = output[stream].match(pattern);
      output[stream] = output[stream].slice(match.index + match[0].length);
      return match;
    },
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      await exited;
    },
  };
}

export function noughts(...args) {
  return run(BINARY, args, { NOUGHTS_HOME: scratchFolder() });
}

/** A computer whose terminal client keeps its player from one run to the next. */
export function computer(server) {
  const env = { NOUGHTS_HOME: scratchFolder() };
  return (...args) => run(BINARY, [...args, "--server", server.url], env);
}

export async function startServer(...flags) {
  const server = {
    port: 0,
    data: scratchFolder(),
    /** Starts it again, on the same port. */
    async start() {
      const process = noughts(
        "serve",
        "--listen",
        `127.0.0.1:${server.port}`,
        "--data",
        server.data,
        "--no-rate-limits",
        ...flags,
      );
      server.stop = process.stop;
      server.port = Number((await process.says(/listening on http:\/\/[\d.]+:(\d+)\D/))[1]);
      server.url = `http://127.0.0.1:${server.port}/`;
    },
  };
  await server.start();
  return server;
}

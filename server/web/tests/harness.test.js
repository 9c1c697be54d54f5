// The tests' own surroundings.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

test("a file whose tests leave a server running ends, and says why it failed", () => {
  const mishaps = fileURLToPath(new URL("support/mishaps.js", import.meta.url));
  const env = { ...process.env, PATIENCE_MS: "2000", NODE_TEST_CONTEXT: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, [mishaps], {
    env,
    encoding: "utf8",
    timeout: 120_000,
  });
  assert.equal(status, 1);
  assert.match(stdout, /cannot close/);
  assert.match(stderr, /Still open after the last test/);
});

// The recorded conversations, which the terminal runs too. Their README gives their form.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

const FOLDER = new URL("../../../client-cli/conversations/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");
const start = JSON.parse(read("start.json"));

const conversations = [];
for (const name of readdirSync(FOLDER).filter((name) => name.endsWith(".jsonl"))) {
  for (const [index, line] of read(name).split("\n").entries()) {
    if (!line) continue;
    const step = { ...JSON.parse(line), place: `${name}:${index + 1}` };
    if (step.conversation) conversations.push([]);
    if (step.only !== "terminal") conversations.at(-1).push(step);
  }
}
assert.notEqual(conversations.length, 0);

for (const steps of conversations) {
  test(steps[0].conversation, async () => {
    // The page keeps its state in its modules, so each conversation loads them in a thread of its own.
    const worker = new Worker(new URL("support/conversation.js", import.meta.url), {
      workerData: { start, steps },
    });
    assert.deepEqual(await once(worker, "message"), [steps.length]);
  });
}

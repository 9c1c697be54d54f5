// Wording that depends on numbers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DAY_MS, roughly } from "../src/lib/words.js";

const MINUTE_MS = 60_000;

test("a fresh turn reads as its whole number of days, and the last hours as they are", () => {
  for (const [ms, words] of [
    [3 * DAY_MS - 59 * MINUTE_MS, "3 days"],
    [3 * DAY_MS - 60 * MINUTE_MS, "2 days"],
    [2 * DAY_MS - 5 * MINUTE_MS, "2 days"],
    [2 * DAY_MS - 60 * MINUTE_MS, "47 hours"],
    [DAY_MS - 5 * MINUTE_MS, "1 day"],
    [121 * MINUTE_MS, "3 hours"],
    [61 * MINUTE_MS, "61 minutes"],
    [-1, "1 minute"],
  ])
    assert.equal(roughly(ms), words);
});

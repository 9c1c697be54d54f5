// Wording that depends on numbers and variants.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathIn } from "../src/lobby/invite-code.js";
import { DAY_MS } from "../src/lib/basics.js";
import { outcome } from "../src/lib/outcome.js";
import { VARIANTS, ordinal, roughly } from "../src/lib/words.js";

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

test("a win by a line names its length in every variant", () => {
  for (const variant of [...Object.keys(VARIANTS), "6x7x4"]) {
    const game = { variant, x: { id: "a", name: "Ada" }, o: { id: "b", name: "Bob" }, moves: [] };
    const { detail } = outcome(game, { winner: "x", reason: "line" });
    assert.match(detail, /(three|three boards|five|4) in a row\.$/i, variant);
  }
});

test("an invite is found in whatever was typed or pasted", () => {
  const forms = [
    "K7M2-QX9A",
    "Code K7M2-QX9A",
    "Your code is: “k7m2 – qx9a”. Have fun!",
    "code k7m2 qx9a",
    "Tomorrow then. K7M2QX9A",
    "Ｋ７Ｍ２－ＱＸ９Ａ",
    "\u200eK7M2\u200b-QX9A\n",
    "k 7 m 2 q x 9 a",
  ];
  for (const typed of forms) assert.equal(pathIn(typed), "join/k7m2qx9a", typed);
  assert.equal(pathIn("Play me: <HTTPS://example.org/JOIN/K7M2-QX9A>."), "join/k7m2-qx9a");
  assert.equal(pathIn("game h3n8c1vq0z7k"), "game/h3n8c1vq0z7k");
  assert.equal(pathIn("example.org/tournament/h3n8c1vq0z7k"), "tournament/h3n8c1vq0z7k");
  assert.equal(pathIn(" … "), "");
});

test("a rank reads as in English", () => {
  const ranks = [1, 2, 3, 4, 11, 12, 13, 21, 112, 1000];
  assert.equal(ranks.map(ordinal).join(" "), "1st 2nd 3rd 4th 11th 12th 13th 21st 112th 1000th");
});

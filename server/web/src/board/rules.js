// Each variant's rules, in a few sentences and a picture.

import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { knowsRules, variantGoal } from "../lib/words.js";
import { samplePicture, variantPicture } from "./samples.js";

/** @import { Sample } from "./samples.js" */

/** No board has a longer side. */
const LONGEST_LINE = 20;
const TURNS = "Take turns to mark an empty cell. X starts.";
const SWAP2 =
  "With swap2, the first player lays X, O and X. The second then takes X, takes O, or lays one more O and X and lets the first choose. O moves next. Since the other player picks, lay stones that favour neither side.";

/** @type {Record<string, { sentences: string[], caption: string, sample?: Sample }>} */
const RULES = {
  classic: {
    sentences: [TURNS, "Three in a row wins: across, down or diagonally. A full board is a draw."],
    caption: "X wins.",
  },
  misere: {
    sentences: [
      TURNS,
      "Whoever makes three in a row loses: across, down or diagonally. A full board is a draw.",
    ],
    caption: "X has made a line, so O wins.",
    sample: { variant: "misere", side: 3, moves: [4, 0, 3, 8, 5], line: [3, 4, 5] },
  },
  gomoku: {
    sentences: [
      TURNS,
      "Five or more in a row wins: across, down or diagonally.",
      "Block a row of three that is open at both ends, since an open four cannot be stopped.",
      SWAP2,
    ],
    caption: "X wins with five.",
  },
  exact5: {
    sentences: [
      TURNS,
      "Exactly five in a row wins: across, down or diagonally. Six or more do not win, and play goes on.",
      SWAP2,
    ],
    caption: "X wins with exactly five.",
  },
  ultimate: {
    sentences: [
      "Three in a row wins a small board. Three small boards in a row win the game.",
      "Your cell’s place in its small board picks the board in which your opponent must play.",
      "If that board is won or full, they may play in any other. X starts anywhere.",
    ],
    caption: "X took a top right cell, so O must play in the top right board.",
    sample: { side: 9, moves: [32], boards: ".........", target: 2 },
  },
};

/** @param {string} variant */
export function rulesView(variant) {
  if (!knowsRules(variant)) return h("p.soft", {}, variantGoal(variant));
  const { sentences, caption, sample } = lookUp(RULES, variant) ?? sizedRules(Number(variant.split("x")[2]));
  return h(
    "div.rules",
    {},
    h("figure", {}, sample ? samplePicture(sample) : variantPicture(variant), h("figcaption", {}, caption)),
    sentences.map((sentence) => h("p", {}, sentence)),
  );
}

/** @param {number} length Of a winning line. */
function sizedRules(length) {
  const side = Math.min(length, LONGEST_LINE) + 1;
  const line = Array.from({ length: side - 1 }, (_, step) => step * (side + 1));
  return {
    sentences: [TURNS, `${length} or more in a row wins: across, down or diagonally.`],
    caption: "X wins.",
    sample: { side, line, moves: line.flatMap((cell) => [cell, cell + 1]).slice(0, -1) },
  };
}

// A small picture for each variant.

import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { mover } from "../lib/game.js";
import { canDraw, withMoves } from "./geometry.js";
import { picture } from "./picture.js";

/**
 * @import { Board } from "../protocol.js"
 * @typedef {{ variant?: string, side: number, moves: number[], line?: number[], boards?: string, target?: number }} Sample
 */

/** @type {Record<string, Sample>} */
const SAMPLES = {
  classic: { side: 3, moves: [0, 2, 4, 3, 8], line: [0, 4, 8] },
  ultimate: { side: 9, moves: [10, 40, 16, 34, 64, 56, 46, 76, 24], boards: "x...o...x" },
  gomoku: { side: 7, moves: [24, 25, 18, 17, 30, 31, 12, 23, 36], line: [12, 18, 24, 30, 36] },
  exact5: { side: 7, moves: [22, 16, 23, 17, 24, 31, 25, 32, 26], line: [22, 23, 24, 25, 26] },
  misere: { side: 3, moves: [4, 0, 8, 1, 3, 5] },
  custom: { side: 5, moves: [12, 7, 13, 11, 16, 8] },
};

/** @param {string} variant */
export function variantPicture(variant) {
  return samplePicture(lookUp(SAMPLES, variant) ?? SAMPLES.custom);
}

/** @param {Sample} sample */
export function samplePicture({ variant = "", side, moves, line, boards, target }) {
  const board = withMoves({ variant, rows: side, cols: side, board: "", moves, boards, target }, moves);
  const turn = target === undefined ? undefined : mover(moves.length);
  return thumbnail({ ...board, turn, result: line && { reason: "line", line } });
}

/** @param {Board} board */
export function thumbnail(board) {
  return h("span.thumbnail", {}, canDraw(board) && picture(board));
}

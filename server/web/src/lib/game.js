// What can be read from a game's state, whoever is looking at it.

/** @import { Game, Mark } from "../protocol.js" */

/** @type {Mark[]} */
export const MARKS = ["x", "o"];

/**
 * @param {Mark} mark
 * @returns {Mark}
 */
export function other(mark) {
  return mark === "x" ? "o" : "x";
}

/**
 * Whose move the one at this index of `moves` is.
 * @param {number} ply
 */
export function mover(ply) {
  return MARKS[ply % 2];
}

/**
 * The rule by which a game opens. A state has it in `opened`, and terms have it in `opening`.
 * @param {{ opened?: { rule: string } | null, opening?: unknown }} game
 */
export function openingOf({ opened, opening }) {
  const rule = opened?.rule ?? opening;
  return typeof rule === "string" ? /** @type {"swap2"} */ (rule) : undefined;
}

/**
 * Until both have moved a game can be aborted, and no clock runs.
 * @param {Game} game
 */
export function bothHaveMoved({ moves, opening }) {
  return moves.length >= 2 && opening?.stage !== "three" && opening?.stage !== "choose";
}

/**
 * The server gives this name to the seats of a deleted player, and lets nobody take it.
 * @param {{ name: string } | null} [player]
 */
export function isDeleted(player) {
  return player?.name === "Deleted player";
}

/**
 * The seat that is free in a waiting game.
 * @param {{ x?: unknown }} game
 * @returns {Mark}
 */
export function freeMark({ x }) {
  return x ? "o" : "x";
}

// The list of a game's moves.

import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { mover } from "../lib/game.js";
import { cellName, verdictLook } from "../lib/words.js";

/** @import { Board, Review } from "../protocol.js" */

/** @type {Record<string, string>} */
const SIGNS = { mistake: "?", blunder: "??" };

/**
 * @param {Board} board
 * @param {{ shown?: number, show?: (count: number) => void, review?: Review }} [replay]
 *   `shown` is how many of the moves are on the board.
 */
export function moveList(board, { shown = board.moves.length, show, review } = {}) {
  const item = (/** @type {number} */ cell, /** @type {number} */ ply) => {
    const judged = review?.moves[ply];
    const verdict = judged?.lost || judged?.opening ? undefined : judged?.verdict;
    const current = ply + 1 === shown;
    const name = board.board[cell] ? cellName(board, cell) : String(cell);
    const words = [
      h("small", {}, ply + 1),
      " ",
      h("b", { class: mover(ply) }, name),
      verdict && lookUp(SIGNS, verdict),
    ];
    const props = { class: verdictLook(verdict), "aria-current": current && "step" };
    const pick = {
      "aria-label": `${ply + 1} ${name}${verdict ? `, ${verdict}` : ""}`,
      tabindex: -1,
      onclick: () => show?.(ply + 1),
    };
    return h(
      "li",
      {},
      show ? h("button", { ...props, ...pick }, words) : h("span", props, words),
      current && h("i", { mounted: reveal }),
    );
  };
  return (
    board.moves.length > 0 && h("ol.moves", { "aria-label": "Moves", tabindex: 0 }, board.moves.map(item))
  );
}

/**
 * Scrolls the list to an item, and leaves the page where it is.
 * @param {HTMLElement} marker
 */
function reveal(marker) {
  const list = marker.closest("ol");
  if (list && marker.parentElement) list.scrollTop = marker.parentElement.offsetTop - list.clientHeight / 2;
}

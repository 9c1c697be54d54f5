// The channel: one public game after another, moving on from each that has ended or come to a halt.

import { MARKS } from "../lib/game.js";
import { redrawIn } from "../lib/redraw.js";
import { go } from "../lib/router.js";
import { briefNames } from "../lib/words.js";
import { isUpToDate, myMark, state } from "../model/state.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 */

/** How long the channel stays on such a game. */
const LINGER_MS = 6000;

/** Games that a player has left, which the lobby of several nodes is slow to mark. */
const deserted = /** @type {Set<string>} */ (new Set());

/** @param {Table} table */
export function isDeserted(table) {
  const seen = MARKS.map((mark) => table.presence?.[mark]);
  return isUpToDate(table) && (seen.includes("gone") || seen.every((how) => how === "away"));
}

/** Gives a function that moves on when it is time, and says what comes next. */
export function createChannel() {
  /** @type {number | undefined} */
  let haltedAt;

  return (/** @type {Game} */ game, /** @type {Table} */ table, /** @type {boolean} */ isRewound) => {
    if (!state.lobby || (myMark(game) && game.status !== "over")) return undefined;
    const { live } = state.lobby;
    for (const id of deserted) if (!live.some((listed) => listed.game === id)) deserted.delete(id);
    deserted[isDeserted(table) ? "add" : "delete"](game.game);

    const isOver = game.status === "over";
    const others = live.filter((listed) => listed.game !== game.game);
    const lively = others.find((listed) => !listed.stalled && !deserted.has(listed.game));
    const next = lively ?? (isOver ? others[0] : undefined);
    const isStalled = live.some((listed) => listed.game === game.game && listed.stalled);
    const why = isOver
      ? ""
      : isDeserted(table)
        ? "A player has left. "
        : isStalled
          ? "This game has stalled. "
          : "";
    haltedAt = isOver ? table.movedAt : why ? (haltedAt ?? performance.now()) : undefined;
    if (!next) return haltedAt !== undefined && `${why}The next game to begin is shown here.`;

    if (haltedAt !== undefined && !isRewound) {
      const wait = haltedAt + LINGER_MS - performance.now();
      if (wait > 0) redrawIn(wait);
      else go(`game/${next.game}?channel`, { replace: true, stays: true });
    }
    const { x, o } = briefNames(next);
    return `${why}Next: ${x} v ${o}.`;
  };
}

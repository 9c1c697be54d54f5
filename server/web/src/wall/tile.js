// One game on a wall: its board between the two names and clocks.

import { canDraw } from "../board/geometry.js";
import { picture } from "../board/picture.js";
import { seatView, timeView } from "../game/seat.js";
import { h } from "../lib/dom.js";
import { nameView } from "../lib/widgets.js";
import { namesOf } from "../lib/words.js";
import { actorOf, gameOf, tableOf } from "../model/state.js";
import { tournamentOf } from "../model/tournaments.js";

/** @import { GameResult, Mark } from "../protocol.js" */

/** @param {string} id Empty for a place without a game. */
export function tileView(id) {
  const game = gameOf(id);
  if (!game) return h("div.tile.vacant");
  // A game's own tags only tell its two players apart.
  const named = (/** @type {Mark} */ mark) =>
    tournamentOf(game.tournament)?.standings.find((line) => line.id === game[mark]?.id) ?? game[mark];
  const side = (/** @type {Mark} */ mark) =>
    seatView(mark, mark === "x" ? "near" : "far", h("span.name", {}, nameView(named(mark) ?? { name: "" })), {
      active: actorOf(game) === mark,
      clock: game.result ? resultView(game.result, mark) : timeView(game, tableOf(id), mark),
    });
  const { x, o } = namesOf(game);
  return h(
    "div.tile",
    { role: "group", "aria-label": `${x} against ${o}` },
    side("o"),
    h("div.field", { key: id }, canDraw(game) && picture(game)),
    side("x"),
  );
}

/**
 * It takes the clock's place, and so covers none of the board.
 * @param {GameResult} result
 * @param {Mark} mark
 */
function resultView({ winner, reason }, mark) {
  if (winner) return winner === mark && h("span.verdict.won", {}, "Wins");
  return h("span.verdict", {}, reason === "aborted" ? "Aborted" : "Draw");
}

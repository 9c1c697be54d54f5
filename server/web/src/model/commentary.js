// Sounds and spoken lines for what has changed in a game.

import { announce, notify } from "../lib/notices.js";
import { route } from "../lib/router.js";
import { sound } from "../lib/sound.js";
import { cellName, ending, lookUp, mover, namesOf, other, smallBoardName } from "../lib/words.js";
import { actorOf, myMark, state } from "./state.js";

/** @import { Board, Game, Mark, Offer } from "../protocol.js" */

/** A bot answers at once; its move is shown and heard a moment later, as `--bot-pause` in the styles. */
const BOT_PAUSE_SECONDS = 0.3;

/** @type {Record<string, string>} */
const OFFERS = {
  draw: "offers a draw",
  takeback: "asks to take back a move",
  rematch: "wants a rematch",
};

/** @param {string} what */
export function offering(what) {
  return lookUp(OFFERS, what) ?? `offers “${what}”, which this version does not know`;
}

/**
 * @param {Game | undefined} before
 * @param {Game} game
 */
export function commentOn(before, game) {
  const mine = myMark(game);
  const names = namesOf(game);
  if (mine && game.status === "playing" && game.moves.length < 2 && before?.status !== "playing") {
    sound("start");
    announce(`You play ${mine.toUpperCase()} against ${names[other(mine)]}.`);
  }
  if (!before) return;

  const pause = game[mover(game.moves.length + 1)]?.bot ? BOT_PAUSE_SECONDS : 0;
  if (game.moves.length < before.moves.length) announce("The move was taken back.");
  for (let ply = before.moves.length; ply < game.moves.length; ply++) {
    // In an opening one player may lay both marks.
    const by = (ply === before.moves.length && actorOf(before)) || mover(ply);
    if (game.board[game.moves[ply]])
      announce(`${by === mine ? "You" : names[by]} played ${cellName(game, game.moves[ply])}.`);
    if (ply === game.moves.length - 1 && state.pending?.ply !== ply) sound(mover(ply), pause);
  }
  if (game.result && !before.result) {
    const { headline, detail } = ending(game, game.result, names, mine);
    const missed = route.id !== game.game && game.result.reason !== "aborted";
    if (missed)
      notify(`${headline}. ${detail}`, { link: { path: `game/${game.game}`, label: "See the game" } });
    else announce(`${headline}. ${detail}`);
    sound(!game.result.winner ? "draw" : mine === other(game.result.winner) ? "loss" : "win", pause + 0.25);
  } else if (mine && actorOf(game) === mine && game.moves.length !== before.moves.length) {
    announce(`Your turn. ${whereToPlay(game)}`);
  }
  if (mine) commentOnOffers(before, game, other(mine));
}

/**
 * In ultimate, which board is to be played.
 * @param {Board} board
 */
export function whereToPlay({ boards, target }) {
  if (!boards) return "";
  return typeof target === "number"
    ? `Play in the ${smallBoardName(target)} board.`
    : "Play in any open board.";
}

/**
 * @param {Game} before
 * @param {Game} game
 * @param {Mark} opponent
 */
function commentOnOffers(before, game, opponent) {
  for (const what of /** @type {Offer[]} */ (Object.keys({ ...before.offers, ...game.offers }))) {
    const lapsed = before.offers?.[what] === other(opponent) && !game.offers?.[what];
    const unchanged =
      game.moves.length === before.moves.length && game.status === before.status && !game.next;
    if (lapsed && unchanged) notify(`The ${what} offer is off.`);
    if (game.offers?.[what] !== opponent || before.offers?.[what] === opponent) continue;
    sound("offer");
    announce(`${namesOf(game)[opponent]} ${offering(what)}.`);
  }
}

// Sounds and spoken lines for what has changed in a game, and calls to one that is not on the screen.

import { lookUp } from "../lib/basics.js";
import { mover, other } from "../lib/game.js";
import { announce, notify } from "../lib/notices.js";
import { outcome } from "../lib/outcome.js";
import { settings } from "../lib/settings.js";
import { sound } from "../lib/sound.js";
import { cellName, nameOf, namesOf, terms, whereToPlay } from "../lib/words.js";
import { challengesMe, gameOnScreen, isOnScreen, isPractice, opponentOf } from "./agenda.js";
import { actorOf, gameOf, myMark, state, tableOf } from "./state.js";

/**
 * @import { Game, Mark, Offer } from "../protocol.js"
 * @import { Said } from "./state.js"
 */

/** A bot answers at once, so its move is shown and heard a moment later. This matches `--bot-pause` in the styles. */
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
    announce(`You play ${game.opening ? "" : `${mine.toUpperCase()} `}against ${names[other(mine)]}.`);
    if (actorOf(game) === mine) announce("Your turn.");
  }
  if (!before) return;

  if (mine && before.opening && !game.opening && !game.result)
    notify(`The sides are chosen: you play ${mine.toUpperCase()}.`, { topic: game.game });
  const pause = game[mover(game.moves.length + 1)]?.bot ? BOT_PAUSE_SECONDS : 0;
  if (game.moves.length < before.moves.length) announce("The move was taken back.");
  for (let ply = before.moves.length; ply < game.moves.length; ply++) {
    // In an opening one player may lay both marks.
    const by = (ply === before.moves.length && actorOf(before)) || mover(ply);
    if (game.board[game.moves[ply]])
      announce(`${by === mine ? "You" : names[by]} played ${cellName(game, game.moves[ply])}.`);
    if (ply === game.moves.length - 1 && tableOf(game.game).pending?.ply !== ply) sound(mover(ply), pause);
  }
  if (game.result && !before.result) {
    const { headline, detail } = outcome(game, game.result, mine);
    announce(`${headline}. ${detail}`);
    sound(!game.result.winner ? "draw" : mine === other(game.result.winner) ? "loss" : "win", pause + 0.25);
  } else if (
    mine &&
    actorOf(game) === mine &&
    (game.moves.length !== before.moves.length || game.opening?.stage !== before.opening?.stage)
  ) {
    announce(`Your turn. ${whereToPlay(game)}`);
  }
  if (mine) commentOnOffers(before, game, other(mine));
}

/**
 * Calls the player, with a notice and a sound, to a game that is not on the screen.
 * @param {Game | undefined} before
 * @param {Game} game
 */
export function callAbout(before, game) {
  const mine = myMark(game);
  const opponent = opponentOf(game);
  if (!opponent || !(mine || challengesMe(game))) return;
  const name = nameOf(opponent);
  const call = (/** @type {string} */ text, label = "Go to the game") => {
    sound("offer");
    const holds = () => !isOnScreen(game.game) && isStill(game);
    notify(text, { link: { path: `game/${game.game}`, label }, topic: game.game, holds });
  };
  if (!mine) return before || call(`${name} challenges you.`, "See the challenge");
  if (game.result && before && !before.result) {
    const { headline, detail } = outcome(game, game.result, mine);
    if (game.result.reason !== "aborted" || game.series?.winner)
      call(`Your game against ${name} has ended. ${headline}. ${detail}`, "See the game");
  } else if (game.result) {
    if (before) commentOnProposal(before, game, other(mine));
    if (asker(game) === other(mine) && (!before || rematchAsked(before) !== rematchAsked(game)))
      call(`${name} ${game.proposal ? `proposes ${terms(game.proposal)}` : offering("rematch")}.`, "Answer");
  } else if (isPractice(game) || game.status !== "playing") return;
  else if (before?.status === "waiting" && myMark(before))
    call(`${name} ${before.for ? "accepted your challenge" : "took your invite"}.`);
  else if (before?.status !== "playing") {
    const followsShown = gameOnScreen()?.next === game.game;
    if (!followsShown) call(`Your game against ${name} has begun.`);
  } else if (actorOf(game) === mine && actorOf(before) !== mine) call(`Your turn against ${name}.`);
}

/**
 * Tells of a chat line in a game that is not on the screen. A line older than the link shows only in the lobby's list.
 * @param {Game} game
 * @param {Said<"chat">} line
 */
export function callAboutChat(game, { from, text, at_ms = 0 }) {
  if (settings.chatMuted || !myMark(game) || from.id === state.me?.id || at_ms < state.linkedAt) return;
  notify(`${nameOf(speakerAt(game, from))} says: “${text}”`, {
    link: { path: `game/${game.game}`, label: "Reply" },
    topic: `chat ${game.game}`,
    holds: () => !isOnScreen(game.game),
  });
}

/**
 * A player goes by their seat, which has their tag and loses a deleted name.
 * @param {Game} game
 * @param {Said<"chat">["from"]} from
 */
export function speakerAt({ x, o }, from) {
  return [x, o].find((seat) => seat?.id === from.id) ?? from;
}

/**
 * Whether what was said of this state is true of the latest one.
 * @param {Game} game
 */
function isStill(game) {
  const gist = (/** @type {Game} */ one) =>
    JSON.stringify([one.status, one.moves, one.offers, rematchAsked(one)]);
  const latest = gameOf(game.game);
  return latest && gist(latest) === gist(game);
}

/**
 * The state does not say whether a proposal was declined or has lapsed.
 * @param {Game} before
 * @param {Game} game
 * @param {Mark} opponent
 */
function commentOnProposal(before, game, opponent) {
  if (before.proposal?.by !== other(opponent) || asker(game) || game.next) return;
  const words = tableOf(game.game).isWithdrawing
    ? "You have withdrawn your proposal."
    : `${namesOf(game)[opponent]} did not accept your proposal of ${terms(before.proposal)}.`;
  notify(words, { topic: game.game, holds: () => isStill(game) && !gameOf(game.game)?.next });
}

/** @param {Game} game */
function asker(game) {
  return game.proposal?.by ?? game.offers?.rematch;
}

/**
 * Who asks to play again, and on what terms.
 * @param {Game} game
 */
function rematchAsked(game) {
  return `${asker(game)} ${game.proposal && terms(game.proposal)}`;
}

/**
 * @param {Game} before
 * @param {Game} game
 * @param {Mark} opponent
 */
function commentOnOffers(before, game, opponent) {
  commentOnProposal(before, game, opponent);
  if (game.proposal?.by === opponent && rematchAsked(before) !== rematchAsked(game)) {
    sound("offer");
    announce(`${namesOf(game)[opponent]} proposes ${terms(game.proposal)}.`);
  }
  // A slow game's rematch offer is a proposal too.
  if (game.proposal || before.proposal) return;
  for (const what of /** @type {Offer[]} */ (Object.keys({ ...before.offers, ...game.offers }))) {
    const lapsed = before.offers?.[what] === other(opponent) && !game.offers?.[what];
    const unchanged =
      game.moves.length === before.moves.length && game.status === before.status && !game.next;
    if (lapsed && unchanged)
      notify(`The ${what} offer is off.`, { topic: game.game, holds: () => isStill(game) });
    if (game.offers?.[what] !== opponent || before.offers?.[what] === opponent) continue;
    sound("offer");
    announce(`${namesOf(game)[opponent]} ${offering(what)}.`);
  }
}

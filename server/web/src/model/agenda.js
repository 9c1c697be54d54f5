// The player's games: which of them need a move or an answer, and which comes next.

import { isDeleted, other } from "../lib/game.js";
import { redrawIn } from "../lib/redraw.js";
import { route } from "../lib/router.js";
import { gameOf, isMyTurn, myMark, state } from "./state.js";

/** @import { Game } from "../protocol.js" */

/** How long the server keeps a rematch offer. Its end goes unheard if the link is down. */
const OFFER_MS = 60_000;

/** @param {string} id */
export function isOnScreen(id) {
  return route.screen === "game" && route.id === id;
}

export function gameOnScreen() {
  return route.screen === "game" ? gameOf(route.id) : undefined;
}

/** @param {Game} game */
export function hasBot(game) {
  return Boolean(game.x?.bot ?? game.o?.bot);
}

/**
 * Whether it is the player's own game against the bot, which gives hints and waits for them.
 * @param {Game} game
 */
export function isPractice(game) {
  return hasBot(game) && !game.tournament;
}

/**
 * Whether a person at the other end, or a tournament, expects a move within moments.
 * @param {Game} game
 */
export function isLive(game) {
  return game.status === "playing" && !game.days && !isPractice(game);
}

/** @param {Game} game */
export function challengesMe(game) {
  return game.status === "waiting" && Boolean(state.me && game.for?.id === state.me.id);
}

/**
 * Whom the player faces, has challenged, or is challenged by.
 * @param {Game} game
 */
export function opponentOf(game) {
  const mine = myMark(game);
  return (mine ? (game[other(mine)] ?? game.for) : (game.x ?? game.o)) ?? undefined;
}

/**
 * What is left of a wait that the game's state names.
 * @param {Game} game
 * @param {number} ms
 */
export function leftOf(game, ms) {
  return (state.tables.get(game.game)?.readAt ?? 0) + ms - performance.now();
}

/** @param {Game} game */
export function proposalOf(game) {
  return game.proposal && stands(game, game.proposal.expires_in_ms) ? game.proposal : undefined;
}

/**
 * Whether a request to play again still stands. The page is drawn anew when it lapses.
 * @param {Game} game
 * @param {number} ms
 */
function stands(game, ms) {
  const left = game.next || isDeleted(game.x) || isDeleted(game.o) ? 0 : leftOf(game, ms);
  if (left > 0) redrawIn(left);
  return left > 0;
}

/**
 * The side that waits for an answer about playing again.
 * @param {Game} game
 */
export function rematchAsker(game) {
  if (game.proposal) return proposalOf(game)?.by;
  return game.offers?.rematch && stands(game, OFFER_MS) ? game.offers.rematch : undefined;
}

/** @param {Game} game */
export function asksMeAgain(game) {
  const mine = myMark(game);
  return Boolean(mine && rematchAsker(game) === other(mine));
}

/** @param {Game} game */
export function needsMe(game) {
  return isMyTurn(game) || challengesMe(game) || asksMeAgain(game);
}

/** @param {Iterable<string>} ids */
export function gamesOf(ids) {
  return [...ids].flatMap((id) => gameOf(id) ?? []).sort((one, two) => urgencyRank(one) - urgencyRank(two));
}

/** The games that need the player, the most pressing first. */
export function dueGames() {
  return gamesOf(new Set([...state.mine, ...state.ended])).filter(needsMe);
}

/** The due game after the one on the screen, so that tapping on goes round them all. */
export function nextGame() {
  const due = dueGames();
  const next = due[(due.findIndex(({ game }) => isOnScreen(game)) + 1) % due.length];
  return next && !isOnScreen(next.game) ? next : undefined;
}

/**
 * A number to sort by: a person at the table, then a question, then slow games as they fall due, then the bot.
 * @param {Game} game
 */
function urgencyRank(game) {
  if (isLive(game)) return 0;
  if (game.status !== "playing") return 1;
  return game.days ? 2 + Math.max(0, leftOf(game, game.due_in_ms ?? 0)) : Number.MAX_VALUE;
}

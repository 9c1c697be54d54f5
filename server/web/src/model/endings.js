// The player's finished games of which they have yet to hear, or in which they are asked to play again.

import { api } from "../lib/api.js";
import { readGame, readHistory } from "../lib/lenient.js";
import { notify } from "../lib/notices.js";
import { redraw } from "../lib/redraw.js";
import { route } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { DAY_MS, nameOf, outcome } from "../lib/words.js";
import { gamesOf, hasBot, rematchAsker } from "./agenda.js";
import { asPlayer } from "./identity.js";
import { gameOf, myMark, state, tableOf } from "./state.js";

/** @import { Game } from "../protocol.js" */

/** As long as a finished slow game takes chat and proposals. */
const NEWS_MS = 7 * DAY_MS;
const MOST_ENDED = 60;
const MOST_PAGES = 3;
const MOST_SEEN = 200;
const MOST_TOLD = 3;

const seen = stored("localStorage", "seen", /** @type {string[]} */ ([]));

/** The latest first. */
export function endedGames() {
  const known = seen.get();
  return gamesOf(state.ended)
    .filter((game) => game.status === "over" && (!known.includes(game.game) || rematchAsker(game)))
    .sort((one, two) => (two.ended_at_ms ?? 0) - (one.ended_at_ms ?? 0));
}

/** @param {string} id A game whose ending the player now knows. */
export function markSeen(id) {
  if (seen.get().includes(id)) return;
  seen.set([...seen.get(), id].slice(-MOST_SEEN));
  redraw();
}

/** @param {Game} game Over, and the player's. */
export function noteEnding(game) {
  const isWorthIt = game.x && game.o && !game.next && !hasBot(game);
  state.ended.delete(game.game);
  if (isWorthIt) state.ended.add(game.game);
  if (state.ended.size > MOST_ENDED) state.ended.delete([...state.ended][0]);
}

/**
 * Finds out what has ended since this browser last heard.
 * @param {string[]} missing Games that were unfinished then, and no longer are.
 */
export async function catchUp(missing) {
  for (const id of missing.slice(0, MOST_TOLD)) tellHowItEnded(id);
  const { me } = state;
  let query = "";
  for (let page = 0; me && state.several && state.hasPlayed && page < MOST_PAGES; page++) {
    const { value } = await api(`players/${me.id}/games${query}`, { headers: asPlayer(), read: readHistory });
    if (!value || state.me?.id !== me.id) return;
    const news = value.games.filter((game) => game.proposal || missing.includes(game.game) || isNews(game));
    news.forEach(takeFromHistory);
    if (!value.next || news.at(-1) !== value.games.at(-1)) return;
    query = `?before=${encodeURIComponent(value.next)}`;
  }
}

/**
 * Whether a game that this browser never saw may well have ended with the player away.
 * @param {Game} game
 */
function isNews({ days, result, ended_at_ms }) {
  const isRecent = Date.now() - (ended_at_ms ?? 0) < NEWS_MS;
  return isRecent && Boolean(days || result?.reason === "timeout" || result?.reason === "abandoned");
}

/** @param {Game} game */
function takeFromHistory(game) {
  const table = tableOf(game.game);
  // What this socket has said is at least as new.
  if (!table.game || table.inDoubt) Object.assign(table, { game, readAt: performance.now(), inDoubt: true });
  if (table.game?.status === "over") noteEnding(table.game);
  redraw();
}

/** @param {string} id */
async function tellHowItEnded(id) {
  const { value: game } = await api(`games/${id}`, { read: readGame });
  if (!game) return;
  const mine = myMark(game);
  const link = { path: `game/${id}`, label: "See the game" };
  if (!mine) notify("While you were away, the bot took your seat.", { stays: true, link });
  else if (game.result && !(game.x && game.o)) {
    const challenged = gameOf(id)?.for;
    const what = challenged ? `challenge to ${nameOf(challenged)}` : "invite or challenge";
    notify(`Your ${what} ended unplayed while you were away.`, { stays: true });
  } else if (game.result && route.id !== id) {
    const { headline, detail } = outcome(game, game.result, mine);
    notify(`Your game ended while you were away. ${headline}. ${detail}`, { stays: true, link });
  }
}

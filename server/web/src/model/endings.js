// The player's finished games of which they have yet to hear, or in which they are asked to play again.

import { api } from "../lib/api.js";
import { DAY_MS, last } from "../lib/basics.js";
import { readGame, readHistory, readProfile } from "../lib/lenient.js";
import { notify } from "../lib/notices.js";
import { outcome } from "../lib/outcome.js";
import { redraw } from "../lib/redraw.js";
import { stored } from "../lib/storage.js";
import { briefTerms, nameOf } from "../lib/words.js";
import { gamesOf, hasBot, isOnScreen, opponentOf, rematchAsker } from "./agenda.js";
import { asPlayer } from "./identity.js";
import { tagNamesakes, toldApart } from "./namesakes.js";
import { myMark, state, tableOf } from "./state.js";

/** @import { Game } from "../protocol.js" */

/** As long as a finished slow game takes chat and proposals. */
const NEWS_MS = 7 * DAY_MS;
const MOST_ENDED = 60;
const MOST_PAGES = 3;
const MOST_SEEN = 200;
const MOST_TOLD = 3;
const MOST_ASKED = 10;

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

/** @param {Game} game */
function isWorthListing(game) {
  return game.x && game.o && !game.next && !hasBot(game) && !game.tournament;
}

/** @param {Game} game Over, and the player's. */
export function noteEnding(game) {
  state.ended.delete(game.game);
  if (isWorthListing(game)) state.ended.add(game.game);
  if (state.ended.size > MOST_ENDED) state.ended.delete([...state.ended][0]);
}

/**
 * Finds out what has ended since this browser last heard.
 * @param {string[]} missing Games that were unfinished then, and no longer are.
 * @param {Record<string, string>} [challenged] Whom those that were challenges were sent to.
 */
export async function catchUp(missing, challenged = {}) {
  // A challenge has no row in the lobby to tell of its end.
  const told = missing.filter((id, index) => index < MOST_TOLD || challenged[id]);
  tellHowTheyEnded(told.slice(0, MOST_ASKED), challenged);
  const { me } = state;
  let query = "";
  for (let page = 0; me && state.several && state.hasPlayed && page < MOST_PAGES; page++) {
    const { value } = await api(`players/${me.id}/games${query}`, { headers: asPlayer(), read: readHistory });
    if (!value || state.me?.id !== me.id) return;
    const news = value.games.filter((game) => game.proposal || missing.includes(game.game) || isNews(game));
    news.forEach(takeFromHistory);
    if (!value.next || last(news) !== last(value.games)) return;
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
  // What this socket has said is at least as new. It is about to tell of the game on the screen,
  // whose ending would pass unmarked if it were known by then.
  if (!table.game || (table.inDoubt && !isOnScreen(game.game)))
    Object.assign(table, { game, readAt: performance.now(), inDoubt: true });
  if (table.game?.status === "over") noteEnding(table.game);
  tagNamesakes();
  redraw();
}

/**
 * @param {string[]} ids
 * @param {Record<string, string>} challenged
 */
async function tellHowTheyEnded(ids, challenged) {
  const player = state.me?.id;
  const answers = await Promise.all(ids.map((id) => api(`games/${id}`, { read: readGame })));
  if (state.me?.id !== player) return;
  const games = answers.flatMap(({ value }) => value ?? []).filter(({ game }) => !isOnScreen(game));
  const listed = games.filter((game) => state.several && game.result && myMark(game) && isWorthListing(game));
  // The lobby has a row for each of these, so one notice is enough.
  if (listed.length > 1) {
    const names = [...new Set(listed.map(opponentName))].join(" and ");
    notify(`Your games against ${names} ended while you were away.`, {
      stays: true,
      link: { path: "", label: "See your games" },
      holds: () => listed.every(isUnseen),
    });
  }
  for (const game of games) if (listed.length < 2 || !listed.includes(game)) tellHowItEnded(game);
  // An ending that is on the screen needs no notice, but what became of a seat or a challenge does.
  for (const [index, { value: game, code }] of answers.entries()) {
    if (game && !myMark(game) && hasBot(game)) tellOfSeat(game);
    else if (game ? game.result && myMark(game) && !(game.x && game.o) : code === "no_such_game")
      tellUnplayed(challenged[ids[index]], game);
  }
}

/** @param {Game} game */
function isUnseen({ game }) {
  return !isOnScreen(game) && !seen.get().includes(game);
}

/** @param {Game} game */
function opponentName(game) {
  const opponent = opponentOf(game);
  return opponent && nameOf(toldApart(opponent));
}

/** @param {Game} game */
function tellHowItEnded(game) {
  const mine = myMark(game);
  if (!mine || !game.result || !game.x || !game.o) return;
  const { headline, detail } = outcome(game, game.result, mine);
  notify(`Your game against ${opponentName(game)} ended while you were away. ${headline}. ${detail}`, {
    // A tournament's next game needs the room, and its standings keep the result.
    stays: !game.tournament,
    link: { path: `game/${game.game}`, label: "See the game" },
    topic: game.game,
    holds: () => isUnseen(game),
  });
}

/** @param {Game} game */
function tellOfSeat({ game, result }) {
  // Whoever watches a finished game is led on to its rematches.
  const link = { path: `${result ? "replay" : "game"}/${game}`, label: "See the game" };
  notify("While you were away, the bot took your seat.", { stays: true, link, topic: game });
}

/**
 * The server does not say whether a challenge was declined or has lapsed.
 * @param {string | undefined} challenged
 * @param {Game} [game] The server deletes an unplayed one after some days.
 */
async function tellUnplayed(challenged, game) {
  const what = game ? ` (${briefTerms(game)})` : "";
  if (!challenged)
    return game && notify(`Your invite${what} ended unplayed while you were away.`, { stays: true });
  const { value } = await api(`players/${challenged}`, { read: readProfile });
  const name = value ? nameOf(toldApart(value)) : "Your opponent";
  tellOfChallenge(`${name} did not accept your challenge${what}. It ended while you were away.`, challenged);
}

/**
 * Says that a challenge has ended unplayed, until the two have a new game.
 * @param {string} text
 * @param {string} [opponent]
 */
export function tellOfChallenge(text, opponent, stays = true) {
  const shared = () => gamesOf(state.mine).filter((game) => opponentOf(game)?.id === opponent);
  const earlier = shared().map(({ game }) => game);
  const holds = () => shared().every(({ game }) => earlier.includes(game));
  notify(text, { stays, topic: `challenge ${opponent}`, holds });
}

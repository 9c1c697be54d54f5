// Who the visitor is: the browser's player, or a second one who lives in this tab alone.

import { stored } from "../lib/storage.js";

/**
 * @typedef {object} Identity
 * @property {string} [token] The key that worked last.
 * @property {string[]} [keys] One for each player, in the order in which they are tried.
 * @property {boolean} [cookieUnread] The server could not be asked for the cookie's keys.
 * @property {string[]} [games] The player's unfinished games.
 * @property {Record<string, string>} [challenged] For each of those that is a challenge, the challenged player's id.
 * @property {string} [askedName] The id of the player who has been asked their name.
 * @property {string} [game] The first release's `games`.
 * @property {string} [name] Only the first release stored it.
 */

const MOST_KEYS = 8;
const ID_LENGTH = 12;

const browsers = stored("localStorage", "player", /** @type {Identity} */ ({}));
const tabs = stored("sessionStorage", "second-player", /** @type {Identity | undefined} */ (undefined));

export function isSecondPlayer() {
  return tabs.get() !== undefined;
}

export function identity() {
  return tabs.get() ?? browsers.get();
}

/** @param {Identity} fields */
export function remember(fields) {
  (isSecondPlayer() ? tabs : browsers).set({ ...identity(), ...fields });
}

/** @param {string} secret A key or a sign-in code. Each begins with its player's id. */
export function playerOf(secret) {
  return secret.slice(0, ID_LENGTH);
}

export function keptKeys() {
  const { token, keys = [] } = identity();
  return token && !keys.includes(token) ? [token, ...keys] : keys;
}

/**
 * Makes this the key in use. Its player keeps their place in the order, and a new one comes last.
 * @param {string} token
 */
export function useKey(token) {
  const keys = keptKeys();
  const place = keys.findIndex((key) => playerOf(key) === playerOf(token));
  keys[place < 0 ? Math.min(keys.length, MOST_KEYS - 1) : place] = token;
  const games = playerOf(identity().token ?? "") === playerOf(token) ? unfinishedGames() : [];
  remember({ token, keys, games, game: undefined, name: undefined });
}

/**
 * Makes this the key in use, and the first to be tried from now on.
 * @param {string} token
 */
export function preferKey(token) {
  useKey(token);
  remember({ keys: [token, ...keptKeys().filter((key) => key !== token)] });
}

/** @param {string[]} found Keys from before the storage was cleared, which come before any made since. */
export function restoreKeys(found) {
  const since = keptKeys().filter((key) => !found.includes(key));
  remember({ keys: [...found.slice(0, MOST_KEYS - since.length), ...since], cookieUnread: undefined });
}

/** @param {string} token Of a player who is gone. Another tab may have stored another key of theirs. */
export function dropKey(token) {
  const isTheirs = (key = "") => playerOf(key) === playerOf(token);
  const keys = keptKeys().filter((key) => !isTheirs(key));
  remember({ keys, ...(isTheirs(identity().token) && { token: undefined, games: [], challenged: {} }) });
}

/** The games that were unfinished when this browser last heard of them. */
export function unfinishedGames() {
  const { games = [], game } = identity();
  return game ? [game] : games;
}

/** Lets an HTTP request see the player's private games. */
export function asPlayer() {
  const { token } = identity();
  return token ? { Authorization: `Bearer ${token}` } : undefined;
}

/** @param {Identity | undefined} player Who this tab is from now on; undefined for the browser's player. */
export function setSecondPlayer(player) {
  tabs.set(player);
}

/** @param {() => void} listener Called when another tab has written the browser's identity. */
export function onIdentityStored(listener) {
  addEventListener("storage", (event) => event.key === browsers.key && listener());
}

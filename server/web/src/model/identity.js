// Who the visitor is: the browser's player, or a second one who lives in this tab alone.

import { stored } from "../lib/storage.js";

/** @typedef {{ token?: string, name?: string, game?: string }} Identity `game` is the unfinished one. */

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

/** @param {Identity | undefined} player Who this tab is from now on; undefined for the browser's player. */
export function setSecondPlayer(player) {
  tabs.set(player);
}

/** @param {() => void} listener Called when another tab has written the browser's identity. */
export function onIdentityStored(listener) {
  addEventListener("storage", (event) => event.key === browsers.key && listener());
}

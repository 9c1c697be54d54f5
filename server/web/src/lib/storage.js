// What the browser remembers. Where it refuses to, the page remembers until it is closed.

import { root } from "./router.js";

/** Two servers under one origin must not share a player. The 1 is the version of what is stored. */
const PREFIX = `noughts:1:${root.pathname}:`;

/**
 * One stored value.
 * @template T
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} name
 * @param {T} initial
 */
export function stored(area, name, initial) {
  const key = PREFIX + name;
  let unsaved = false;
  let latest = initial;
  return {
    key,
    /** @returns {T} */
    get() {
      try {
        return unsaved ? latest : (JSON.parse(window[area].getItem(key) ?? "null") ?? initial);
      } catch {
        return latest;
      }
    },
    /** @param {T} value */
    set(value) {
      latest = value;
      try {
        window[area].setItem(key, JSON.stringify(value ?? null));
        unsaved = false;
      } catch {
        unsaved = true;
      }
    },
  };
}

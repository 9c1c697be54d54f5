// Addresses, all relative to wherever the page is served, and moving between them.

import { h } from "./dom.js";
import { redraw } from "./redraw.js";

/** @import { Child, Props } from "./dom.js" */

/**
 * @typedef {object} Screen
 * @property {() => Child} view
 * @property {() => string} [title]
 * @property {string} [game] The game whose states this screen needs.
 * @property {() => string | undefined | null} [tournament] The one that it needs to follow.
 * @property {() => string[]} [wall] The games that it shows side by side. Such a screen has the window to itself.
 * @property {() => boolean} [needsLobby]
 * @property {(key: string) => boolean} [onKey] Says whether it used the key.
 * @property {() => void} [close]
 */

/** The server's root. The script is served from `ROOT/assets/VERSION/`. */
export const root = new URL("../../", import.meta.url);

export const SIGN_IN_CODE_LENGTH = 24;
const MOST_PLACES = 30;
const INTERRUPTION = "interruption";

/**
 * The screen that the address names.
 * `visit` counts every change of address, and `stay` only those that rebuild the screen's elements.
 */
export const route = { screen: "", id: "", visit: 0, stay: 0 };

/** How the visitor left each address, for when they come back by the browser's history. */
const places = /** @type {Map<string, typeof place>} */ (new Map());
let place = { scroll: 0, memory: /** @type {object | undefined} */ (undefined) };
let scrollBackTo = 0;

/** @param {string} path */
export function address(path) {
  return new URL(path, root).href;
}

/**
 * @param {string} path
 * @param {{ replace?: boolean, data?: unknown, stays?: boolean }} [options]
 *   With `stays` the focus and what is typed carry over to the new screen.
 */
export function go(path, { replace = false, data = null, stays = false } = {}) {
  const url = address(path);
  history[replace || url === location.href || history.state === INTERRUPTION ? "replaceState" : "pushState"](
    data,
    "",
    url,
  );
  places.delete(url);
  readAddress(stays);
}

/** Gives a question that stands in for the screen an entry in the history, so that going back dismisses it. */
export function interrupt() {
  if (history.state !== INTERRUPTION) history.pushState(INTERRUPTION, "", location.href);
}

/**
 * A screen's memory: a fresh one, or the one that it had if the visitor has come back to it.
 * @template {object} T
 * @param {T} fresh
 */
export function recall(fresh) {
  return /** @type {T} */ (place.memory ??= fresh);
}

/** Scrolls to where the visitor was, once the screen has grown that long again. */
export function regainPlace() {
  if (!scrollBackTo || document.documentElement.scrollHeight - innerHeight < scrollBackTo - 1) return;
  scrollTo(0, scrollBackTo);
  scrollBackTo = 0;
}

/**
 * A link to another screen.
 * @param {string} path
 * @param {Props} props
 * @param {Child[]} children
 */
export function link(path, props, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(path);
  };
  return h("a", { ...props, href: address(path), onclick }, ...children);
}

/**
 * The page knows its own address best, even behind a proxy of which the server knows nothing.
 * But on the server's own machine, the server may know one that others can reach.
 * @param {URL} servers The root as the server names it.
 */
export function publicRoot(servers) {
  return isLoopback(root) && !isLoopback(servers) ? servers : root;
}

/** @param {URL} url */
export function isLoopback({ hostname }) {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
}

/**
 * The code in a sign-in link, without what a messenger has put around it.
 * @param {string} text
 */
export function signInCode(text) {
  return text
    .match(/#handover=([\w-]*)/i)?.[1]
    .replace(/[-_]/g, "")
    .toLowerCase()
    .slice(0, SIGN_IN_CODE_LENGTH);
}

/** @param {(code: string) => void} listener Called now and later with any code, which leaves the address bar. */
export function onSignInLink(listener) {
  const look = () => {
    const code = signInCode(location.hash);
    if (code === undefined) return;
    history.replaceState(history.state, "", location.href.split("#")[0]);
    listener(code);
  };
  addEventListener("hashchange", look);
  look();
}

function readAddress(stays = false) {
  place.scroll = scrollY;
  place = places.get(location.href) ?? { scroll: 0, memory: undefined };
  places.set(location.href, place);
  if (places.size > MOST_PLACES) places.delete([...places.keys()][0]);
  scrollBackTo = place.scroll;
  scrollTo(0, 0);
  const [screen, id = ""] = location.pathname.slice(root.pathname.length).toLowerCase().split("/");
  // Messengers leave a sentence's full stop or bracket on the end of a link.
  const bare = id.replace(/%[0-9a-f]{2}|[^\w-]/g, "");
  Object.assign(route, { screen, id: bare, visit: route.visit + 1, stay: route.stay + Number(!stays) });
  redraw();
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => readAddress());
readAddress();

// The server's HTTP routes.

import { FEATURES, text } from "./lenient.js";
import { change } from "./redraw.js";
import { address } from "./router.js";

const PATIENCE_MS = 15_000;
/** How long to wait after a refusal that is passing. */
export const RETRY_MS = 2000;

/**
 * @template T
 * @typedef {{ value?: T, problem?: string, code?: string }} Answer A body, or a sentence that says why not.
 */

/** @typedef {RequestInit & { patienceMs?: number }} Options */

/**
 * @template T
 * @param {string} path Below `api/`.
 * @param {Options & { read?: (body: any) => T | undefined }} [options] `read` makes the body fit for use.
 * @returns {Promise<Answer<T>>}
 */
export async function api(path, { read = (body) => body, patienceMs = PATIENCE_MS, ...init } = {}) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patienceMs);
  try {
    const response = await fetch(apiAddress(path), { signal: giveUp.signal, ...init });
    const body = await response.json();
    if (!response.ok) return { problem: sentence(body), code: body.code };
    const value = read(body);
    return value ? { value } : { problem: "This version of the page cannot read the server’s answer." };
  } catch {
    return { problem: "The server cannot be reached.", code: "unavailable" };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Sends JSON to a route that only this page may use.
 * @param {string} path Below `api/`.
 * @param {object} body
 * @param {Options} [options]
 * @returns {Promise<Answer<any>>}
 */
export function post(path, body, options) {
  // Under the document's own referrer policy, some browsers would not name the origin.
  return api(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    referrerPolicy: "strict-origin",
    body: JSON.stringify(body),
    ...options,
  });
}

/**
 * A route's address, which always names this page's features.
 * @param {string} path Below `api/`, perhaps with a query.
 */
export function apiAddress(path) {
  return address(`api/${path}${path.includes("?") ? "&" : "?"}features=${FEATURES}`);
}

/** @param {string} [code] Of a refusal, which is passing if the same request may soon succeed. */
export function isPassing(code) {
  return code === "unavailable" || code === "rate_limited";
}

/** @param {{ code?: unknown, message?: unknown }} refusal */
export function sentence({ code, message }) {
  return typeof message === "string" ? message : `The server says ${text(code)}.`;
}

/**
 * An answer that fills itself in and draws the page when it arrives.
 * @template T
 * @param {string} path
 * @param {(body: any) => T | undefined} read
 * @param {(value: T) => void} [then]
 * @returns {Answer<T>}
 */
export function load(path, read, then) {
  /** @type {Answer<T>} */
  const answer = {};
  api(path, { read }).then((/** @type {Answer<T>} */ arrived) => {
    change(answer, arrived);
    if (arrived.value) then?.(arrived.value);
  });
  return answer;
}

/**
 * The path that asks about the position after some moves.
 * @param {"board" | "analysis" | "verdict" | "review"} route
 * @param {string} variant
 * @param {number[]} moves
 */
export function positionPath(route, variant, moves) {
  return `${route}?variant=${encodeURIComponent(variant)}&moves=${moves.join(",")}`;
}

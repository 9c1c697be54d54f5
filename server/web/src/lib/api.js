// The server's HTTP routes.

import { change } from "./redraw.js";
import { address } from "./router.js";

const PATIENCE_MS = 15_000;

/**
 * @template T
 * @typedef {{ value?: T, problem?: string, code?: string }} Answer A body, or a sentence that says why not.
 */

/**
 * @template T
 * @param {string} path Below `api/`.
 * @param {RequestInit} [init]
 * @returns {Promise<Answer<T>>}
 */
export async function api(path, init) {
  try {
    const response = await fetch(address(`api/${path}`), {
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...init,
    });
    const body = await response.json();
    return response.ok ? { value: body } : { problem: body.message, code: body.code };
  } catch {
    return { problem: "The server cannot be reached.", code: "unavailable" };
  }
}

/**
 * An answer that fills itself in and draws the page when it arrives.
 * @template T
 * @param {string} path
 * @param {(value: T) => void} [then]
 * @returns {Answer<T>}
 */
export function load(path, then) {
  /** @type {Answer<T>} */
  const answer = {};
  api(path).then((/** @type {Answer<T>} */ arrived) => {
    change(answer, arrived);
    if (arrived.value) then?.(arrived.value);
  });
  return answer;
}

/**
 * The path that gives the board after some moves.
 * @param {string} variant
 * @param {number[]} moves
 */
export function boardPath(variant, moves) {
  return `board?variant=${encodeURIComponent(variant)}&moves=${moves.join(",")}`;
}

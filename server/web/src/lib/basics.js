// Small helpers that know nothing of the game.

export const DAY_MS = 86_400_000;

/**
 * Looks at own properties only, since a name from the server may be any word, even `constructor`.
 * @template T
 * @param {Record<string, T>} table
 * @param {string} name
 */
export function lookUp(table, name) {
  return Object.keys(table).includes(name) ? table[name] : undefined;
}

/**
 * iOS lacks `at` before 15.4.
 * @template T
 * @param {T[]} list
 * @returns {T | undefined}
 */
export function last(list) {
  return list[list.length - 1];
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

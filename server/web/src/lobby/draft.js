// From the choices in a form to a game's terms, and back.

import { settings } from "../lib/settings.js";
import { timeControlName } from "../lib/words.js";
import { state } from "../model/state.js";

/**
 * @import { Game } from "../protocol.js"
 * @typedef {"rows" | "cols" | "k" | "minutes" | "seconds" | "days"} Amount
 * @typedef {Pick<typeof settings, Amount | "variant" | "exact" | "swap2" | "clock" | "rated" | "bestOf">} Draft A game's terms as they are chosen.
 */

/** The terminal offers the same, since a quick match pairs equal time controls only. */
export const TIME_CONTROLS = ["0.5+1", "1+2", "3+2", "10+5"];

/**
 * The variant and clock that are chosen. The server judges whether they are possible.
 * @param {Draft} draft
 */
export function chosenTerms(draft = settings) {
  const { variant, rows, cols, k, clock } = draft;
  const isGomoku = variant === "gomoku";
  const [minutes, seconds] =
    clock === "custom" ? [draft.minutes, draft.seconds] : clock.split("+").map(Number);
  return {
    variant: variant === "custom" ? `${rows}x${cols}x${k}` : isGomoku && draft.exact ? "exact5" : variant,
    opening: isGomoku && draft.swap2 ? /** @type {const} */ ("swap2") : undefined,
    clock:
      clock === "none" || clock === "days"
        ? undefined
        : { initial_ms: Math.round(minutes * 60_000), increment_ms: Math.round(seconds * 1000) },
  };
}

/**
 * The same, plus what a quick match cannot choose: days, rating and best-of.
 * @param {Draft} draft
 * @param {unknown} [withBot] The bot plays neither slow nor rated games.
 */
export function friendsTerms(draft, withBot) {
  const withPerson = state.several && !withBot;
  return {
    ...chosenTerms(draft),
    days: withPerson && draft.clock === "days" ? draft.days : undefined,
    rated: (withPerson && draft.rated) || undefined,
    best_of: state.several && draft.bestOf > 1 ? draft.bestOf : undefined,
  };
}

/**
 * A game's terms, to start from.
 * @param {Game} game
 * @returns {Draft}
 */
export function draftOf({ variant, clock, days, rated, series, opened }) {
  const size = variant.match(/^(\d+)x(\d+)x(\d+)$/)?.map(Number);
  const control = timeControlName(clock);
  return {
    ...settings,
    ...(size && { rows: size[1], cols: size[2], k: size[3] }),
    ...(clock && { minutes: clock.initial_ms / 60_000, seconds: (clock.increment_ms ?? 0) / 1000 }),
    variant: size ? "custom" : variant === "exact5" ? "gomoku" : variant,
    exact: variant === "exact5",
    swap2: Boolean(opened),
    clock: days ? "days" : !clock ? "none" : TIME_CONTROLS.includes(control) ? control : "custom",
    days: days ?? settings.days,
    rated: rated ?? false,
    bestOf: series?.best_of ?? 1,
  };
}

// A spectator's look at the earlier positions of a game that goes on meanwhile.

import { STEPS } from "../board/steps.js";
import { withProps } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { aside, button, iconButton } from "../lib/widgets.js";
import { myMark } from "../model/state.js";
import { caption } from "../replay/review.js";
import { isForeseen } from "./status.js";

/**
 * @import { Game } from "../protocol.js"
 * @typedef {{ rewoundTo?: number }} Rewind How many moves are shown. It is unset while the view follows the game.
 */

/** @param {Game} game */
export function mayRewind(game) {
  return !myMark(game) && game.status !== "waiting" && isForeseen(game);
}

/**
 * @param {Game} game
 * @param {Rewind} rewind
 * @param {number} count
 */
export function rewindTo(game, rewind, count) {
  const rewoundTo = Math.max(0, count) < game.moves.length ? Math.max(0, count) : undefined;
  change(rewind, { rewoundTo });
  announce(rewoundTo === undefined ? "At the latest move." : caption(game, rewoundTo));
}

/**
 * Says whether the key was one that steps.
 * @param {Game} game
 * @param {Rewind} rewind
 * @param {string} key
 */
export function rewindByKey(game, rewind, key) {
  const step = mayRewind(game) && STEPS.find((step) => step.key === key);
  if (step) rewindTo(game, rewind, (rewind.rewoundTo ?? game.moves.length) + step.by);
  return Boolean(step);
}

/**
 * @param {Game} game
 * @param {Rewind} rewind
 */
export function rewindButtons(game, rewind) {
  const count = rewind.rewoundTo ?? game.moves.length;
  return STEPS.filter(({ by }) => Math.abs(by) === 1).map(({ icon, label, by }) =>
    iconButton(icon, label, () => rewindTo(game, rewind, count + by), {
      key: label,
      class: "tool",
      off: count === (by < 0 ? 0 : game.moves.length),
      "data-repeats": true,
    }),
  );
}

/**
 * @param {Game} game
 * @param {Rewind} rewind
 */
export function rewoundView(game, rewind) {
  if (rewind.rewoundTo === undefined) return undefined;
  const label = game.status === "over" ? "To the end" : "Back to live";
  const back = button(label, () => rewindTo(game, rewind, Infinity), { class: "primary" });
  const view = aside(caption(game, rewind.rewoundTo), back);
  // Its words change with each move, and its button must stay under the finger.
  return withProps(view, { key: "rewound" });
}

// The way from an old game to the latest of its rematches.

import { api } from "../lib/api.js";
import { readGame } from "../lib/lenient.js";
import { notify } from "../lib/notices.js";
import { go, route } from "../lib/router.js";

/** @import { Game } from "../protocol.js" */

/** Each step is a request, so a longer series takes another tap. */
const MOST_STEPS = 32;

/**
 * @param {Game} game
 * @param {{ replace?: boolean }} [options]
 */
export async function goToLatest(game, options) {
  const { visit } = route;
  let latest = game;
  for (let step = 0; latest.next && step < MOST_STEPS; step++) {
    const { value, problem, code } = await api(`games/${latest.next}`, { read: readGame });
    // A rematch that was aborted is deleted after some days.
    if (problem && code !== "no_such_game") notify(problem);
    if (!value) break;
    latest = value;
  }
  if (route.visit === visit) go(`game/${latest.game}`, options);
}

// The player's name. One that the server made up is asked about once, before a friend would see it.

import { change } from "../lib/redraw.js";
import { interrupt, route } from "../lib/router.js";
import { identity, remember } from "./identity.js";
import { request } from "./request.js";
import { state } from "./state.js";

const open = {
  asking: /** @type {{ visit: number, answer(goesOn: boolean): void } | undefined} */ (undefined),
};

export function needsName() {
  return state.isUnnamed && identity().askedName !== state.me?.id;
}

/**
 * Takes the name unless it is empty or already the player's, and says whether all is well.
 * @param {string} name
 */
export async function rename(name) {
  const isSettled = !name || name === state.me?.name || (await request({ type: "rename", name }));
  if (isSettled) remember({ askedName: state.me?.id });
  return isSettled;
}

/** @returns {Promise<boolean>} Whether the player goes on, with a name or without. */
export function askName() {
  open.asking?.answer(false);
  interrupt();
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ goesOn) => {
      change(open, { asking: undefined });
      resolve(goesOn);
    };
    change(open, { asking: { visit: route.visit, answer } });
  });
}

/** Going to another screen cancels the question, and with it the request for a game. */
export function askingName() {
  if (open.asking && open.asking.visit !== route.visit) open.asking.answer(false);
  return open.asking;
}

// Other players: finding them, the record against them, and keeping them away.

import { api } from "../lib/api.js";
import { readVersus } from "../lib/lenient.js";
import { notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { nameOf } from "../lib/words.js";
import { request } from "./actions.js";
import { asPlayer } from "./identity.js";
import { state } from "./state.js";

/** @import { Player } from "../protocol.js" */

const MOST_RECORDS = 100;

/**
 * The visitor's results against a player. They are fetched when first asked for.
 * @param {string} id
 */
export function recordAgainst(id) {
  const { me, records } = state;
  if (!me || !state.several || id === me.id) return undefined;
  if (!records.has(id) && state.link === "online") {
    if (records.size >= MOST_RECORDS) records.clear();
    const answer = {};
    records.set(id, answer);
    api(`players/${me.id}/versus/${id}`, { headers: asPlayer(), read: readVersus }).then((arrived) =>
      change(answer, arrived),
    );
  }
  return records.get(id)?.value;
}

/**
 * @param {Player} player
 * @param {boolean} on
 */
export async function block(player, on) {
  if (!(await request({ type: "block", player: player.id, on }))) return;
  state.blocked[on ? "add" : "delete"](player.id);
  const name = nameOf(player);
  notify(on ? `${name} is blocked: no games, challenges or chat.` : `${name} is no longer blocked.`);
}

/** @param {boolean} on */
export async function hide(on) {
  if (await request({ type: "hide", on })) state.hidden = on;
  redraw();
}

// Other players: finding them, the record against them, and keeping them away.

import { api } from "../lib/api.js";
import { readVersus } from "../lib/lenient.js";
import { notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { nameOf } from "../lib/words.js";
import { request } from "./request.js";
import { gamesOf, opponentOf } from "./agenda.js";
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
  const isPlaying = gamesOf(state.mine).some(
    (game) => game.status === "playing" && opponentOf(game)?.id === player.id,
  );
  const blocked = `${name} is blocked: no new games between you, and you do not get their chat.`;
  const words = isPlaying ? `${blocked} A game in play goes on.` : blocked;
  notify(on ? words : `${name} is no longer blocked.`, { topic: `block ${player.id}` });
}

/** @param {boolean} on */
export async function hide(on) {
  if (await request({ type: "hide", on })) state.hidden = on;
  redraw();
}

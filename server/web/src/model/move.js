// The player's move, from the tap until the server has it.

import { RETRY_MS, isPassing } from "../lib/api.js";
import { mover } from "../lib/game.js";
import { announce, notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { sound } from "../lib/sound.js";
import { ask } from "./link.js";
import { state, tableOf } from "./state.js";

/** @import { Game } from "../protocol.js" */

const SHORTEST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 600_000;

/**
 * Shows the move at once, and sends it.
 * @param {Game} game
 * @param {number} cell
 */
export function play(game, cell) {
  change(tableOf(game.game), {
    pending: { type: "move", game: game.game, ply: game.moves.length, cell, seq: game.seq },
    passage: { since: performance.now() },
  });
  sound(mover(game.moves.length));
  sendPendingMove(game.game);
}

/**
 * With no link the move stays pending, for the next welcome. One that the server could not take
 * just now stays too, and is sent again. Any other refusal takes it back.
 * @param {string} id
 */
export async function sendPendingMove(id) {
  const table = tableOf(id);
  const { pending: move, passage } = table;
  clearTimeout(passage.retry);
  if (!move || state.link !== "online") return;
  passage.hasLeft = true;
  const reply = await ask(move);
  if (reply?.type !== "error" || table.pending !== move) return;
  if (isPassing(reply.code)) {
    if (!passage.setback) announce(`Your move is not stored yet. ${reply.message}`);
    const again = () => table.pending === move && sendPendingMove(id);
    change(passage, { setback: reply.message, retry: setTimeout(again, waitFor(reply)) });
  } else {
    notify(reply.message);
    change(table, { pending: undefined });
  }
}

/**
 * What the server advises, within reason. An older one advises nothing.
 * @param {{ retry_after_ms?: number | null }} refusal
 */
function waitFor({ retry_after_ms: advised }) {
  return Math.min(Math.max(Number(advised) || RETRY_MS, SHORTEST_RETRY_MS), LONGEST_RETRY_MS);
}

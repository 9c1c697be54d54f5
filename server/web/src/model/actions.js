// What the visitor can ask of the server.

import { isPassing } from "../lib/api.js";
import { announce, notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { sound } from "../lib/sound.js";
import { mover } from "../lib/words.js";
import { ask } from "./link.js";
import { state } from "./state.js";

/**
 * @import { ClientMessage, Game, TimeControl } from "../protocol.js"
 * @import { Reply } from "./link.js"
 * @import { Request } from "./state.js"
 */

const LINK_WAIT_MS = 4000;
const RETRY_MS = 2000;

/** What this tab has asked for and not yet got. */
export const wish = {
  /** The player's next game is to be shown here. */
  game: false,
  /** The seek to make again if the link drops. */
  seek: /** @type {Request<"seek"> | undefined} */ (undefined),
  /** The request to send again if the link drops before its answer. */
  unanswered: /** @type {Request<"create" | "join" | "seek"> | undefined} */ (undefined),
};

export function dropWish() {
  Object.assign(wish, { game: false, seek: undefined, unanswered: undefined });
}

const welcomes = new EventTarget();
let retry = 0;

/** Lets through the requests that were made while there was no link. */
export function releaseRequests() {
  welcomes.dispatchEvent(new Event("welcome"));
}

/**
 * Sends a request, puts a refusal into words, and says whether it was carried out.
 * @param {ClientMessage} message
 */
export async function request(message) {
  if (state.link !== "online") await linkAwaited();
  return isCarriedOut(state.link === "online" ? await ask(message) : undefined);
}

/**
 * Asks for a game, which is shown once it is there. Says whether the wish stands.
 * @param {Request<"create" | "join" | "seek">} message
 */
export async function start(message) {
  const before = { ...wish, unanswered: undefined };
  Object.assign(wish, { game: true, seek: message.type === "seek" ? message : undefined });
  if (state.link !== "online") await linkAwaited();
  let reply;
  if (state.link === "online") {
    wish.unanswered = message;
    reply = await ask(message);
    if (!reply) return true;
    if (wish.unanswered === message) wish.unanswered = undefined;
  }
  const done = isCarriedOut(reply);
  if (!done) Object.assign(wish, before);
  return done;
}

/** On a new socket, asks again for what was unanswered, or else for the seek with the time that it had left. */
export async function renewWish() {
  const botAt = state.seek?.botAt;
  const left = botAt && Math.max(0, Math.round(botAt - performance.now()));
  const again = wish.unanswered ?? (wish.seek && { ...wish.seek, bot_after_ms: left });
  if (!again || (await start(again))) return;
  dropWish();
  change(state, { seek: undefined });
}

function linkAwaited() {
  return new Promise((resolve) => {
    welcomes.addEventListener("welcome", resolve, { signal: AbortSignal.timeout(LINK_WAIT_MS) });
    setTimeout(resolve, LINK_WAIT_MS);
  });
}

/** @param {Reply} reply */
function isCarriedOut(reply) {
  if (reply?.type !== "ok")
    notify(reply?.message ?? "The server cannot be reached. Try again once you are back online.");
  return reply?.type === "ok";
}

/**
 * @param {{ variant: string, clock?: TimeControl | null }} terms
 * @param {Pick<Request<"seek">, "bot" | "bot_after_ms">} [bot]
 */
export function seek({ variant, clock }, bot) {
  if (route.screen) go("");
  const control = clock && { initial_ms: clock.initial_ms, increment_ms: clock.increment_ms };
  return start({ type: "seek", variant, clock: control, bot: settings.level, ...bot });
}

export function cancel() {
  if (state.link === "online" || !state.seek) return request({ type: "cancel" });
  // The seek ended with the socket; it only remains not to make it again.
  dropWish();
  change(state, { seek: undefined });
}

/**
 * Takes the name unless it is empty or already the player's, and says whether all is well.
 * @param {string} name
 */
export async function rename(name) {
  return !name || name === state.me?.name || request({ type: "rename", name });
}

/**
 * Shows the move at once, and sends it.
 * @param {Game} game
 * @param {number} cell
 */
export function play(game, cell) {
  change(state, { pending: { type: "move", game: game.game, ply: game.moves.length, cell, seq: game.seq } });
  state.passage = { since: performance.now() };
  sound(mover(game.moves.length));
  sendPendingMove();
}

/**
 * With no link the move stays pending, for the next welcome. One that the server could not take
 * just now stays too, and is sent again. Any other refusal takes it back.
 */
export async function sendPendingMove() {
  clearTimeout(retry);
  const move = state.pending;
  if (!move || state.link !== "online") return;
  const reply = await ask(move);
  if (reply?.type !== "error" || state.pending !== move) return;
  if (isPassing(reply.code)) {
    if (!state.passage.setback) announce(`Your move is not stored yet. ${reply.message}`);
    change(state.passage, { setback: reply.message });
    retry = setTimeout(sendPendingMove, RETRY_MS);
  } else {
    notify(reply.message);
    change(state, { pending: undefined });
  }
}

// What the visitor can ask of the server.

import { isPassing } from "../lib/api.js";
import { announce, notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { sound } from "../lib/sound.js";
import { mover } from "../lib/words.js";
import { askAboutBotGame } from "./bot-game.js";
import { ask } from "./link.js";
import { state, tableOf } from "./state.js";

/**
 * @import { ClientMessage, Game, TimeControl } from "../protocol.js"
 * @import { Reply } from "./link.js"
 * @import { Request } from "./state.js"
 */

const LINK_WAIT_MS = 4000;
const RETRY_MS = 2000;
/** How long a request may go unanswered before the page says so. */
const LATE_MS = 1000;

/** What this tab has asked for and not yet got. */
export const wish = {
  /** The game that it has made or joined, which is to be shown here. The id of a new one is not known. */
  game: /** @type {{ id?: string | null } | undefined} */ (undefined),
  /** The seek to make again if the link drops. */
  seek: /** @type {Request<"seek"> | undefined} */ (undefined),
  /** The request to send again if the link drops before its answer. */
  unanswered: /** @type {Request<"create" | "join" | "seek"> | undefined} */ (undefined),
};

export function dropWish() {
  Object.assign(wish, { game: undefined, seek: undefined, unanswered: undefined });
}

export function dropSeek() {
  if (wish.unanswered?.type === "seek") wish.unanswered = undefined;
  wish.seek = undefined;
  change(state, { seek: undefined });
}

const welcomes = new EventTarget();
let isAwaitingLink = false;
/** The requests that are under way, as JSON. */
const underWay = /** @type {Set<string>} */ (new Set());

/**
 * Sends a request, puts a refusal into words, and says whether it was carried out.
 * The same request is not sent again while it is under way, as it would be by a double tap.
 * @param {ClientMessage} message
 * @param {(reply: Reply) => void} [hear]
 */
export async function request(message, hear) {
  const consent = askAboutBotGame(message);
  const name = JSON.stringify(message);
  if ((consent && !(await consent)) || underWay.has(name)) return false;
  const asker = state.me;
  underWay.add(name);
  ownUpToWait(() => underWay.has(name));
  if (state.link !== "online") await linkAwaited();
  const reply = state.link === "online" ? await ask(message) : undefined;
  underWay.delete(name);
  hear?.(reply);
  redraw();
  // The page itself gives up the socket of a player who is deleted or left.
  if (!reply && asker && !state.me) return false;
  return isCarriedOut(reply);
}

/**
 * Gives a sign that a tap was heard: at once without a link, and else if the answer is late.
 * @param {() => boolean} holds
 */
function ownUpToWait(holds) {
  const tell = () =>
    holds() && notify("No answer from the server yet. Still trying…", { topic: "link", stays: true, holds });
  if (state.link === "offline") tell();
  else setTimeout(tell, LATE_MS);
}

/**
 * Asks for a game, which is shown once it is there. Says whether the wish stands.
 * @param {Request<"create" | "join" | "seek">} message
 * @param {string} [id] The game that an invite is for.
 */
export async function start(message, id) {
  // A second tap would make a second game.
  if (isAwaitingLink || (message.type === "create" && wish.game && !wish.game.id)) return true;
  if (state.link !== "online") {
    isAwaitingLink = true;
    ownUpToWait(() => isAwaitingLink);
    await linkAwaited();
    isAwaitingLink = false;
    redraw();
  }
  const { seek } = wish;
  // A seek that the bot may fill has been asked about already.
  const isAgreed = message.type === "seek" && seek && seek.bot !== "none";
  const consent = state.link === "online" && !isAgreed && askAboutBotGame(message);
  if (consent && !(await consent)) return false;
  if (message.type === "seek") wish.seek = message;
  else wish.game = { id: message.type === "join" ? (message.game ?? id) : undefined };
  return pursue(message, message.type === "seek" ? { seek } : { game: undefined });
}

/**
 * @param {Request<"create" | "join" | "seek">} message
 * @param {Partial<typeof wish>} otherwise What is left of the wish after a refusal.
 */
async function pursue(message, otherwise) {
  let reply;
  if (state.link === "online") {
    wish.unanswered = message;
    ownUpToWait(() => wish.unanswered === message);
    reply = await ask(message);
    if (!reply) return true;
    if (wish.unanswered === message) change(wish, { unanswered: undefined });
  }
  const done = isCarriedOut(reply);
  if (!done) Object.assign(wish, otherwise);
  return done;
}

/**
 * On a new socket, asks again for what was unanswered, and for the seek with the time that it had left.
 * Then it lets through the requests that were made while there was no link.
 */
export async function renewWish() {
  const { unanswered, seek } = wish;
  if (unanswered && unanswered.type !== "seek") pursue(unanswered, { game: undefined });
  else wish.game = undefined;
  welcomes.dispatchEvent(new Event("welcome"));
  const botAt = state.seek?.botAt;
  const left = botAt && Math.max(0, Math.round(botAt - performance.now()));
  const again = unanswered?.type === "seek" ? unanswered : seek && { ...seek, bot_after_ms: left };
  if (again && !(await pursue(again, {}))) dropSeek();
}

function linkAwaited() {
  return new Promise((resolve) => {
    welcomes.addEventListener("welcome", resolve, { signal: AbortSignal.timeout(LINK_WAIT_MS) });
    setTimeout(resolve, LINK_WAIT_MS);
  });
}

/** @param {Reply} reply */
function isCarriedOut(reply) {
  if (!reply) notify("The server could not be reached. Try again.", { topic: "link" });
  else if (reply.type !== "ok") notify(reply.message);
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

export function cancelSeek() {
  if (state.link === "online" || !state.seek) return request({ type: "cancel" });
  // The seek ended with the socket; it only remains not to make it again.
  dropSeek();
}

/**
 * Asks to play again, and notes if that can no longer be done at this table.
 * @param {Request<"offer" | "propose">} message
 */
export function askRematch(message) {
  return request(message, (reply) => {
    if (reply?.type === "error" && reply.code === "not_allowed") tableOf(message.game).closed = true;
  });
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
  const reply = await ask(move);
  if (reply?.type !== "error" || table.pending !== move) return;
  if (isPassing(reply.code)) {
    if (!passage.setback) announce(`Your move is not stored yet. ${reply.message}`);
    const again = () => table.pending === move && sendPendingMove(id);
    change(passage, { setback: reply.message, retry: setTimeout(again, RETRY_MS) });
  } else {
    notify(reply.message);
    change(table, { pending: undefined });
  }
}

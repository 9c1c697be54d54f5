// One request: pending, then done or refused. One that the link cuts off is settled from the server's state.

import { lookUp } from "../lib/basics.js";
import { notify } from "../lib/notices.js";
import { changeAfter, redraw, whenSo } from "../lib/redraw.js";
import { askAboutBotGame } from "./bot-game.js";
import { ask } from "./link.js";
import { witnessFor } from "./settling.js";
import { gameOf, state, tableOf } from "./state.js";

/**
 * @import { ClientMessage } from "../protocol.js"
 * @import { Reply } from "./link.js"
 * @import { Request } from "./state.js"
 */

const LINK_WAIT_MS = 4000;
/** How long a request may go unanswered before the page says so. */
export const LATE_MS = 1000;

const NOUNS = {
  resign: "resignation",
  claim: "claim",
  offer: "offer",
  propose: "proposal",
  accept: "answer",
  decline: "answer",
  turn_down: "answer",
  chat: "chat line",
  organise: "tournament",
};

/** The requests that are under way, as JSON. */
const underWay = /** @type {Set<string>} */ (new Set());

/**
 * Sends a request, puts a refusal into words, and says whether it was carried out.
 * The same request is not sent again while it is under way.
 * @param {ClientMessage} message
 * @param {(reply: Reply) => void} [hear]
 */
export async function request(message, hear) {
  const consent = askAboutBotGame(message);
  const name = JSON.stringify(message);
  if ((consent && !(await consent)) || underWay.has(name)) return false;
  underWay.add(name);
  tellOfWait(() => underWay.has(name));
  const isLinked = state.link === "online" || (await linkAwaited());
  const isDone = isLinked ? await seeThrough(message, hear) : isCarriedOut(undefined);
  underWay.delete(name);
  redraw();
  return isDone;
}

/**
 * @param {ClientMessage} message
 * @param {(reply: Reply) => void} [hear]
 */
async function seeThrough(message, hear) {
  const asker = state.me?.id;
  const witness = witnessFor(message);
  for (;;) {
    const { welcomes } = state;
    const reply = await ask(message);
    hear?.(reply);
    if (reply) return isCarriedOut(reply);
    await whenSo(() => state.welcomes > welcomes || state.me?.id !== asker);
    // The player has been deleted, or left for another.
    if (state.me?.id !== asker) return false;
    if (!witness) continue;
    const wasDone = await witness();
    const what = lookUp(NOUNS, message.type) ?? "request";
    if (wasDone === false) notify(`The server has no sign of your ${what}. Try again.`);
    if (wasDone === undefined) notify(`It is not known whether your ${what} arrived.`);
    return Boolean(wasDone);
  }
}

/**
 * Says that a request is waiting: at once if the link is down, and otherwise once the answer is late.
 * @param {() => boolean} holds
 */
export function tellOfWait(holds) {
  const tell = () =>
    holds() && notify("No answer from the server yet.", { topic: "link", stays: true, holds });
  if (state.link === "offline") tell();
  else setTimeout(tell, LATE_MS);
}

/** Waits a little for the link, and says whether it is there. */
export async function linkAwaited() {
  let isOver = false;
  changeAfter(LINK_WAIT_MS, () => (isOver = true));
  // What becomes of a request may depend on the player's games.
  await whenSo(() => isOver || (state.link === "online" && [...state.mine].every(gameOf)));
  return state.link === "online";
}

/** @param {Reply} reply Undefined for a request that was never sent. */
export function isCarriedOut(reply) {
  if (!reply) notify("The server could not be reached. Try again.", { topic: "link" });
  else if (reply.type !== "ok") notify(reply.message);
  return reply?.type === "ok";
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

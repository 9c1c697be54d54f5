// Asking for a game: a seek, a new one, or a seat. The wish outlasts a broken link, and a seek a reload too.

import { openingOf } from "../lib/game.js";
import { change, redraw, whenSo } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { stored } from "../lib/storage.js";
import { timeControlName } from "../lib/words.js";
import { askAboutBotGame } from "./bot-game.js";
import { ask } from "./link.js";
import { askName, needsName } from "./naming.js";
import { isCarriedOut, linkAwaited, request, tellOfWait } from "./request.js";
import { state } from "./state.js";

/**
 * @import { TimeControl } from "../protocol.js"
 * @import { Request } from "./state.js"
 * @typedef {{ variant?: string | null, clock?: TimeControl | null, opening?: unknown }} Sought
 */

/** A page that comes back later than this was not reloaded but left. */
const RELOAD_MS = 30_000;

/** What this tab has asked for and not yet got. */
export const wish = {
  /** The game that it has made or joined, which is to be shown here. The id of a new one is not known. */
  game: /** @type {{ id?: string | null } | undefined} */ (undefined),
  /** The seek to make again if the link drops. */
  seek: /** @type {Request<"seek"> | undefined} */ (undefined),
  /** The open game in which that seek has found a seat. */
  found: /** @type {string | undefined} */ (undefined),
  /** The request to send again if the link drops before its answer. */
  unanswered: /** @type {Request<"create" | "join" | "seek"> | undefined} */ (undefined),
};

let isAwaitingLink = false;

export function dropWish() {
  Object.assign(wish, { game: undefined, seek: undefined, unanswered: undefined });
}

export function dropSeek() {
  if (wish.unanswered?.type === "seek") wish.unanswered = undefined;
  wish.seek = undefined;
  change(state, { seek: undefined });
}

/**
 * @param {Sought} one
 * @param {Sought} two
 */
export function isSameSeek(one, two) {
  return (
    one.variant === two.variant &&
    openingOf(one) === openingOf(two) &&
    timeControlName(one.clock) === timeControlName(two.clock)
  );
}

/** Hands this tab's seek to the page that a reload brings. */
export function keepSeekOverReload() {
  const kept = stored(
    "sessionStorage",
    "seek",
    /** @type {{ seek?: Request<"seek">, at: number }} */ ({ at: 0 }),
  );
  const { seek, at } = kept.get();
  kept.set({ at: 0 });
  if (seek && Date.now() - at < RELOAD_MS) {
    wish.seek = seek;
    const wait = seek.bot_after_ms;
    const botAt = typeof wait === "number" ? performance.now() + wait : undefined;
    state.seek = { variant: seek.variant ?? "classic", clock: seek.clock, opening: seek.opening, botAt };
  }
  addEventListener("pagehide", () => kept.set({ seek: seekAsItStands(), at: Date.now() }));
}

function seekAsItStands() {
  const botAt = state.seek?.botAt;
  const left = botAt && Math.max(0, Math.round(botAt - performance.now()));
  return wish.seek && { ...wish.seek, bot_after_ms: left };
}

/**
 * Asks for a game, which is shown once it is there. Says whether the wish stands.
 * @param {Request<"create" | "join" | "seek">} message
 * @param {string} [id] The game that an invite is for.
 */
export async function start(message, id) {
  // Another button for a new game would make a second one.
  if (isAwaitingLink || (message.type === "create" && wish.game && !wish.game.id)) return true;
  if (state.link !== "online") {
    isAwaitingLink = true;
    tellOfWait(() => isAwaitingLink);
    const isLinked = await linkAwaited();
    isAwaitingLink = false;
    redraw();
    if (!isLinked) return isCarriedOut(undefined);
  }
  const meetsFriend = message.type === "join" || (message.type === "create" && !message.bot);
  if (meetsFriend && needsName() && !(await askName())) return false;
  const { seek } = wish;
  // A seek that the bot may fill has been asked about already.
  const isAgreed = message.type === "seek" && seek && seek.bot !== "none";
  const consent = !isAgreed && askAboutBotGame(message);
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
    tellOfWait(() => wish.unanswered === message);
    reply = await ask(message);
    if (!reply) return whenSo(() => wish.unanswered !== message).then(() => true);
    if (wish.unanswered === message) change(wish, { unanswered: undefined });
  }
  const done = isCarriedOut(reply);
  if (!done) Object.assign(wish, otherwise);
  return done;
}

/** On a new socket, asks again for what was unanswered, and for the seek with the time that it had left. */
export async function renewWish() {
  const { unanswered } = wish;
  if (unanswered && unanswered.type !== "seek") pursue(unanswered, { game: undefined });
  else wish.game = undefined;
  const again = unanswered?.type === "seek" ? unanswered : seekAsItStands();
  if (again && !(await pursue(again, {}))) dropSeek();
}

/**
 * @param {{ variant: string, clock?: TimeControl | null } & Parameters<typeof openingOf>[0]} terms
 * @param {Pick<Request<"seek">, "bot" | "bot_after_ms">} [bot]
 */
export function seek(terms, bot) {
  const { variant, clock } = terms;
  if (route.screen) go("");
  const control = clock && { initial_ms: clock.initial_ms, increment_ms: clock.increment_ms };
  return start({
    type: "seek",
    variant,
    clock: control,
    opening: openingOf(terms),
    bot: settings.level,
    ...bot,
  });
}

export function cancelSeek() {
  // Without a link the seek has ended already, and must only not be made again.
  if (state.link !== "online") return dropSeek();
  wish.seek = undefined;
  return request({ type: "cancel" });
}

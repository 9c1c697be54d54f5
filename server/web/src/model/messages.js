// Talking to the server: saying hello, picking up where the link broke, and each message.

import { api } from "../lib/api.js";
import { FEATURES, readGame, readLobby, text } from "../lib/lenient.js";
import { announce, notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { cellName, ending, namesOf } from "../lib/words.js";
import { dropWish, releaseRequests, renewWish, sendPendingMove, wish } from "./actions.js";
import { forgetSocket, setCurrent, showGame, takeGame } from "./games.js";
import { identity, onIdentityStored, remember } from "./identity.js";
import { ask, drop, keepLinked, reconnect } from "./link.js";
import { gameOf, myMark, state, tableOf } from "./state.js";

/**
 * @import { ServerMessage } from "../protocol.js"
 * @import { Request, Said } from "./state.js"
 */

/** @type {Request<"hello">} */
export const HELLO = { type: "hello", protocol: 1, features: FEATURES };
const MOST_CHAT_LINES = 100;

/** The token of this tab's socket. */
let token = "";
let chatLines = 0;

export function startTalking() {
  keepLinked({ opened: hello, received, lost });
  onIdentityStored(() => {
    const stored = identity().token;
    if (token && stored && stored !== token) changePlayer();
  });
}

/** Becomes whoever is now stored. */
export function changePlayer() {
  forgetPlayer();
  reconnect();
  change(state, { link: "connecting" });
}

function forgetPlayer() {
  token = "";
  dropWish();
  change(state, { me: undefined, seek: undefined, current: undefined, pending: undefined });
}

async function hello() {
  const { token, name } = identity();
  // A name beside a token would undo a renaming made on another device.
  const reply = await ask({ ...HELLO, token, name: token ? undefined : name });
  if (reply?.type !== "error") return;
  if (reply.code === "bad_token") {
    if (identity().token === token) remember({ token: undefined, game: undefined });
    forgetPlayer();
    notify("This server no longer knows your player, so you have a new one.", { stays: true });
    hello();
  } else {
    if (reply.code === "bad_name") remember({ name: undefined });
    notify(reply.message);
    drop();
  }
}

function lost() {
  forgetSocket();
  change(state, { link: "offline", seek: wish.seek && state.seek });
}

/** @param {Said<"welcome">} welcome */
function welcomed(welcome) {
  const game = welcome.game ?? undefined;
  const earlier = state.current ?? identity().game;
  if (state.me) checkForUpgrade();
  token = welcome.token;
  remember({ token, name: welcome.player.name });
  Object.assign(state, { link: "online", me: welcome.player, noChat: welcome.no_chat ?? false });
  setCurrent(game);

  if (earlier && earlier !== game) tellHowItEnded(earlier);
  if (state.pending?.game !== game) state.pending = undefined;
  sendPendingMove();
  if (game && game !== earlier && wish.game) showGame(game);
  if (game) state.seek = undefined;
  if (!game || wish.unanswered) renewWish();
  releaseRequests();
}

/** @param {string} id */
async function tellHowItEnded(id) {
  const { value: game } = await api(`games/${id}`, { read: readGame });
  if (!game) return;
  const mine = myMark(game);
  const link = { path: `game/${id}`, label: "See the game" };
  if (!mine) notify("While you were away, the bot took your seat.", { stays: true, link });
  else if (game.result && route.id !== id) {
    const { headline, detail } = ending(game, game.result, namesOf(game), mine);
    notify(`Your game ended while you were away. ${headline}. ${detail}`, { stays: true, link });
  }
}

/** A server that no longer has this script has a newer page. */
async function checkForUpgrade() {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (response?.status === 404) change(state, { outdated: true });
}

/** @param {ServerMessage} message */
function received(message) {
  redraw();
  switch (message.type) {
    case "welcome":
      return welcomed(message);
    case "game": {
      const game = readGame(message);
      return game
        ? takeGame(game)
        : notify("The server sent a game that this version of the page cannot read.");
    }
    case "lobby":
      state.lobby = readLobby(message);
      return;
    case "seeking": {
      const wait = message.bot_in_ms;
      if (wish.unanswered?.type === "seek") wish.unanswered = undefined;
      state.seek = {
        ...message,
        variant: text(message.variant),
        botAt: typeof wait === "number" ? performance.now() + wait : undefined,
      };
      return;
    }
    case "cancelled":
      return cancelled(message);
    case "created":
      tableOf(message.game).invite = message;
      return;
    case "presence":
      tableOf(message.game).presence = message;
      return;
    case "chat": {
      const table = tableOf(message.game);
      table.chat = [...table.chat, { ...message, key: ++chatLines }].slice(-MOST_CHAT_LINES);
      return;
    }
    case "hint": {
      tableOf(message.game).hint = message;
      const game = gameOf(message.game);
      return game && announce(`Try ${cellName(game, message.cell)}.`);
    }
    case "renamed":
      state.me = message.player;
      return remember({ name: message.player.name });
    case "forgotten":
      if (identity().token === token) remember({ token: undefined, name: undefined, game: undefined });
      notify("Your player is deleted, with its ratings and history.");
      changePlayer();
      return go("");
    case "error":
      return notify(message.message);
  }
}

/** @param {Said<"cancelled">} message */
function cancelled({ game, replaced }) {
  if (game && game === state.current) setCurrent(undefined);
  if (replaced) return;
  state.seek = undefined;
  dropWish();
  if (route.screen === "game" && route.id === game) go("", { replace: true });
}

// Taking in a game's new state, and following the game that the screen shows.

import { notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { dropWish, wish } from "./actions.js";
import { commentOn } from "./commentary.js";
import { remember } from "./identity.js";
import { ask, send } from "./link.js";
import { gameOf, myMark, state, tableOf } from "./state.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Screen } from "../lib/router.js"
 */

let subscribed = false;
/** @type {Screen | undefined} */
let served;

/** @param {Game} game */
export function takeGame(game) {
  const table = tableOf(game.game);
  const before = table.game;
  const goesBack = before && game.seq < before.seq;
  if (goesBack && !table.inDoubt) return;
  Object.assign(table, { game, readAt: performance.now(), refusal: undefined, inDoubt: false });
  if (game.moves.length !== before?.moves.length || game.status !== before.status) {
    Object.assign(table, { movedAt: table.readAt, hint: undefined });
  }

  const mine = myMark(game);
  if (goesBack) notify("The server has an earlier state of this game, so it goes back.", { stays: true });
  else if (mine || game.game === state.attending) commentOn(before, game);
  const { pending } = state;
  if (
    pending?.game === game.game &&
    (game.moves.length !== pending.ply || game.board !== before?.board || game.status === "over" || !mine)
  ) {
    state.pending = undefined;
  }
  if (mine && game.status !== "over") sitDown(game, before);
  else if (state.current === game.game) setCurrent(undefined);
  followRematch();
}

/** @param {string | undefined} id */
export function setCurrent(id) {
  state.current = id;
  remember({ game: id });
}

/**
 * Shows one of the player's games, unless it is on the screen already.
 * @param {string} id
 */
export function showGame(id) {
  dropWish();
  // Going back should lead to the lobby, not to an invite that is used up.
  if (route.screen !== "game" || route.id !== id)
    go(`game/${id}`, { replace: ["join", "game"].includes(route.screen) });
}

/**
 * @param {Game} game
 * @param {Game | undefined} before
 */
function sitDown(game, before) {
  const isNew = state.current !== game.game;
  const hasBegun = before?.status === "waiting" && game.status === "playing";
  if (isNew) {
    setCurrent(game.game);
    state.seek = undefined;
  }
  if ((isNew && wish.game) || ((isNew || hasBegun) && route.screen === "")) showGame(game.game);
}

function followRematch() {
  const shown = state.attending;
  const next = gameOf(gameOf(shown)?.next);
  if (!shown || !next || (route.screen !== "game" && !myMark(next))) return;
  const table = tableOf(next.game);
  if (table.chat.length === 0) table.chat = tableOf(shown).chat;
  // The server has moved this socket on by itself.
  state.attending = next.game;
  go(`game/${next.game}${route.screen === "game" ? location.search : ""}`, {
    replace: route.screen === "game",
  });
  followRematch();
}

/** A new socket is subscribed to nothing, and vouches for nothing that the last one said. */
export function forgetSocket() {
  subscribed = false;
  state.attending = undefined;
  for (const table of state.tables.values()) table.inDoubt = true;
}

/**
 * Makes the socket's subscriptions those that the screen needs.
 * @param {Screen} screen
 */
export function subscribeFor(screen) {
  if (state.link !== "online") return;
  const needsLobby = screen.needsLobby?.() ?? false;
  if (needsLobby !== subscribed) {
    subscribed = needsLobby;
    send({ type: "lobby", on: needsLobby });
    if (!needsLobby) state.lobby = undefined;
  }

  const { attending } = state;
  const held = gameOf(attending);
  const triesAgain = screen !== served && screen.game && tableOf(screen.game).refusal;
  served = screen;
  if ((screen.game === attending && !triesAgain) || (held && screen.keepsSeat === held.game && myMark(held)))
    return;
  if (attending && attending !== state.current) ask({ type: "leave", game: attending });
  state.attending = screen.game;
  if (screen.game && screen.game !== state.current) watch(screen.game);
}

/** @param {string} id */
async function watch(id) {
  const reply = await ask({ type: "watch", game: id });
  if (reply?.type !== "error") return;
  change(tableOf(id), { refusal: reply, game: reply.code === "no_such_game" ? undefined : gameOf(id) });
}

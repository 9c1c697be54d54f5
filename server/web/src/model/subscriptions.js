// Keeping the socket subscribed to what the screen shows: the lobby, tournaments, a game or a wall's games.

import { RETRY_MS, isPassing } from "../lib/api.js";
import { change, changeAfter } from "../lib/redraw.js";
import { route } from "../lib/router.js";
import { rematchAsker } from "./agenda.js";
import { markSeen } from "./endings.js";
import { ask, send } from "./link.js";
import { closeNotification } from "./push.js";
import { gameOf, myMark, state, tableOf } from "./state.js";
import { followTournaments } from "./tournaments.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Game } from "../protocol.js"
 */

let hasLobby = false;

/** The games that the socket watches side by side. */
let walled = "";

/** @type {Screen | undefined} */
let served;

/** The game, its state and the player when a game was last in view. */
let viewed = "";

/** A new socket is subscribed to nothing, and vouches for nothing that the last one said. */
export function forgetSocket() {
  hasLobby = false;
  walled = "";
  state.attending = undefined;
  for (const table of state.tables.values()) table.inDoubt = true;
}

/**
 * Makes the socket's subscriptions those that the screen needs.
 * @param {Screen} screen
 */
export function subscribeFor(screen) {
  noteViewed(document.hidden ? undefined : gameOf(screen.game));
  if (state.link !== "online") return;
  const needsLobby = screen.needsLobby?.() ?? false;
  if (needsLobby !== hasLobby) {
    hasLobby = needsLobby;
    send({ type: "lobby", on: needsLobby });
    if (!needsLobby) state.lobby = undefined;
  }
  followTournaments(screen.tournament?.());
  // An empty wall would undo a `watch` that went before it, and a `leave` would take a game off a new one.
  if (!screen.wall) watchWall([]);
  attend(screen);
  if (screen.wall) watchWall(screen.wall());
}

/** @param {string[]} games */
function watchWall(games) {
  if (String(games) === walled) return;
  walled = String(games);
  ask({ type: "wall", games }).then((reply) => {
    if (reply?.type === "error" && isPassing(reply.code)) changeAfter(RETRY_MS, () => (walled = "refused"));
  });
}

/** @param {Screen} screen */
function attend(screen) {
  const { attending } = state;
  const triesAgain = screen !== served && screen.game && tableOf(screen.game).refusal;
  served = screen;
  if (screen.game === attending && !triesAgain) return;
  // Getting up from a finished game would end its offers, so looking at a profile or a replay does not.
  const attended = gameOf(attending);
  const isSeated = attended?.status === "over" && myMark(attended) && !attended.next;
  const staysSeated = isSeated && (rematchAsker(attended) || (!screen.game && route.screen !== ""));
  if (staysSeated && !screen.game) return;
  // The seat is the player's, so only the tab or device on which they played gives it up.
  const isOthers = isSeated && tableOf(attended.game).isPlayedElsewhere;
  if (attending && !state.mine.has(attending) && !staysSeated && !isOthers)
    ask({ type: "leave", game: attending });
  state.attending = screen.game;
  if (screen.game && !state.mine.has(screen.game)) watch(screen.game);
}

/** @param {Game | undefined} game */
function noteViewed(game) {
  const view = game ? `${game.game} ${game.seq} ${state.me?.id}` : "";
  if (view === viewed) return;
  viewed = view;
  if (!game) return;
  change(tableOf(game.game), { calls: false });
  closeNotification(game.game);
  if (game.status === "over" && myMark(game)) markSeen(game.game);
}

/** @param {string} id */
async function watch(id) {
  const reply = await ask({ type: "watch", game: id });
  if (reply?.type !== "error") return;
  change(tableOf(id), { refusal: reply, game: reply.code === "no_such_game" ? undefined : gameOf(id) });
}

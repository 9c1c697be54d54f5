// Taking in what the server says of games: the player's list, each new state, and chat.

import { notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { isTyping } from "../lib/steady.js";
import { nameOf } from "../lib/words.js";
import { challengesMe, gameOnScreen, isLive, isOnScreen, opponentOf, rematchAsker } from "./agenda.js";
import { callAbout, callAboutChat, commentOn } from "./commentary.js";
import { catchUp, noteEnding, tellOfChallenge } from "./endings.js";
import { identity, remember, unfinishedGames } from "./identity.js";
import { sendPendingMove } from "./move.js";
import { tagNamesakes } from "./namesakes.js";
import { actorOf, gameOf, myMark, state, tableOf } from "./state.js";
import { dropSeek, renewWish, wish } from "./wish.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Said, Table } from "./state.js"
 */

/** How long a match stays on a finished game. */
const HOLD_MS = 3000;
const MOST_CHAT_LINES = 100;

let chatLines = 0;
/** The games in the welcome that are new to this tab, until their states come. */
let statesToCome = /** @type {Set<string>} */ (new Set());

/** @param {string[]} ids The player's unfinished games and challenges, as a welcome lists them. */
export function takeList(ids) {
  const missing = (state.mine.size > 0 ? seatedGames() : unfinishedGames()).filter((id) => !ids.includes(id));
  const { challenged } = identity();
  statesToCome = new Set(ids.filter((id) => !state.mine.has(id)));
  state.mine = new Set(ids);
  remember({ games: seatedGames() });
  catchUp(missing, challenged);
  for (const [id, table] of state.tables) if (!state.mine.has(id)) table.pending = undefined;
  ids.forEach(sendPendingMove);
  // An older server has a player do one thing, so a seek would end their game.
  if (!state.several && ids.length > 0 && statesToCome.size === 0 && !wish.unanswered) dropSeek();
  if (statesToCome.size === 0) renewWish();
}

function seatedGames() {
  return [...state.mine].filter((id) => {
    const game = gameOf(id);
    return !game || myMark(game);
  });
}

/** @param {Game} game */
export function takeGame(game) {
  const id = game.game;
  const table = tableOf(id);
  const before = table.game;
  const goesBack = before && game.seq < before.seq;
  if (goesBack && !table.inDoubt) return;
  const isListed = statesToCome.delete(id);
  // The last state of a challenge that was never played does not say whom it was for.
  if (!(game.x && game.o)) game.for ??= before?.for;
  if (game.next && before && !before.next && state.attending === id) table.leadsOn = true;
  Object.assign(table, { game, readAt: performance.now(), refusal: undefined, inDoubt: false });
  if (game.moves.length !== before?.moves.length || game.status !== before.status) {
    Object.assign(table, { movedAt: table.readAt, hint: undefined, closed: false });
  }
  if (game.status === "over" && before?.status === "playing") noteEnd(game, table);

  const mine = myMark(game);
  setMine(id, game.status !== "over" && Boolean(mine || challengesMe(game)));
  if (mine && game.status === "over" && (before?.status !== "over" || rematchAsker(game))) noteEnding(game);
  tagNamesakes();
  if (mine && game.status !== "over") sitDown(game, before, isListed);
  followRematch();

  if (goesBack)
    notify("The server has an earlier state of this game, so it goes back.", {
      stays: true,
      holds: () => gameOf(id)?.seq === game.seq,
    });
  else if (isOnScreen(id)) commentOn(before, game);
  else if (before || !isListed) callAbout(before, game);
  if (mine && before && game.moves.length > before.moves.length && actorOf(before) === mine)
    table.isPlayedElsewhere = table.pending?.ply !== before.moves.length;
  const isMoved = game.moves.length !== table.pending?.ply || game.board !== before?.board;
  if (isMoved || game.status === "over" || !mine) table.pending = undefined;
  // Only now is it known whether a request that the link cut off was granted.
  if (isListed && statesToCome.size === 0) renewWish();
}

/** @param {string} id A game whose state cannot be read. */
export function passOver(id) {
  notify("The server sent a game that this version of the page cannot read.");
  if (statesToCome.delete(id) && statesToCome.size === 0) renewWish();
}

/**
 * @param {Game} game It has just ended.
 * @param {Table} table
 */
function noteEnd(game, table) {
  table.endedAt = table.readAt;
  if (myMark(game)) {
    state.hasPlayed = true;
    state.records.delete(opponentOf(game)?.id ?? "");
  }
  // A match's next game follows at once, so the result would never be seen.
  if (!game.series || game.series.over || !isOnScreen(game.game)) return;
  table.isHeld = true;
  setTimeout(() => {
    change(table, { isHeld: false });
    followRematch();
    const next = gameOf(table.game?.next);
    if (next && isOnScreen(next.game)) commentOn(undefined, next);
  }, HOLD_MS);
}

/**
 * @param {string} id
 * @param {boolean} isMine
 */
function setMine(id, isMine) {
  state.mine[isMine ? "add" : "delete"](id);
  const games = seatedGames();
  // A challenge that has ended no longer says whom it was for.
  const { challenged: known = {} } = identity();
  const challenged = Object.fromEntries(
    games.flatMap((id) => {
      const player = gameOf(id)?.for?.id ?? known[id];
      return player ? [[id, player]] : [];
    }),
  );
  if (JSON.stringify([games, challenged]) !== JSON.stringify([unfinishedGames(), known]))
    remember({ games, challenged });
}

/**
 * Shows the player's game if they asked for it, or if it has begun and they are idle.
 * @param {Game} game
 * @param {Game | undefined} before
 * @param {boolean} isListed It came with the welcome.
 */
function sitDown(game, before, isListed) {
  const id = game.game;
  const isNew = !before || !myMark(before);
  const isFresh =
    isNew && !game.tournament && ![...state.tables.values()].some((table) => table.game?.next === id);
  const isSought = isFresh && ((game.quick && wish.seek) || wish.found === id);
  const isWished = wish.game && (wish.game.id ? wish.game.id === id : isFresh && !game.quick);
  const hasBegun = game.status === "playing" && (isNew ? !isListed : before.status === "waiting");
  if (isNew && (game.quick || !state.several)) dropSeek();
  if (isNew && wish.found === id) tellOfOpenSeat(game);
  if (isWished) Object.assign(wish, { game: undefined, unanswered: undefined });
  else if (hasBegun) tableOf(id).calls = true;

  const shown = gameOnScreen();
  const isBusy = shown && myMark(shown) && isLive(shown);
  const isIdle = route.screen === "" && !state.seek && !isTyping();
  // The usher sees to a tournament's games, and a wall stays a wall.
  if (game.tournament || route.screen === "wall") return;
  if (!isOnScreen(id) && (isWished || (isSought && !isBusy) || (hasBegun && isIdle && !game.days))) {
    // Going back should lead to the lobby, not to an invite that is used up.
    go(`game/${id}`, { replace: ["join", "game", "challenge"].includes(route.screen) });
  }
}

/** @param {Game} game A seek has taken its free seat, so it has its maker's terms and not a quick match's. */
function tellOfOpenSeat(game) {
  const host = opponentOf(game);
  if (host) notify(`This is ${nameOf(host)}’s open game, which is ${game.rated ? "" : "not "}rated.`);
}

function followRematch() {
  const shown = state.attending;
  const next = gameOf(gameOf(shown)?.next);
  if (!shown || !next || route.screen === "wall" || (isOnScreen(shown) && tableOf(shown).isHeld)) return;
  // A player who opens an earlier game of theirs has come to see that one.
  if (state.several && myMark(next) && !tableOf(shown).leadsOn) return;
  if (route.screen === "game" ? route.id !== shown : !myMark(next) || next.days) return;
  tableOf(shown).leadsOn = false;
  const table = tableOf(next.game);
  const earlier = tableOf(shown).chat;
  table.chat = [...earlier, ...table.chat.filter((line) => !hasLine(earlier, line))].slice(-MOST_CHAT_LINES);
  // The server has moved this socket on by itself.
  state.attending = next.game;
  go(`game/${next.game}${route.screen === "game" ? location.search : ""}`, {
    replace: route.screen === "game",
    stays: route.screen === "game",
  });
  followRematch();
}

/** @param {Said<"cancelled">} message */
export function takeCancelled({ game: id, replaced, declined, found }) {
  if (found && wish.seek) wish.found = found;
  if (!id) return replaced || dropSeek();
  setMine(id, false);
  if (state.attending === id) state.attending = undefined;
  const game = gameOf(id);
  const who = game && opponentOf(game);
  if (game && myMark(game)) {
    if (declined) tellOfChallenge(`${who ? nameOf(who) : "Your opponent"} declined your challenge.`, who?.id);
  } else if (who && !declined) tellOfChallenge(`The challenge from ${nameOf(who)} is off.`, who.id, false);
  if (!replaced && isOnScreen(id)) go("", { replace: true });
}

/** @param {Said<"chat">} line */
export function takeChat(line) {
  const table = tableOf(line.game);
  if (hasLine(table.chat, line)) return;
  table.chat = [...table.chat, { ...line, key: ++chatLines }].slice(-MOST_CHAT_LINES);
  if (table.game && !isOnScreen(line.game)) callAboutChat(table.game, line);
}

/**
 * The server sends a game's stored lines again whenever the socket enters it.
 * @param {Said<"chat">[]} lines
 * @param {Said<"chat">} line
 */
function hasLine(lines, { at_ms, from, text }) {
  return (
    Boolean(at_ms) && lines.some((old) => old.at_ms === at_ms && old.from.id === from.id && old.text === text)
  );
}

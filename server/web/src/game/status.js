// How a game stands, in a headline and a sentence.

import { isLaidInTurn } from "../board/geometry.js";
import { bothHaveMoved, freeMark, other } from "../lib/game.js";
import { outcome } from "../lib/outcome.js";
import { redrawIn } from "../lib/redraw.js";
import { briefNames, counted, knowsRules, seatTerms, variantGoal, whereToPlay } from "../lib/words.js";
import { hasBot, leftOf } from "../model/agenda.js";
import { LATE_MS } from "../model/request.js";
import { actorOf, isMyTurn, isUpToDate, myMark, state } from "../model/state.js";
import { openingStatus } from "./opening.js";

/**
 * @import { Later } from "../lib/lenient.js"
 * @import { Table } from "../model/state.js"
 * @import { Game } from "../protocol.js"
 */

/**
 * Whether the page can tell what a move does before the server says.
 * @param {Game} game
 */
export function isForeseen(game) {
  return knowsRules(game.variant) && isLaidInTurn(game);
}

/**
 * Whether the player's move is to be shown as unconfirmed: it is late, was put off, or the link is in doubt.
 * @param {Table} table
 */
export function isInQuestion(table) {
  if (!table.pending) return false;
  const wait = table.passage.since + LATE_MS - performance.now();
  if (wait > 0) redrawIn(wait);
  return wait <= 0 || !isUpToDate(table) || Boolean(table.passage.setback);
}

/**
 * @param {Game & Later} game
 * @param {Table} table
 */
export function statusOf(game, table) {
  const { pending: sent, passage } = table;
  const names = briefNames(game);
  if (game.result) return outcome(game, game.result, myMark(game));
  if (game.status === "over") return { headline: "Game over", detail: "" };
  if (sent && state.link !== "online")
    return {
      headline: passage.hasLeft ? "Move not confirmed" : "Move not sent yet",
      detail: "It goes out once you are back online. Keep this page open, or it may be lost.",
    };
  const actor = actorOf(game);
  if (!sent && !isUpToDate(table)) return lastHeard(game);
  const goal = variantGoal(game.variant);
  if (game.status === "waiting" && game.private && !myMark(game))
    return {
      headline: "Waiting for a player",
      detail: "This link only watches. To play, ask for the invite link.",
    };
  if (game.status === "waiting")
    return {
      headline: "Waiting for a player",
      detail: seatTerms(game, myMark(game) ?? freeMark(game)),
    };
  if (sent && passage.setback)
    return {
      headline: "Your move is not stored yet",
      detail: `It will be sent again while this page is open. ${passage.setback}`,
    };
  const opening = openingStatus(game);
  const news = (opening ? undefined : unknownNews(game)) ?? heldClocks(game);
  if (!actor) return { headline: "Nobody is to move", detail: news ?? goal };
  if (sent && (game.opening || !isForeseen(game) || isInQuestion(table)))
    return { headline: "Your move is on its way", detail: news ?? "The server has not confirmed it." };
  const penalty = game.tournament ? "you lose" : game.quick && !hasBot(game) && "the game is aborted";
  const hurry = penalty && !bothHaveMoved(game) && `Move within ${firstMoveTime(game)}, or ${penalty}.`;
  if (opening)
    return { ...opening, detail: news ?? `${opening.detail} ${(isMyTurn(game) && hurry) || ""}`.trim() };
  const where = game.moves.length > 0 && whereToPlay(game);
  if (isMyTurn(game)) return { headline: "Your turn", detail: news ?? (hurry || where || goal) };
  const isFirst = game.tournament && !bothHaveMoved(game) && !sent;
  const detail =
    news ??
    (isFirst
      ? "Each side’s first move must come within 30 seconds."
      : where
        ? "The last move picks the board."
        : goal);
  return { headline: `${names[sent ? other(actor) : actor]} to move`, detail };
}

/** @param {Game} game */
function firstMoveTime(game) {
  if (typeof game.forfeit_in_ms !== "number") return "30 seconds";
  const left = leftOf(game, game.forfeit_in_ms);
  if (left > 0) redrawIn(left % 1000 || 1000);
  return counted(Math.max(1, Math.ceil(left / 1000)), "second");
}

/** @param {Game} game */
function lastHeard(game) {
  const actor = actorOf(game);
  const headline = { online: "No word from the server", connecting: "Connecting", offline: "Offline" }[
    state.link
  ];
  const turn = !actor
    ? "the seat was free"
    : isMyTurn(game)
      ? "your turn"
      : `${briefNames(game)[actor]} to move`;
  const clocks = !game.clock ? "" : state.isStopped ? " The clocks wait." : " The clock may be running.";
  return { headline, detail: `Last heard: ${turn}.${clocks}` };
}

/** @param {Game} game */
function heldClocks(game) {
  const held = game.clock && !game.clock.running && bothHaveMoved(game);
  return held ? "The server was interrupted, so the clocks wait." : undefined;
}

/** @param {Game & Later} game */
function unknownNews({ otherStatus, opening }) {
  if (otherStatus) return `The game’s status is “${otherStatus}”.`;
  const stage = opening?.stage ? ` (${opening.stage})` : "";
  return opening && `This is an opening that this version does not know${stage}.`;
}

// The screen of one game, for its players and its spectators.

import { cellOfKey, createBoard } from "../board/board.js";
import { isLaidInTurn, withMoves } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { text } from "../lib/lenient.js";
import { redrawIn } from "../lib/redraw.js";
import { address, go } from "../lib/router.js";
import { awaited, badge, button } from "../lib/widgets.js";
import { counted, ending, knowsRules, mover, namesOf, other, terms, variantGoal } from "../lib/words.js";
import { play } from "../model/actions.js";
import { whereToPlay } from "../model/commentary.js";
import { actorOf, gameOf, isMyTurn, myMark, state, tableOf } from "../model/state.js";
import { chatView } from "./chat.js";
import { askHint, botFilledMySeek, controlsView, hasBot } from "./controls.js";
import { inviteView } from "./invite.js";
import { clockView, playerView, seatView } from "./seat.js";

/**
 * @import { Later } from "../lib/lenient.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 */

/** How long the channel stays on a finished game. */
const LINGER_MS = 6000;
/** How long a move may go unconfirmed before the screen stops taking it for made. */
const LATE_MS = 1000;
/** The moves that are made before any clock runs. */
const FREE_MOVES = 2;

/**
 * @param {string} id
 * @returns {Screen}
 */
export function gameScreen(id) {
  const boardView = createBoard();
  const isChannel = new URLSearchParams(location.search).has("channel");
  return {
    game: id,
    needsLobby() {
      const game = gameOf(id);
      return isChannel || Boolean(game && botFilledMySeek(game));
    },
    title() {
      const game = gameOf(id);
      return game ? status(game).headline : "";
    },
    onKey(key) {
      const game = gameOf(id);
      if (!game || !isMyTurn(game)) return false;
      const cell = cellOfKey(game, key);
      if (cell !== undefined) play(game, cell);
      return cell !== undefined || (key === "h" && askHint(game));
    },
    view() {
      const table = tableOf(id);
      const { game, invite, refusal } = table;
      if (!game) return awaited({ problem: refusal?.message, code: refusal?.code }, "No such game");
      if (game.status === "waiting" && invite && myMark(game)) return inviteView(game, invite);
      if (isChannel && game.status === "over") moveOn(table);
      return tableView(game, table, boardView);
    },
  };
}

/** @param {Table} table */
function moveOn(table) {
  const wait = table.movedAt + LINGER_MS - performance.now();
  const next = state.lobby?.live.find(({ game }) => game !== table.game?.game);
  if (wait > 0) redrawIn(wait);
  else if (next) go(`game/${next.game}?channel`, { replace: true });
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {ReturnType<typeof createBoard>} boardView
 */
function tableView(game, table, boardView) {
  const mine = myMark(game);
  const pending = state.pending?.game === game.game ? state.pending : undefined;
  const shown = pending && isForeseen(game) ? withMoves(game, [...game.moves, pending.cell]) : game;
  const hint = table.hint?.ply === shown.moves.length && isMyTurn(game) ? [table.hint.cell] : [];
  const { headline, detail } = status(game);
  const watchers = table.presence?.watchers ?? 0;
  const hasCompany = !hasBot(game) || !mine || watchers > 0 || table.chat.length > 0;

  return h(
    "div.table",
    {},
    side(game, table, other(mine ?? "x"), "far"),
    boardView(shown, {
      play: isMyTurn(game) ? (cell) => play(game, cell) : undefined,
      seated: Boolean(mine) && game.status === "playing",
      late: Boolean(game[mover(shown.moves.length + 1)]?.bot),
      suggested: hint,
    }),
    side(game, table, mine ?? "x", "near"),
    h(
      "section.card.panel",
      {},
      h("div.status", {}, h("h1", {}, headline), h("p.soft", {}, detail)),
      controlsView(game, table),
      moveList(shown),
      h(
        "footer",
        {},
        h(
          "span",
          {},
          terms(game),
          game.score.draws > 0 && ` · ${counted(game.score.draws, "draw")}`,
          watchers > 0 && ` · ${watchers} watching`,
        ),
        button("Watch link", () => copy(address(`game/${game.game}`), "Watch-only link"), {
          class: "plain",
          icon: "eye",
          title: "Copy a link for spectators",
        }),
      ),
    ),
    hasCompany && !state.noChat && chatView(game, table.chat),
  );
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mark
 * @param {"near" | "far"} place
 */
function side(game, table, mark, place) {
  const { score, clock } = game;
  const seat = game[mark];
  const presence = table.presence?.[mark] ?? "here";
  const who = seat
    ? [
        ...playerView(seat),
        mark === myMark(game)
          ? badge("you")
          : presence !== "here" && badge(presence === "gone" ? "left" : text(presence)),
      ]
    : h("span.soft", {}, "Empty seat");
  return seatView(mark, place, who, {
    active: actorOf(game) === mark,
    score: score.x + score.o + score.draws > 0 ? score[mark] : undefined,
    clock: typeof clock?.x_ms === "number" && clockView(clock, mark, table.readAt),
  });
}

/**
 * Whether the page can tell what a move does before the server says.
 * @param {Game} game
 */
function isForeseen(game) {
  return knowsRules(game.variant) && isLaidInTurn(game);
}

/** @param {Game & Later} game */
function status(game) {
  const names = namesOf(game);
  if (game.result) return ending(game, game.result, names, myMark(game));
  if (game.status === "over") return { headline: "Game over", detail: "" };
  const goal = variantGoal(game.variant);
  if (game.status === "waiting") return { headline: "Waiting for a player", detail: goal };
  const sent = state.pending?.game === game.game;
  if (sent && state.link !== "online") {
    return { headline: "Move not sent yet", detail: "It goes out once you are back online." };
  }
  const { setback } = state.passage;
  if (sent && setback) {
    return { headline: "Your move is not stored yet", detail: `It will be sent again. ${setback}` };
  }
  const actor = actorOf(game);
  const news = unknownNews(game) ?? heldClocks(game);
  if (!actor) return { headline: "Nobody is to move", detail: news ?? goal };
  if (sent && (game.opening || !isForeseen(game) || isLate())) {
    return { headline: "Your move is on its way", detail: news ?? goal };
  }
  const hurry = game.rated && game.moves.length < 2 && "Move within 30 seconds, or the game is aborted.";
  const where = game.moves.length > 1 && whereToPlay(game);
  if (isMyTurn(game)) return { headline: "Your turn", detail: news ?? (hurry || where || goal) };
  const detail = news ?? (where ? "The last move picks the board." : goal);
  return { headline: `${names[sent ? other(actor) : actor]} to move`, detail };
}

function isLate() {
  const wait = state.passage.since + LATE_MS - performance.now();
  if (wait > 0) redrawIn(wait);
  return wait <= 0;
}

/** @param {Game} game */
function heldClocks({ clock, moves }) {
  const held = clock && !clock.running && moves.length >= FREE_MOVES;
  return held ? "The server was interrupted, so the clocks wait." : undefined;
}

/** @param {Later} game */
function unknownNews({ otherStatus, opening }) {
  if (otherStatus) return `The game’s status is “${otherStatus}”.`;
  const stage = opening?.stage ? ` (${opening.stage})` : "";
  return opening && `This is an opening that this version does not know${stage}.`;
}

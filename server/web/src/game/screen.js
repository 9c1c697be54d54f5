// The screen of one game, for its players and its spectators.

import { cellOfKey, createBoard } from "../board/board.js";
import { isLaidInTurn, withMoves } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { text } from "../lib/lenient.js";
import { change, redrawIn } from "../lib/redraw.js";
import { address, go } from "../lib/router.js";
import { awaited, badge, button } from "../lib/widgets.js";
import {
  counted,
  isDeleted,
  knowsRules,
  matchText,
  mover,
  namesOf,
  other,
  outcome,
  roughly,
  terms,
  variantGoal,
} from "../lib/words.js";
import { play } from "../model/actions.js";
import { challengesMe, hasBot, leftOf, opponentOf } from "../model/agenda.js";
import { whereToPlay } from "../model/commentary.js";
import { actorOf, gameOf, isMyTurn, myMark, state, tableOf } from "../model/state.js";
import { recordView } from "../people/record.js";
import { receivedChallengeView, sentChallengeView } from "./challenge.js";
import { chatCue, chatView } from "./chat.js";
import { askHint, botFilledMySeek, controlsView } from "./controls.js";
import { inviteView } from "./invite.js";
import { mayPlayAgain, otherTermsView, wasChoosing } from "./rematch.js";
import { reportView } from "./report.js";
import { clockView, playerView, seatView } from "./seat.js";

/**
 * @import { Later } from "../lib/lenient.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 * @import { Choosing } from "./rematch.js"
 * @typedef {Choosing & { reporting?: boolean }} Forms Those that are open on this screen.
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
  /** @type {Forms} */
  const forms = { isChoosing: wasChoosing() };
  const isChannel = new URLSearchParams(location.search).has("channel");
  return {
    game: id,
    needsLobby() {
      const game = gameOf(id);
      return isChannel || Boolean(game && botFilledMySeek(game));
    },
    title() {
      const game = gameOf(id);
      return game ? status(game, tableOf(id)).headline : "";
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
      const [mine, opponent] = [myMark(game), opponentOf(game)];
      if (opponent && challengesMe(game)) return receivedChallengeView(game, opponent);
      if (game.status === "waiting" && mine && game.for) return sentChallengeView(game, game.for);
      if (game.status === "waiting" && mine && invite) return inviteView(game, invite);
      if (game.status === "over" && mine && forms.isChoosing && mayPlayAgain(game, mine))
        return otherTermsView(game, table, mine, forms);
      if (isChannel && game.status === "over") moveOn(table);
      return tableView(game, table, boardView, forms);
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
 * @param {Forms} forms
 */
function tableView(game, table, boardView, forms) {
  const mine = myMark(game);
  const { pending } = table;
  const opponent = mine && !hasBot(game) ? opponentOf(game) : undefined;
  const shown = pending && isForeseen(game) ? withMoves(game, [...game.moves, pending.cell]) : game;
  const hint = table.hint?.ply === shown.moves.length && isMyTurn(game) ? [table.hint.cell] : [];
  const { headline, detail } = status(game, table);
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
      { class: game.status === "playing" && "playing" },
      h("div.status", {}, h("h1", {}, headline), h("p.soft", {}, detail)),
      game.series &&
        h("p.match", {}, matchText(game, game.series, mine), table.isHeld && ". The next game follows."),
      controlsView(game, table, forms),
      opponent && recordView(opponent),
      moveList(shown),
      forms.reporting && reportView(game, forms),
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
        h(
          "span",
          {},
          button("Watch link", () => copy(address(`game/${game.game}`), "Watch-only link"), {
            class: "plain",
            icon: "eye",
            title: "Copy a link for spectators",
          }),
          state.several &&
            (opponent || !mine) &&
            button("Report", () => change(forms, { reporting: true }), { class: "plain" }),
        ),
      ),
    ),
    hasCompany && !state.noChat && chatView(game, table),
  );
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mark
 * @param {"near" | "far"} place
 */
function side(game, table, mark, place) {
  const { clock } = game;
  const score = game.series?.score ?? game.score;
  const seat = game[mark];
  const presence = table.presence?.[mark] ?? "here";
  // Nobody has left a slow game, or an invite that was taken in their absence.
  const gone =
    game.days || (state.several && game.status === "playing" && game.moves.length < 2) ? "away" : "left";
  const who = seat
    ? [
        ...playerView(seat),
        mark === myMark(game)
          ? badge("you")
          : presence !== "here" && !isDeleted(seat) && badge(presence === "gone" ? gone : text(presence)),
      ]
    : h("span.soft", {}, "Empty seat");
  return seatView(mark, place, who, {
    cue: place === "far" && chatCue(table),
    active: actorOf(game) === mark,
    score: score.x + score.o + score.draws > 0 ? score[mark] : undefined,
    clock: typeof clock?.x_ms === "number" ? clockView(clock, mark, table.readAt) : dueView(game, mark),
  });
}

/**
 * @param {Game} game
 * @param {Mark} mark
 */
function dueView(game, mark) {
  if (typeof game.due_in_ms !== "number" || actorOf(game) !== mark) return undefined;
  redrawIn(60_000);
  return h("span.days", {}, `${roughly(leftOf(game, game.due_in_ms))} left`);
}

/**
 * Whether the page can tell what a move does before the server says.
 * @param {Game} game
 */
function isForeseen(game) {
  return knowsRules(game.variant) && isLaidInTurn(game);
}

/**
 * @param {Game & Later} game
 * @param {Table} table
 */
function status(game, { pending: sent, passage }) {
  const names = namesOf(game);
  if (game.result) return outcome(game, game.result, myMark(game));
  if (game.status === "over") return { headline: "Game over", detail: "" };
  const goal = variantGoal(game.variant);
  if (game.status === "waiting") return { headline: "Waiting for a player", detail: goal };
  if (sent && state.link !== "online") {
    return {
      headline: "Move not sent yet",
      detail: "Keep this page open: it goes out once you are back online, and is lost if you close it.",
    };
  }
  const { setback } = passage;
  if (sent && setback) {
    return {
      headline: "Your move is not stored yet",
      detail: `It will be sent again while this page is open. ${setback}`,
    };
  }
  const actor = actorOf(game);
  const news = unknownNews(game) ?? heldClocks(game);
  if (!actor) return { headline: "Nobody is to move", detail: news ?? goal };
  if (sent && (game.opening || !isForeseen(game) || isLate(passage))) {
    return { headline: "Your move is on its way", detail: news ?? goal };
  }
  const hurry =
    game.quick && !hasBot(game) && game.moves.length < 2 && "Move within 30 seconds, or the game is aborted.";
  const where = game.moves.length > 1 && whereToPlay(game);
  if (isMyTurn(game)) return { headline: "Your turn", detail: news ?? (hurry || where || goal) };
  const detail = news ?? (where ? "The last move picks the board." : goal);
  return { headline: `${names[sent ? other(actor) : actor]} to move`, detail };
}

/** @param {Table["passage"]} passage */
function isLate({ since }) {
  const wait = since + LATE_MS - performance.now();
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

// The screen of one game, for its players and its spectators.

import { cellOfKey, createBoard, enterBoard } from "../board/board.js";
import { withMoves } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { text } from "../lib/lenient.js";
import { redrawIn } from "../lib/redraw.js";
import { address, go } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { awaited, badge, button } from "../lib/widgets.js";
import { counted, isDeleted, matchText, mover, other, roughly, terms } from "../lib/words.js";
import { challengesMe, hasBot, leftOf, opponentOf } from "../model/agenda.js";
import { play } from "../model/move.js";
import { actorOf, gameOf, isCurrent, isMyTurn, myMark, state, tableOf } from "../model/state.js";
import { recordView } from "../people/record.js";
import { absenceOf } from "./absence.js";
import { receivedChallengeView, sentChallengeView } from "./challenge.js";
import { muteButton, saidView, sayForm } from "./chat.js";
import { askHint, asksView, botFilledMySeek, toolsView } from "./controls.js";
import { inviteView } from "./invite.js";
import { closeSheet, openSheet, rulesButton, tableLayout } from "./layout.js";
import { mayAskAgain, otherTermsView, wasChoosing } from "./rematch.js";
import { reportView } from "./report.js";
import { clockView, playerView, seatView } from "./seat.js";
import { isForeseen, isInQuestion, statusOf } from "./status.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 * @import { Forms } from "./controls.js"
 */

/** How long the channel stays on a finished game. */
const LINGER_MS = 6000;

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
      return game ? statusOf(game, tableOf(id)).headline : "";
    },
    onKey(key) {
      const game = gameOf(id);
      if (!game || forms.isChoosing) return false;
      const cell = isMyTurn(game) ? cellOfKey(game, key) : undefined;
      if (cell !== undefined) playOn(game, cell, forms);
      return cell !== undefined || Boolean(key === "h" && askHint(game)) || enterBoard(key);
    },
    view() {
      const table = tableOf(id);
      const { game, invite, refusal } = table;
      if (!game) return awaited({ problem: refusal?.message, code: refusal?.code }, "No such game");
      const [mine, opponent] = [myMark(game), opponentOf(game)];
      if (opponent && challengesMe(game)) return receivedChallengeView(game, opponent);
      if (game.status === "waiting" && mine && game.for) return sentChallengeView(game, game.for);
      if (game.status === "waiting" && mine && invite) return inviteView(game, invite);
      if (game.status === "over" && mine && forms.isChoosing && mayAskAgain(game, mine))
        return otherTermsView(game, table, mine, forms);
      if (isChannel && game.status === "over") moveOn(table);
      return tableView(game, table, boardView, forms);
    },
  };
}

/**
 * @param {Game} game
 * @param {number} cell
 * @param {Forms} forms
 */
function playOn(game, cell, forms) {
  forms.isResigning = false;
  play(game, cell);
}

/** @param {Table} table */
function moveOn(table) {
  const wait = table.movedAt + LINGER_MS - performance.now();
  const next = state.lobby?.live.find(({ game }) => game !== table.game?.game);
  if (wait > 0) redrawIn(wait);
  else if (next) go(`game/${next.game}?channel`, { replace: true, stays: true });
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
  const shown = pending && isForeseen(game) ? withMoves(game, [...game.moves, pending.cell]) : game;
  const hint = table.hint?.ply === shown.moves.length && isMyTurn(game) ? [table.hint.cell] : [];
  const hasCompany = !hasBot(game) || !mine || table.presence?.watchers || table.chat.length > 0;
  const mayChat = Boolean(hasCompany) && !state.noChat;
  const chats = mayChat && !settings.chatMuted;
  const absence = mine && absenceOf(game, table, mine).note;

  return tableLayout({
    board: boardView(shown, {
      key: game.game,
      play: isMyTurn(game) ? (cell) => playOn(game, cell, forms) : undefined,
      late: Boolean(game[mover(shown.moves.length + 1)]?.bot),
      unconfirmed: shown !== game && isInQuestion(table),
      suggested: hint,
    }),
    far: side(game, table, other(mine ?? "x"), "far"),
    near: side(game, table, mine ?? "x", "near"),
    status: statusOf(game, table),
    asks: asksView(game, table, forms),
    notes: [
      absence && h("p", {}, absence),
      game.series &&
        h("p.match", {}, matchText(game, game.series, mine), table.isHeld && ". The next game follows."),
    ],
    said: chats && saidView(game, table),
    tools: [
      chats ? sayForm(game) : h("div.say", {}, rulesButton(game.variant, "tool")),
      h("div.tools", {}, toolsView(game, forms)),
    ],
    about: aboutView(game, table, mayChat),
  });
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {boolean} mayChat
 */
function aboutView(game, table, mayChat) {
  const opponent = myMark(game) && !hasBot(game) ? opponentOf(game) : undefined;
  const watchers = table.presence?.watchers ?? 0;
  const report = () => openSheet({ title: "Report this game", content: () => reportView(game, closeSheet) });
  return [
    h(
      "div.links",
      {},
      mayChat && !settings.chatMuted && rulesButton(game.variant),
      button("Watch link", () => copy(address(`game/${game.game}`), "Watch-only link"), {
        class: "plain",
        icon: "eye",
        title: "Copy a link for spectators",
      }),
      mayChat && muteButton(),
      state.several && (opponent || !myMark(game)) && button("Report", report, { class: "plain" }),
    ),
    h(
      "p.soft",
      {},
      terms(game),
      game.score.draws > 0 && ` · ${counted(game.score.draws, "draw")}`,
      watchers > 0 && ` · ${watchers} watching`,
    ),
    opponent && recordView(opponent),
    moveList(game),
  ];
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mark
 * @param {"near" | "far"} place
 */
function side(game, table, mark, place) {
  const score = game.series?.score ?? game.score;
  const seat = game[mark];
  // Whoever has gone on to a rematch has not left.
  const presence = (isCurrent(table) && !game.next && table.presence?.[mark]) || "here";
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
    active: actorOf(game) === mark,
    score: score.x + score.o + score.draws > 0 ? score[mark] : undefined,
    clock: timeView(game, table, mark),
  });
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mark
 */
function timeView(game, table, mark) {
  const { clock, due_in_ms: due } = game;
  const isKnown = isCurrent(table) || game.status === "over";
  if (typeof clock?.x_ms === "number") {
    const running = clock.running === mark;
    const until = isKnown ? performance.now() : (state.unsureSince ?? table.readAt);
    return clockView(clock[`${mark}_ms`] - (running ? until - table.readAt : 0), { running, isKnown });
  }
  if (typeof due !== "number" || actorOf(game) !== mark) return undefined;
  redrawIn(60_000);
  return h("span.days", {}, `${roughly(leftOf(game, due))} left${isKnown ? "" : "?"}`);
}

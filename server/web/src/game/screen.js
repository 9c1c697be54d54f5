// The screen of one game, for its players and its spectators.

import { cellOfKey, createBoard, enterBoard } from "../board/board.js";
import { positionAfter, withMoves } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { bothHaveMoved, isDeleted, mover, other } from "../lib/game.js";
import { text } from "../lib/lenient.js";
import { matchText } from "../lib/outcome.js";
import { address, link } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { awaited, badge, button } from "../lib/widgets.js";
import { counted, terms } from "../lib/words.js";
import { challengesMe, hasBot, opponentOf } from "../model/agenda.js";
import { play } from "../model/move.js";
import { actorOf, gameOf, isMyTurn, isUpToDate, myMark, state, tableOf } from "../model/state.js";
import { myLine, tournamentOf } from "../model/tournaments.js";
import { recordView } from "../people/record.js";
import { placeOf, progressOf } from "../tournament/words.js";
import { absenceOf } from "./absence.js";
import { receivedChallengeView, sentChallengeView } from "./challenge.js";
import { createChannel } from "./channel.js";
import { muteButton, saidView, sayForm } from "./chat.js";
import { askHint, asksView, botFilledMySeek, toolsView } from "./controls.js";
import { inviteView } from "./invite.js";
import { closeSheet, openSheet, rulesButton, tableLayout } from "./layout.js";
import { isChoosing } from "./opening.js";
import { mayAskAgain, otherTermsView, wasChoosing } from "./rematch.js";
import { reportView } from "./report.js";
import { mayRewind, rewindByKey, rewindTo } from "./rewind.js";
import { playerView, seatView, timeView } from "./seat.js";
import { isForeseen, isInQuestion, statusOf } from "./status.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 * @import { Forms } from "./controls.js"
 */

/**
 * @param {string} id
 * @returns {Screen}
 */
export function gameScreen(id) {
  const boardView = createBoard();
  /** @type {Forms} */
  const forms = { isChoosing: wasChoosing() };
  const isChannel = new URLSearchParams(location.search).has("channel");
  const channel = isChannel ? createChannel() : undefined;
  return {
    game: id,
    tournament: () => gameOf(id)?.tournament,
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
      if (rewindByKey(game, forms, key)) return true;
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
      // A takeback may have undone the position that was shown.
      if (!mayRewind(game) || (forms.rewoundTo ?? 0) >= game.moves.length) forms.rewoundTo = undefined;
      return tableView(game, table, boardView, forms, channel?.(game, table, forms.rewoundTo !== undefined));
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

/**
 * @param {Game} game
 * @param {Table} table
 * @param {ReturnType<typeof createBoard>} boardView
 * @param {Forms} forms
 * @param {string | false} [comingUp] What the channel shows next.
 */
function tableView(game, table, boardView, forms, comingUp) {
  const mine = myMark(game);
  const { pending } = table;
  const shown =
    pending && isForeseen(game)
      ? withMoves(game, [...game.moves, pending.cell])
      : positionAfter(game, forms.rewoundTo ?? Infinity);
  const hint = table.hint?.ply === shown.moves.length && isMyTurn(game) ? [table.hint.cell] : [];
  const hasCompany = !hasBot(game) || !mine || table.presence?.watchers || table.chat.length > 0;
  const mayChat = Boolean(hasCompany) && !state.noChat;
  const chats = mayChat && !settings.chatMuted;
  const absence = mine && absenceOf(game, table, mine).note;

  return tableLayout({
    board: boardView(shown, {
      key: game.game,
      play: isMyTurn(game) && !isChoosing(game) ? (cell) => playOn(game, cell, forms) : undefined,
      late:
        forms.rewoundTo === undefined && !game.opening && Boolean(game[mover(shown.moves.length + 1)]?.bot),
      unconfirmed: shown !== game && isInQuestion(table),
      suggested: hint,
    }),
    far: side(game, table, other(mine ?? "x"), "far"),
    near: side(game, table, mine ?? "x", "near"),
    status: statusOf(game, table),
    asks: asksView(game, table, forms),
    notes: [
      absence && h("p", {}, absence),
      game.tournament && tournamentNote(game.tournament, Boolean(mine)),
      comingUp && h("p", {}, comingUp),
      game.series &&
        h("p.match", {}, matchText(game, game.series, mine), table.isHeld && ". The next game follows."),
    ],
    said: chats && saidView(game, table),
    tools: [
      chats ? sayForm(game) : h("div.say", {}, rulesButton(game.variant, "tool")),
      h("div.tools", {}, toolsView(game, forms)),
    ],
    about: aboutView(game, table, mayChat, forms),
  });
}

/**
 * @param {string} id
 * @param {boolean} isPlayer
 */
function tournamentNote(id, isPlayer) {
  const tournament = tournamentOf(id);
  const line = isPlayer && tournament && myLine(tournament);
  return h(
    "p.match",
    {},
    link(`tournament/${id}`, {}, h("bdi", {}, tournament?.name ?? "Tournament")),
    tournament && ` · ${progressOf(tournament)}`,
    line && line.games > 0 && ` · You are ${placeOf(tournament, line)}`,
  );
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {boolean} mayChat
 * @param {Forms} forms
 */
function aboutView(game, table, mayChat, forms) {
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
    moveList(
      game,
      mayRewind(game) ? { shown: forms.rewoundTo, show: (count) => rewindTo(game, forms, count) } : {},
    ),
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
  // Whoever has gone on to a rematch, or back to their tournament, has not left.
  const hasGoneOn = game.next || (game.tournament && game.status === "over");
  const presence = (isUpToDate(table) && !hasGoneOn && table.presence?.[mark]) || "here";
  // Nobody has left a slow game, or an invite that was taken in their absence.
  const gone =
    game.days || (state.several && game.status === "playing" && !bothHaveMoved(game)) ? "away" : "left";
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
    score: !game.tournament && score.x + score.o + score.draws > 0 ? score[mark] : undefined,
    clock: timeView(game, table, mark),
  });
}

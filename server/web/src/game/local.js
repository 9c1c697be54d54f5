// Two people at one screen. The server judges each position and stores nothing.

import { cellOfKey, createBoard } from "../board/board.js";
import { withMoves } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { api, boardPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce, notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { settings } from "../lib/settings.js";
import { sound } from "../lib/sound.js";
import { awaited, button } from "../lib/widgets.js";
import { cellName, counted, ending, mover, other, variantGoal, variantName } from "../lib/words.js";
import { whereToPlay } from "../model/commentary.js";
import { seatView } from "./seat.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Board, Mark } from "../protocol.js"
 * @typedef {{ moves: number[], first: Mark, wins: number[], draws: number }} Series
 *   `first` is the first player's mark; `wins` and `draws` count the games before this one.
 */

/** @returns {Screen} */
export function localScreen() {
  const variant = new URLSearchParams(location.search).get("variant") ?? "classic";
  const boardView = createBoard();
  /** @type {Series} Kept in the history entry, so that it survives a reload. */
  let series = history.state ?? { moves: [], first: "x", wins: [0, 0], draws: 0 };
  /** @type {Answer<Board> & { pending?: number[], closed?: boolean }} */
  const shown = {};

  const playerOf = (/** @type {Mark} */ mark) => Number(mark !== series.first);
  const names = () => ({ x: `Player ${playerOf("x") + 1}`, o: `Player ${playerOf("o") + 1}` });
  const status = (/** @type {Board} */ board) =>
    board.result
      ? ending(board, board.result, names())
      : {
          headline: `${names()[mover(board.moves.length)]} to move`,
          detail: (board.moves.length > 0 && whereToPlay(board)) || variantGoal(board.variant),
        };

  /** @param {Series} next */
  async function become(next) {
    if (shown.pending) return;
    change(shown, { pending: next.moves });
    /** @type {Answer<Board>} */
    const answer = await api(boardPath(variant, next.moves));
    if (shown.closed) return;
    if (answer.problem && shown.value) notify(answer.problem);
    change(shown, { ...answer, pending: undefined });
    if (!answer.value) return;
    series = next;
    history.replaceState(series, "");
    const { headline, detail } = status(answer.value);
    announce(`${headline}. ${detail}`);
    if (answer.value.result) sound(answer.value.result.winner ? "win" : "draw", 0.25);
  }

  function play(/** @type {number} */ cell) {
    sound(mover(series.moves.length));
    if (shown.value) announce(`${cellName(shown.value, cell)}.`);
    become({ ...series, moves: [...series.moves, cell] });
  }

  /** The series with the game on the board counted, if it is over. */
  function tally() {
    const result = shown.value?.result;
    const wins = series.wins.map(
      (won, player) => won + Number(Boolean(result?.winner && playerOf(result.winner) === player)),
    );
    return { wins, draws: series.draws + Number(Boolean(result && !result.winner)) };
  }

  function playAgain() {
    const result = shown.value?.result;
    const swap = result && (settings.starter === "alternate" || result.winner === "o");
    become({ ...tally(), moves: [], first: swap ? other(series.first) : series.first });
  }

  become(series);
  return {
    title: () => "Two at one screen",
    close: () => (shown.closed = true),
    onKey(key) {
      const cell = shown.value?.turn && !shown.pending ? cellOfKey(shown.value, key) : undefined;
      if (cell !== undefined) play(cell);
      return cell !== undefined;
    },
    view() {
      const board = shown.value;
      if (!board) return awaited(shown, "No such game");
      const { wins, draws } = tally();
      const { headline, detail } = status(board);
      const side = (/** @type {Mark} */ mark, /** @type {"near" | "far"} */ place) =>
        seatView(mark, place, h("span.name", {}, names()[mark]), {
          active: board.turn === mark,
          score: wins[playerOf(mark)],
        });
      return h(
        "div.table",
        {},
        side(other(series.first), "far"),
        boardView(shown.pending ? withMoves(board, shown.pending) : board, {
          play: board.turn && !shown.pending ? play : undefined,
          seated: !board.result,
        }),
        side(series.first, "near"),
        h(
          "section.card.panel",
          {},
          h("div.status", {}, h("h1", {}, headline), h("p.soft", {}, detail)),
          h(
            "div.buttons",
            {},
            button("Take back", () => become({ ...series, moves: series.moves.slice(0, -1) }), {
              icon: "undo",
              disabled: board.moves.length === 0,
            }),
            board.result
              ? button("Play again", playAgain, { class: "primary", icon: "again" })
              : button("Start over", playAgain, { icon: "again", disabled: board.moves.length === 0 }),
          ),
          moveList(board),
          h(
            "footer",
            {},
            `${variantName(board.variant)} · Two at one screen`,
            draws > 0 && ` · ${counted(draws, "draw")}`,
          ),
        ),
      );
    },
  };
}

// Two people at one screen.

import { cellOfKey, createBoard, enterBoard } from "../board/board.js";
import { withMoves } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { rulesButton, rulesOffer, tableLayout, tool } from "../game/layout.js";
import { clockView, seatView } from "../game/seat.js";
import { h } from "../lib/dom.js";
import { mover } from "../lib/game.js";
import { announce } from "../lib/notices.js";
import { ending } from "../lib/outcome.js";
import { change } from "../lib/redraw.js";
import { sound } from "../lib/sound.js";
import { awaited, button, message, question } from "../lib/widgets.js";
import { cellName, counted, terms, variantGoal, whereToPlay } from "../lib/words.js";
import { createSeries } from "./series.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Board, Mark, TimeControl } from "../protocol.js"
 */

/**
 * @param {{ variant: string, clock?: TimeControl }} chosen
 * @param {string} mark The first player's, or `random`.
 */
export function localPath({ variant, clock }, mark) {
  const time = clock && `&clock=${clock.initial_ms / 1000}-${(clock.increment_ms ?? 0) / 1000}`;
  const playsO = mark === "o" || (mark === "random" && Math.random() < 0.5);
  return `local?variant=${variant}${time ?? ""}${playsO ? "&mark=o" : ""}`;
}

/** @returns {Screen} */
export function localScreen() {
  const query = new URLSearchParams(location.search);
  const variant = query.get("variant") ?? "classic";
  const [seconds, gain = 0] = query.get("clock")?.split("-").map(Number) ?? [];
  const clock = query.has("clock") ? { initial_ms: seconds * 1000, increment_ms: gain * 1000 } : undefined;
  if (clock && !(seconds >= 1 && seconds <= 10_800 && gain >= 0 && gain <= 60)) {
    const limits = "A clock starts at 1 second to 3 hours, and gains up to 60 seconds a move.";
    return { view: () => message("No such clock", limits) };
  }

  const boardView = createBoard();
  const form = { isStartingOver: false, hasToldOfTime: false };
  const series = createSeries({ variant, clock, mark: query.get("mark") === "o" ? "o" : "x" }, tell);
  const names = () => ({ x: `Player ${series.playerOf("x") + 1}`, o: `Player ${series.playerOf("o") + 1}` });

  /** The board with every tap on it, judged or not. */
  function shown() {
    const [board, moves] = [series.judged.value, series.moves()];
    if (!board || String(board.moves) === String(moves))
      return board && { ...board, result: series.result() };
    return { ...withMoves(board, moves), turn: mover(moves.length), target: undefined };
  }

  /** @param {Board} board */
  function status(board) {
    if (board.result) return ending(board, board.result, names());
    return {
      headline: `${names()[mover(board.moves.length)]} to move`,
      detail: (board.moves.length > 0 && whereToPlay(board)) || variantGoal(board.variant),
    };
  }

  /** @param {Board} board */
  function tell(board) {
    const { headline, detail } = status(board);
    announce(`${headline}. ${detail}`);
    if (board.result) sound(board.result.winner ? "win" : "draw", 0.25);
  }

  /** @param {number} cell */
  function play(cell) {
    const board = shown();
    if (!board || board.result) return;
    sound(mover(board.moves.length));
    announce(`${cellName(board, cell)}.`);
    series.play(cell);
  }

  function startOver() {
    form.isStartingOver = false;
    series.playAgain();
  }

  /** @param {Board} board */
  function askView(board) {
    if (board.result)
      return h("div.buttons", {}, button("Play again", startOver, { class: "primary", icon: "again" }));
    if (!form.isStartingOver) return rulesOffer(board);
    return question(
      "Clear the board?",
      button("Yes, start over", startOver, { class: "danger" }),
      button("Keep playing", () => change(form, { isStartingOver: false }), { "data-focus": true }),
    );
  }

  /**
   * @param {Board} board
   * @param {number} player
   */
  function side(board, player) {
    /** @type {Mark} */
    const mark = series.playerOf("x") === player ? "x" : "o";
    const left = series.timeLeft(mark);
    return seatView(mark, player ? "far" : "near", h("span.name", {}, names()[mark]), {
      active: !board.result && board.turn === mark,
      score: series.tally().wins[player],
      clock: left !== undefined && clockView(left, { running: series.isRunning(mark) && !board.result }),
    });
  }

  return {
    title: () => "Two at one screen",
    close: series.close,
    onKey(key) {
      const board = shown();
      const cell = board && cellOfKey(board, key);
      if (cell !== undefined) play(cell);
      return cell !== undefined || enterBoard(key);
    },
    view() {
      const board = shown();
      if (!board) return awaited(series.judged, "No such game");
      const { draws } = series.tally();
      // No answer from the server ends a game on time, so the screen itself must say it.
      if (board.result?.reason === "timeout" && !form.hasToldOfTime) tell(board);
      form.hasToldOfTime = board.result?.reason === "timeout";
      const isEmpty = board.moves.length === 0;
      return tableLayout({
        board: boardView(board, { play: board.result ? undefined : play }),
        far: side(board, 1),
        near: side(board, 0),
        status: status(board),
        asks: [askView(board)],
        tools: [
          h("div.say", {}, rulesButton(board.variant, "tool")),
          h(
            "div.tools",
            {},
            tool("undo", "Take back", series.takeBack, isEmpty || board.result?.reason === "timeout"),
            tool(
              "again",
              "Start over",
              () => change(form, { isStartingOver: true }),
              isEmpty || Boolean(board.result),
            ),
          ),
        ],
        about: [
          h(
            "p.soft",
            {},
            `${terms({ variant: board.variant, clock })} · Two at one screen`,
            draws > 0 && ` · ${counted(draws, "draw")}`,
          ),
          moveList(board),
        ],
      });
    },
  };
}

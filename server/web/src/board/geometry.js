// Where things lie on a board. What is legal, and who won, is for the server to say.

import { last } from "../lib/basics.js";
import { mover } from "../lib/game.js";

/** @import { Board } from "../protocol.js" */

/** There are no more letters to name columns with. */
const LONGEST_SIDE = 26;

/** @param {Board} board */
export function canDraw({ rows, cols, board }) {
  const fits = (/** @type {number} */ side) => Number.isInteger(side) && side > 0 && side <= LONGEST_SIDE;
  return fits(rows) && fits(cols) && board.length === rows * cols;
}

/**
 * Which of ultimate's nine boards holds a cell.
 * @param {number} cell
 */
export function smallBoardOf(cell) {
  return Math.floor(cell / 27) * 3 + Math.floor((cell % 9) / 3);
}

/**
 * The small board that lies in the big one where this cell lies in its own.
 * @param {number} cell
 */
export function smallBoardNamedBy(cell) {
  return (Math.floor(cell / 9) % 3) * 3 + (cell % 3);
}

/**
 * Whether the server's description of the board leaves this cell open to the next move.
 * @param {Board} board
 * @param {number} cell
 */
export function isOpen(board, cell) {
  return board.board[cell] === "." && (!board.boards || isTarget(board, smallBoardOf(cell)));
}

/**
 * @param {Board} board
 * @param {number} small
 */
export function isTarget({ boards, target, turn }, small) {
  return Boolean(turn) && boards?.[small] === "." && (target ?? small) === small;
}

/**
 * The cell some rows and columns away, stopping at the edges.
 * @param {Board} board
 * @param {number} cell
 * @param {number[]} step Rows down, columns right.
 */
export function stepFrom({ rows, cols }, cell, [down, right]) {
  const within = (/** @type {number} */ value, /** @type {number} */ size) =>
    Math.max(0, Math.min(size - 1, value));
  return within(Math.floor(cell / cols) + down, rows) * cols + within((cell % cols) + right, cols);
}

/**
 * The result's cells as strokes `[x1, y1, x2, y2]`, in cells. Every line passes through the last move.
 * @param {Board} board
 */
export function strokes(board) {
  const line = board.result?.line ?? [];
  const cell = last(board.moves) ?? 0;
  const [cols, size, origin] = board.boards ? [3, 3, smallBoardOf(cell)] : [board.cols, 1, cell];
  const [x, y] = [origin % cols, Math.floor(origin / cols)];
  const reach = (/** @type {number} */ dx, /** @type {number} */ dy) => {
    let n = 1;
    while (x + n * dx >= 0 && x + n * dx < cols && line.includes((y + n * dy) * cols + x + n * dx)) n++;
    return n - 1;
  };
  return [
    [1, 0],
    [0, 1],
    [1, 1],
    [1, -1],
  ].flatMap(([dx, dy]) => {
    const [back, ahead] = [reach(-dx, -dy), reach(dx, dy)];
    const end = (/** @type {number} */ n) => [(x + 0.5 + n * dx) * size, (y + 0.5 + n * dy) * size];
    return back + ahead > 0 ? [[...end(-back - 0.25), ...end(ahead + 0.25)]] : [];
  });
}

/**
 * The board with only these moves on it. Ultimate's small boards are left as they were.
 * @param {Board} board
 * @param {number[]} moves
 * @returns {Board}
 */
export function withMoves(board, moves) {
  const cells = Array(board.rows * board.cols).fill(".");
  for (const [ply, cell] of moves.entries()) cells[cell] = mover(ply);
  return { ...board, board: cells.join(""), moves, turn: undefined, result: undefined };
}

/**
 * An earlier position of a game. A small board takes no move once it is closed, so it closed with its last.
 * @param {Board} game
 * @param {number} count Of moves.
 * @returns {Board}
 */
export function positionAfter(game, count) {
  if (count >= game.moves.length) return game;
  const position = withMoves(game, game.moves.slice(0, count));
  if (!game.boards) return position;
  const playedLater = game.moves.slice(count).map(smallBoardOf);
  const boards = [...game.boards].map((mark, small) => (playedLater.includes(small) ? "." : mark)).join("");
  const named = count > 0 ? smallBoardNamedBy(game.moves[count - 1]) : -1;
  return { ...position, boards, target: boards[named] === "." ? named : undefined, turn: mover(count) };
}

/**
 * Whether each move laid one mark, in turn, and did nothing else. Only then is `withMoves` true.
 * @param {Board} board
 */
export function isLaidInTurn(board) {
  return canDraw(board) && withMoves(board, board.moves).board === board.board;
}

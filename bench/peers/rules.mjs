// Rules shared by the servers. A board is nine cells: 0 empty, 1 X, 2 O.

/**
 * @typedef {{ [cell: number]: number, includes(mark: number): boolean }} Board
 * @typedef {{ board: Board, turn: number, result: number, ply: number }} Game
 */

const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];

export const PLAYING = 0;
export const DRAW = 3;

/**
 * Plays `cell` for `mark` and returns true, or returns false if that is illegal.
 * @param {Game} game
 * @param {number} mark
 * @param {number} cell
 */
export function play(game, mark, cell) {
  if (mark !== game.turn || !Number.isInteger(cell) || cell < 0 || cell > 8) return false;
  const { board } = game;
  if (game.result !== PLAYING) {
    // The first move after a finished game opens the next one in the same room.
    for (let i = 0; i < 9; i++) board[i] = 0;
  } else if (board[cell] !== 0) {
    return false;
  }
  board[cell] = mark;
  if (LINES.some((line) => line.every((i) => board[i] === mark))) game.result = mark;
  else game.result = board.includes(0) ? PLAYING : DRAW;
  game.turn = game.result === PLAYING ? 3 - mark : 1;
  game.ply += 1;
  return true;
}

/** `ply` counts the moves of all games played in the room. */
export const newGame = () => ({ board: Array(9).fill(0), turn: 1, result: PLAYING, ply: 0 });

// The protocol's values in words.

/** @import { Board, GameResult, Mark, TimeControl } from "../protocol.js" */

/** @type {Record<string, { name: string, goal: string }>} */
export const VARIANTS = {
  classic: { name: "Classic", goal: "Three in a row wins." },
  ultimate: {
    name: "Ultimate",
    goal: "Win three small boards in a row. The cell you play picks your opponent’s board.",
  },
  gomoku: { name: "Gomoku", goal: "Five or more in a row wins." },
  misere: { name: "Misère", goal: "Whoever makes three in a row loses." },
};

/** @type {Mark[]} */
export const MARKS = ["x", "o"];

/**
 * @param {Mark} mark
 * @returns {Mark}
 */
export function other(mark) {
  return mark === "x" ? "o" : "x";
}

/**
 * Whose move the one at this index of `moves` is.
 * @param {number} ply
 */
export function mover(ply) {
  return MARKS[ply % 2];
}

/** @param {string} word */
export function capital(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} variant */
export function variantName(variant) {
  const [rows, cols, k] = variant.split("x");
  return VARIANTS[variant]?.name ?? `${rows}×${cols}, ${k} in a row`;
}

/** @param {string} variant */
export function variantGoal(variant) {
  return VARIANTS[variant]?.goal ?? `${variant.split("x")[2]} or more in a row wins.`;
}

/** @param {TimeControl | null} [clock] */
export function clockName(clock) {
  if (!clock) return "No clock";
  return `${Number((clock.initial_ms / 60_000).toFixed(2))}+${(clock.increment_ms ?? 0) / 1000}`;
}

/**
 * Such as "Gomoku · 3+2 · Rated".
 * @param {{ variant: string, clock?: TimeControl | null, rated?: boolean, private?: boolean }} game
 */
export function terms(game) {
  const parts = [
    variantName(game.variant),
    clockName(game.clock),
    game.rated && "Rated",
    game.private && "Private",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {number} col */
export function columnName(col) {
  return String.fromCharCode(97 + col);
}

/**
 * @param {{ cols: number }} board
 * @param {number} cell
 */
export function cellName({ cols }, cell) {
  return `${columnName(cell % cols)}${Math.floor(cell / cols) + 1}`;
}

/**
 * One of ultimate's nine boards.
 * @param {number} index
 */
export function smallBoardName(index) {
  return ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"][
    index
  ];
}

/** @param {number} change */
export function signed(change) {
  return change < 0 ? `−${-change}` : `+${change}`;
}

/**
 * How a game ended: a headline, and the reason.
 * @param {Board} board
 * @param {GameResult} result
 * @param {Record<Mark, string>} names
 * @param {Mark} [mine] The reader's side.
 */
export function ending(board, { winner, reason }, names, mine) {
  if (reason === "aborted") return { headline: "Game aborted", detail: "It counts for nobody." };
  if (!winner) {
    return { headline: "Draw", detail: reason === "agreed" ? "Both players agreed." : "No move is left." };
  }
  const loser = other(winner) === mine ? "You" : names[other(winner)];
  const length =
    { classic: "Three", ultimate: "Three boards", gomoku: "Five" }[board.variant] ??
    board.variant.split("x")[2];
  /** @type {Record<string, string>} */
  const details = {
    line: board.variant === "misere" ? `${loser} made three in a row.` : `${length} in a row.`,
    resigned: `${loser} resigned.`,
    timeout: `${loser} ran out of time.`,
    abandoned: `${loser} left the game.`,
  };
  return { headline: winner === mine ? "You win" : `${names[winner]} wins`, detail: details[reason] ?? "" };
}

/**
 * Both players' names; an empty seat goes by its mark.
 * @param {Partial<Record<Mark, { name: string } | null>>} game
 */
export function namesOf(game) {
  return { x: game.x?.name ?? "X", o: game.o?.name ?? "O" };
}

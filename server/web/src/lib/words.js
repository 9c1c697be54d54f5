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

/**
 * A table's entry for a name from the server, which may be any word, even `constructor`.
 * @template T
 * @param {Record<string, T>} table
 * @param {string} name
 */
export function lookUp(table, name) {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** @param {string} variant */
export function knowsRules(variant) {
  return Object.hasOwn(VARIANTS, variant) || /^\d+x\d+x\d+$/.test(variant);
}

/** @param {string} variant */
export function variantName(variant) {
  if (!knowsRules(variant)) return variant;
  const [rows, cols, k] = variant.split("x");
  return VARIANTS[variant]?.name ?? `${rows}×${cols}, ${k} in a row`;
}

/** @param {string} variant */
export function variantGoal(variant) {
  if (!knowsRules(variant)) return "The server knows the rules.";
  return VARIANTS[variant]?.goal ?? `${variant.split("x")[2]} or more in a row wins.`;
}

/** @param {TimeControl | null} [clock] */
export function timeControlName(clock) {
  if (!clock) return "No clock";
  if (typeof clock.initial_ms !== "number") return "Another kind of clock";
  return `${Number((clock.initial_ms / 60_000).toFixed(2))}+${(clock.increment_ms ?? 0) / 1000}`;
}

/**
 * Such as "Gomoku · 3+2 · Rated".
 * @param {{ variant: string, clock?: TimeControl | null, rated?: boolean, private?: boolean }} game
 */
export function terms(game) {
  const parts = [
    variantName(game.variant),
    timeControlName(game.clock),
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

export const VERDICTS = { best: "best", good: "a good move", mistake: "a mistake", blunder: "a blunder" };

/**
 * The class that styles a verdict. An unknown one must not pick up some other style.
 * @param {string} [verdict]
 */
export function verdictLook(verdict) {
  return verdict && lookUp(VERDICTS, verdict) && verdict;
}

/** @param {number} change */
export function signed(change) {
  return change < 0 ? `−${-change}` : `+${change}`;
}

const DRAWS = { agreed: "Both players agreed.", full: "No move is left." };

/**
 * How a game ended: a headline, and the reason.
 * @param {Board} board
 * @param {GameResult} result
 * @param {Record<Mark, string>} names
 * @param {Mark} [mine] The reader's side.
 */
export function ending(board, { winner, reason }, names, mine) {
  if (reason === "aborted") return { headline: "Game aborted", detail: "It counts for nobody." };
  const unknown = `Reason: ${reason}.`;
  if (!winner) {
    const draw = lookUp(DRAWS, reason);
    return { headline: draw ? "Draw" : "Game over", detail: draw ?? unknown };
  }
  const loser = other(winner) === mine ? "You" : names[other(winner)];
  const details = {
    line: lineMade(board.variant, loser),
    full: DRAWS.full,
    resigned: `${loser} resigned.`,
    timeout: `${loser} ran out of time.`,
    abandoned: `${loser} left the game.`,
  };
  const headline = winner === mine ? "You win" : `${names[winner]} wins`;
  return { headline, detail: lookUp(details, reason) ?? unknown };
}

/**
 * @param {string} variant
 * @param {string} loser
 */
function lineMade(variant, loser) {
  if (!knowsRules(variant)) return "A line was made.";
  if (variant === "misere") return `${loser} made three in a row.`;
  const length = { classic: "Three", ultimate: "Three boards", gomoku: "Five" }[variant];
  return `${length ?? variant.split("x")[2]} in a row.`;
}

/**
 * Both players' names; an empty seat goes by its mark.
 * @param {Partial<Record<Mark, { name: string } | null>>} game
 */
export function namesOf(game) {
  return { x: game.x?.name ?? "X", o: game.o?.name ?? "O" };
}

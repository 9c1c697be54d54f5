// The protocol's values in words.

import { lookUp } from "./basics.js";
import { openingOf } from "./game.js";

/** @import { Board, Game, Mark, TimeControl } from "../protocol.js" */

/** The settings keep this up to date, so that words need no browser. */
export const numbering = { rowsUp: false };

/** @type {Record<string, { name: string, goal: string }>} */
export const VARIANTS = {
  classic: { name: "Classic", goal: "Three in a row wins." },
  ultimate: {
    name: "Ultimate",
    goal: "Win three small boards in a row. The cell you play picks your opponent’s board.",
  },
  gomoku: { name: "Gomoku", goal: "Five or more in a row wins." },
  misere: { name: "Misère", goal: "Whoever makes three in a row loses." },
  exact5: { name: "Exact five", goal: "Exactly five in a row wins. Six or more do not win." },
};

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

/** @param {number} rank */
export function ordinal(rank) {
  const isTeen = Math.floor(rank / 10) % 10 === 1;
  return `${rank}${(!isTeen && ["", "st", "nd", "rd"][rank % 10]) || "th"}`;
}

/** @param {string} variant */
export function knowsRules(variant) {
  return Boolean(lookUp(VARIANTS, variant)) || /^\d+x\d+x\d+$/.test(variant);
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
 * @param {Partial<Pick<Game, "days" | "rated" | "private" | "series" | "opened">> &
 *   { variant: string, clock?: TimeControl | null, best_of?: number | null, opening?: unknown }} game
 */
export function terms(game) {
  const bestOf = game.series?.best_of ?? game.best_of;
  const parts = [
    variantName(game.variant),
    capital(openingOf(game) ?? ""),
    game.days ? `${counted(game.days, "day")} a move` : timeControlName(game.clock),
    bestOf && `Best of ${bestOf}`,
    game.rated && "Rated",
    game.private && "Private",
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * The same without "Private", for the game's own players.
 * @param {Parameters<typeof terms>[0]} game
 */
export function briefTerms(game) {
  return terms({ ...game, private: false });
}

/**
 * All that one should know before sitting down, such as "Gomoku · 3+2 · Not rated · You play O and move second".
 * @param {Parameters<typeof terms>[0] & { starter?: string | null }} game
 * @param {Mark} mark The seat in question.
 */
export function seatTerms(game, mark) {
  const parts = [
    briefTerms(game),
    !game.rated && "Not rated",
    openingOf(game) === "swap2"
      ? mark === "x"
        ? "You lay three stones, and they pick a side"
        : "They lay three stones, and you pick a side"
      : `You play ${mark.toUpperCase()} and ${mark === "x" ? "start" : "move second"}`,
    game.starter === "alternate" && "Rematches take turns to start",
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * Such as "2:05", or "1:02:05".
 * @param {number} seconds
 */
export function clockTime(seconds) {
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  const minutes =
    seconds >= 3600 ? `${Math.floor(seconds / 3600)}:${two(seconds / 60)}` : Math.floor(seconds / 60);
  return `${minutes}:${two(seconds)}`;
}

/**
 * Such as "2 days" or "5 hours". Hours are rounded up, so a fresh turn reads as its whole number of days.
 * @param {number} ms
 */
export function roughly(ms) {
  const minutes = Math.max(1, Math.ceil(ms / 60_000));
  const hours = Math.ceil(minutes / 60);
  if (hours >= 48 || hours === 24) return counted(Math.floor(hours / 24), "day");
  return minutes > 120 ? counted(hours, "hour") : counted(minutes, "minute");
}

/**
 * Such as "3 wins, 1 draw, 2 losses".
 * @param {{ wins: number, draws: number, losses: number }} tally
 */
export function tallyText({ wins, draws, losses }) {
  const counts = [
    counted(wins, "win"),
    counted(draws, "draw"),
    `${losses} ${losses === 1 ? "loss" : "losses"}`,
  ];
  // A line must not break between a number and its word.
  return counts.map((count) => count.replace(" ", "\u00a0")).join(", ");
}

/** @param {number} col */
export function columnName(col) {
  return String.fromCharCode(97 + col);
}

/**
 * @param {{ rows: number }} board
 * @param {number} row From 0 at the top.
 */
export function rowName({ rows }, row) {
  return numbering.rowsUp ? rows - row : row + 1;
}

/**
 * @param {{ rows: number, cols: number }} board
 * @param {number} cell
 */
export function cellName(board, cell) {
  return `${columnName(cell % board.cols)}${rowName(board, Math.floor(cell / board.cols))}`;
}

/**
 * The coach's sentences, whose cells are named from the top, with the names that the visitor sees.
 * @param {{ rows: number }} board
 * @param {string} sentences
 */
export function renamed(board, sentences) {
  return sentences.replace(/\b([a-z])(\d\d?)\b/g, (_, col, row) => col + rowName(board, row - 1));
}

/**
 * One of ultimate's nine boards.
 * @param {number} index
 */
function smallBoardName(index) {
  return ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"][
    index
  ];
}

/**
 * In ultimate, which board is to be played.
 * @param {Board} board
 */
export function whereToPlay({ boards, target }) {
  if (!boards) return "";
  return typeof target === "number"
    ? `Play in the ${smallBoardName(target)} board.`
    : "Play in any open board.";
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

/**
 * A name, with its tag where the server found that it could be taken for another.
 * @param {{ name: string, tag?: string | null }} player
 */
export function nameOf({ name, tag }) {
  return tag ? `${name} #${tag}` : name;
}

/**
 * Both players' names; an empty seat goes by its mark.
 * @param {Partial<Record<Mark, { name: string, tag?: string | null } | null>>} game
 */
export function namesOf(game) {
  return { x: game.x ? nameOf(game.x) : "X", o: game.o ? nameOf(game.o) : "O" };
}

/**
 * The same for a sentence beside the board, where a long name would push its verb out of sight.
 * @param {Parameters<typeof namesOf>[0]} game
 */
export function briefNames({ x, o }) {
  const brief = (/** @type {typeof x} */ seat) =>
    seat && { ...seat, name: seat.name.replace(/^(.{13}).{4,}$/u, "$1…") };
  return namesOf({ x: brief(x), o: brief(o) });
}

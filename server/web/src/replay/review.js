// The coach: asks for a game's review, shows its progress, then the verdicts, the turning point and a graph.

import { isLaidInTurn } from "../board/geometry.js";
import { api } from "../lib/api.js";
import { lookUp, sleep } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { mover } from "../lib/game.js";
import { readReview } from "../lib/lenient.js";
import { announce } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { button } from "../lib/widgets.js";
import { VERDICTS, cellName, renamed } from "../lib/words.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Board, Review, ReviewProgress, ReviewedMove } from "../protocol.js"
 * @typedef {{ review?: Review, progress?: ReviewProgress, problem?: string, closed?: boolean }} Coach
 */

const POLL_MS = 400;
const MOST_NAMED = 4;

/**
 * Fills in `coach` until the review is there or the coach is closed.
 * @param {Coach} coach
 * @param {Board} game
 * @param {string} path Of the review, with a query that more may be added to.
 */
export async function fetchReview(coach, game, path) {
  change(coach, { progress: { done: 0, total: 0 }, problem: undefined });
  while (!coach.closed) {
    /** @type {Answer<Review | ReviewProgress>} */
    const { value, problem } = await api(`${path}wait=false`);
    if (!value) return change(coach, { progress: undefined, problem });
    if ("moves" in value) {
      const review = readReview(value);
      announce(renamed(game, review.summary));
      return change(coach, { progress: undefined, review });
    }
    change(coach, { progress: value });
    await sleep(POLL_MS);
  }
}

/** @param {ReviewedMove | undefined} move */
export function errs(move) {
  return move?.verdict === "mistake" || move?.verdict === "blunder";
}

/** @param {ReviewedMove | undefined} move */
export function betterMoves(move) {
  // After an unknown verdict, the engine's other choices need not be better.
  return !move || move.lost || move.verdict === "best" || !lookUp(VERDICTS, move.verdict)
    ? []
    : move.best.filter((cell) => cell !== move.cell);
}

/**
 * How an error is punished, as numbers on the board that follows it.
 * @param {Board} board
 * @param {ReviewedMove | undefined} move
 */
export function punishment(board, move) {
  return (move?.line ?? []).map((cell, index) => {
    const mark = mover(board.moves.length + index);
    return {
      cell,
      text: String(index + 1),
      look: mark,
      says: `${mark.toUpperCase()} could play here, ${index + 1}`,
    };
  });
}

/**
 * Such as "b1 was a blunder. Better: b2."
 * @param {Board} board
 * @param {ReviewedMove} move
 */
function judgement(board, move) {
  if (move.lost || move.opening) return `${cellName(board, move.cell)}. ${move.note ?? ""}`;
  const better = betterMoves(move).map((cell) => cellName(board, cell));
  const more = better.length > MOST_NAMED ? " and others" : "";
  const advice = better.length > 0 ? ` Better: ${better.slice(0, MOST_NAMED).join(", ")}${more}.` : "";
  return `${cellName(board, move.cell)} was ${lookUp(VERDICTS, move.verdict) ?? `judged “${move.verdict}”`}.${advice}`;
}

/**
 * @param {Board} game
 * @param {number} count
 * @param {Coach} [coach]
 */
export function caption(game, count, { review } = {}) {
  if (count === 0) return "Before the first move.";
  const judged = review?.moves[count - 1];
  if (!judged && !isLaidInTurn(game)) return "After the last move.";
  const played = `${mover(count - 1).toUpperCase()} played ${cellName(game, game.moves[count - 1])}.`;
  return `Move ${count} of ${game.moves.length}: ${judged ? judgement(game, judged) : played}`;
}

/**
 * @param {Board} game
 * @param {Coach} coach
 */
export function coachView(game, { review, progress, problem }) {
  if (progress) {
    const { done, total } = progress;
    const words = total ? `Reviewing move ${Math.min(done + 1, total)} of ${total}…` : "Reviewing…";
    return h("label", {}, words, h("progress", { max: total || 1, value: done }));
  }
  if (!review) return problem && h("p", { role: "alert" }, problem);
  const method = review.exact ? "Judged against perfect play." : "Judged by the engine’s estimate.";
  return h("p", {}, renamed(game, review.summary), " ", h("span.soft", {}, method));
}

/**
 * How the game swung: up is for X. A tap goes to that move.
 * @param {Review | undefined} review
 * @param {number} count Of the moves shown.
 * @param {(count: number) => void} show
 */
export function graphView(review, count, show) {
  const moves = review?.moves ?? [];
  if (!moves.some((move) => typeof move?.value === "number")) return undefined;
  const d = `M0 0${moves.map((move, ply) => `V${-Number(move?.value ?? 0)}H${ply + 1}`).join("")}V0z`;
  const half = (/** @type {string} */ mark, /** @type {number} */ y) =>
    h(
      "svg",
      { y, width: moves.length, height: 1, viewBox: `0 ${y} ${moves.length} 1` },
      h("path", { class: mark, d }),
    );
  const onclick = (/** @type {MouseEvent} */ event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    show(Math.floor(((event.clientX - left) / width) * moves.length) + 1);
  };
  return h(
    "svg.graph",
    {
      viewBox: `0 -1 ${moves.length} 2`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "How the game swung: up for X, down for O",
      onclick,
    },
    half("x", -1),
    half("o", 0),
    h("path.axis", { d: `M0 0H${moves.length}M${Math.max(0, count - 0.5)} -1v2` }),
  );
}

/**
 * @param {Coach} coach
 * @param {() => unknown} ask
 * @param {(count: number) => void} show
 */
export function coachButton({ review, progress }, ask, show) {
  const turn = review?.turning_point;
  if (!review)
    return button("Review", ask, { class: "tool primary", icon: "search", off: Boolean(progress) });
  return button("Turning point", () => show((turn ?? 0) + 1), {
    class: "tool",
    icon: "search",
    off: typeof turn !== "number",
  });
}

// The coach: asks for a game's review, shows its progress, then the verdicts and the turning point.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { readReview } from "../lib/lenient.js";
import { announce } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { button } from "../lib/widgets.js";
import { VERDICTS, cellName, lookUp } from "../lib/words.js";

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
 * @param {string} id
 */
export async function fetchReview(coach, id) {
  change(coach, { progress: { done: 0, total: 0 }, problem: undefined });
  while (!coach.closed) {
    /** @type {Answer<Review | ReviewProgress>} */
    const { value, problem } = await api(`games/${id}/review?wait=false`);
    if (!value) return change(coach, { progress: undefined, problem });
    if ("moves" in value) {
      announce(value.summary);
      return change(coach, { progress: undefined, review: readReview(value) });
    }
    change(coach, { progress: value });
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** @param {ReviewedMove | undefined} move */
export function betterMoves(move) {
  // After an unknown verdict, the engine's other choices need not be better.
  return !move || move.verdict === "best" || !lookUp(VERDICTS, move.verdict)
    ? []
    : move.best.filter((cell) => cell !== move.cell);
}

/**
 * Such as "b1 was a blunder. Better: b2."
 * @param {Board} board
 * @param {ReviewedMove} move
 */
export function judgement(board, move) {
  const better = betterMoves(move).map((cell) => cellName(board, cell));
  const more = better.length > MOST_NAMED ? " and others" : "";
  const advice = better.length > 0 ? ` Better: ${better.slice(0, MOST_NAMED).join(", ")}${more}.` : "";
  return `${cellName(board, move.cell)} was ${lookUp(VERDICTS, move.verdict) ?? `judged “${move.verdict}”`}.${advice}`;
}

/** @param {Coach} coach */
export function coachView({ review, progress, problem }) {
  if (progress) {
    const { done, total } = progress;
    const words = total ? `Reviewing move ${Math.min(done + 1, total)} of ${total}…` : "Reviewing…";
    return [h("label", {}, words, h("progress", { max: total || 1, value: done }))];
  }
  if (!review) return [problem && h("p", { role: "alert" }, problem)];
  const method = review.exact ? "Judged against perfect play." : "Judged by the engine’s estimate.";
  return [h("p", {}, review.summary, " ", h("span.soft", {}, method))];
}

/**
 * @param {Coach} coach
 * @param {() => unknown} ask
 * @param {(count: number) => void} show
 */
export function coachButton({ review, progress }, ask, show) {
  const turn = review?.turning_point;
  const look = { class: "tool", icon: /** @type {const} */ ("search") };
  if (!review) return button("Review", ask, { ...look, class: "tool primary", off: Boolean(progress) });
  return button("Turning point", () => show((turn ?? 0) + 1), { ...look, off: typeof turn !== "number" });
}

// Games between two people at one screen. The server judges each position and stores nothing.

import { api, isPassing, positionPath } from "../lib/api.js";
import { last } from "../lib/basics.js";
import { mover, other } from "../lib/game.js";
import { notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { settings } from "../lib/settings.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Board, GameResult, Mark, TimeControl } from "../protocol.js"
 * @typedef {object} Kept What the history entry holds, so that it survives a reload.
 * @property {number[]} moves
 * @property {Mark} first The first player's mark.
 * @property {number[]} wins By player, before this game.
 * @property {number} draws
 * @property {Record<Mark, number>} [used] The time that each side has spent, less its increments.
 * @property {number} [since] When the turn began, by the calendar.
 * @typedef {{ variant: string, clock?: TimeControl, mark: Mark }} Terms
 */

/** As on the server, each side's first move is free. */
const FREE_MOVES = 2;
/** At most this many taps wait to be judged. */
const MOST_WAITING = 20;

/**
 * @param {Terms} terms
 * @param {(board: Board) => void} onJudged
 */
export function createSeries({ variant, clock, mark }, onJudged) {
  /** @type {Kept} As last judged. */
  let kept = history.state ?? { moves: [], first: mark, wins: [0, 0], draws: 0 };
  /** @type {Kept[]} What the taps since then lead to, in order. */
  let waiting = [];
  let isClosed = false;
  /** @type {Answer<Board>} */
  const judged = {};
  const latest = () => last(waiting) ?? kept;

  /** @param {Kept} next */
  async function become(next) {
    if (waiting.length >= MOST_WAITING) return;
    redraw();
    if (waiting.push(next) > 1) return;
    while (waiting.length > 0) {
      /** @type {Answer<Board>} */
      const answer = await api(positionPath("board", variant, waiting[0].moves));
      if (isClosed) return;
      if (!answer.value) {
        // A tap that came after the winning one is no mistake.
        if (judged.value && (!judged.value.result || isPassing(answer.code))) notify(answer.problem ?? "");
        // The later taps would now be the other side's.
        waiting = [];
        return change(judged, answer);
      }
      [kept, ...waiting] = waiting;
      history.replaceState(kept, "");
      change(judged, answer);
      onJudged(answer.value);
    }
  }

  /** @param {Mark} side */
  function isRunning(side) {
    const { moves } = latest();
    return Boolean(
      clock && moves.length >= FREE_MOVES && mover(moves.length) === side && !judged.value?.result,
    );
  }

  /** @param {Mark} side */
  function usedBy(side) {
    const { used, since = Date.now() } = latest();
    return (used?.[side] ?? 0) + (isRunning(side) ? Math.max(0, Date.now() - since) : 0);
  }

  /** @param {Mark} side */
  function timeLeft(side) {
    return clock && Math.max(0, clock.initial_ms - usedBy(side));
  }

  /** @returns {GameResult | undefined} */
  function result() {
    const side = mover(latest().moves.length);
    return timeLeft(side) === 0
      ? { winner: other(side), reason: "timeout" }
      : (judged.value?.result ?? undefined);
  }

  /**
   * @param {number[]} moves
   * @param {number} gain The increment of the side that was to move.
   */
  function turnTo(moves, gain) {
    const side = mover(latest().moves.length);
    const used = { x: usedBy("x"), o: usedBy("o") };
    if (isRunning(side)) used[side] -= gain;
    become({ ...latest(), moves, used, since: Date.now() });
  }

  /** @param {Mark} side */
  function playerOf(side) {
    return Number(side !== kept.first);
  }

  /** The score, with the game on the board counted if it is over. */
  function tally() {
    const { winner, reason } = result() ?? {};
    const wins = kept.wins.map((won, player) => won + Number(Boolean(winner && playerOf(winner) === player)));
    return { wins, draws: kept.draws + Number(Boolean(reason && !winner)) };
  }

  become(kept);
  return {
    judged,
    isRunning,
    timeLeft,
    result,
    playerOf,
    tally,
    moves: () => latest().moves,
    play: (/** @type {number} */ cell) => turnTo([...latest().moves, cell], clock?.increment_ms ?? 0),
    takeBack: () => turnTo(latest().moves.slice(0, -1), 0),
    playAgain() {
      const ended = result();
      const swaps = ended && (settings.starter === "alternate" || ended.winner === "o");
      become({ ...tally(), moves: [], first: swaps ? other(kept.first) : kept.first });
    },
    close: () => (isClosed = true),
  };
}

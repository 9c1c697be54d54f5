// Exploring from one place in a game: a side line, what each cell is worth, and a mistake tried again.

import { withMoves } from "../board/geometry.js";
import { api, positionPath } from "../lib/api.js";
import { last, sleep } from "../lib/basics.js";
import { mover } from "../lib/game.js";
import { readAnalysis, readJudgement } from "../lib/lenient.js";
import { announce } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { cellName, renamed, signed } from "../lib/words.js";
import { errs, punishment } from "./review.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Analysis, Board, CellValue, Mark, ReviewedMove } from "../protocol.js"
 * @typedef {Parameters<typeof positionPath>[0]} Route
 * @typedef {{ ply: number, played: number, known?: ReviewedMove }} Trial
 *   The visitor is to better the move at `ply`. `known` is the review's verdict on it.
 */

/** A position that is only passed through is not worth the engine's work. */
const SETTLE_MS = 150;
const MOST_KEPT = 200;
const MOST_NAMED = 3;

/**
 * @param {Board} game
 * @param {number[]} moves All that are on the board, the game's first.
 * @param {Trial} [trial]
 */
export function createStudy(game, moves, trial) {
  const state = { moves, trial, bot: /** @type {Mark | undefined} */ (undefined), closed: false };
  /** @type {Map<string, Answer<any>>} */
  const answers = new Map();

  const pathOf = (/** @type {Route} */ route) => positionPath(route, game.variant, state.moves);
  /** @type {() => Answer<Board>} */
  const board = () => answers.get(pathOf("board")) ?? {};
  /** @type {() => Answer<Analysis>} */
  const values = () => answers.get(pathOf("analysis")) ?? {};
  const isSeeking = () => state.trial?.ply === state.moves.length;
  const hasTried = () => state.trial?.ply === state.moves.length - 1;
  /** @type {() => Answer<ReviewedMove>} */
  const tried = () => {
    const { played, known } = state.trial ?? {};
    if (!hasTried()) return {};
    return known && played === last(state.moves) ? { value: known } : (answers.get(pathOf("verdict")) ?? {});
  };

  /**
   * @param {Route} route
   * @param {(body: any) => unknown} [read]
   */
  async function fetchOnce(route, read) {
    const path = pathOf(route);
    if (answers.get(path)?.value) return;
    if (answers.size > MOST_KEPT) answers.clear();
    answers.delete(path);
    answers.set(path, await api(path, { read }));
    redraw();
  }

  /** Asks for all that the position needs, one thing after another, as long as it stays on show. */
  async function look() {
    const { moves } = state;
    const stays = () => state.moves === moves && !state.closed;
    await fetchOnce("board");
    if (stays() && hasTried() && !tried().value) await fetchOnce("verdict", readJudgement);
    if (stays() && board().value?.turn && !isSeeking() && !values().value) {
      await sleep(SETTLE_MS);
      if (stays()) await fetchOnce("analysis", readAnalysis);
    }
    if (!stays()) return;
    const best = values().value?.cells[0];
    if (best && state.bot === mover(moves.length)) go([...moves, best.cell]);
    else announce(words().join(" "));
  }

  function go(/** @type {number[]} */ moves) {
    change(state, { moves });
    look();
  }

  function trialWords() {
    const { value, problem } = tried();
    if (state.trial && isSeeking())
      return `Find a better move for ${mover(state.moves.length).toUpperCase()} than ${cellName(game, state.trial.played)}.`;
    if (!hasTried() || problem) return "";
    if (!value) return "Judging your move…";
    const name = cellName(game, value.cell);
    // The note's last sentence names the better move, which is still for the visitor to find.
    if (errs(value))
      return `${name} does not hold. ${renamed(game, value.note ?? "")
        .split(". ")[0]
        .replace(/\.?$/, ".")}`;
    return value.lost ? `No move holds here. ${value.note}` : `${name} holds!`;
  }

  function valueWords() {
    const [turn, analysis] = [board().value?.turn, values().value];
    if (!turn || isSeeking() || errs(tried().value) || values().problem) return "";
    if (!analysis) return "Thinking…";
    const best = analysis.cells
      .slice(0, MOST_NAMED)
      .map((worth) => `${cellName(game, worth.cell)} ${worthWords(worth)}`);
    const method = analysis.exact
      ? "Exact: W wins, D draws, L loses."
      : "Numbers are estimates, from −90 to +90. W and L are forced.";
    return `For ${turn.toUpperCase()}: ${best.join(", ")}. ${method}`;
  }

  const words = () => [trialWords(), valueWords()].filter(Boolean);

  look();
  return {
    state,
    words,
    retry: look,
    problem: () => board().problem ?? tried().problem ?? values().problem,
    hasFailed: () => errs(tried().value),
    /** Until the server has judged the last move, it is only drawn. */
    board: () =>
      board().value ?? {
        ...withMoves(game, state.moves),
        boards: game.boards && lastBoards(),
        target: undefined,
      },
    mayPlay: () => Boolean(board().value?.turn) && state.bot !== mover(state.moves.length),
    labels() {
      if (errs(tried().value)) return punishment({ ...game, moves: state.moves }, tried().value);
      return isSeeking() ? [] : (values().value?.cells ?? []).map(label);
    },
    play: (/** @type {number} */ cell) => go([...state.moves, cell]),
    /** Against the bot, its answer goes too. */
    undo() {
      const count = state.moves.length - (state.bot === mover(state.moves.length - 1) ? 2 : 1);
      if (count < 0) state.bot = undefined;
      if (count < (state.trial?.ply ?? 0)) state.trial = undefined;
      go(state.moves.slice(0, Math.max(0, count)));
    },
    /** The visitor keeps the side that is to move, unless they have just tried a move for the other. */
    toggleBot() {
      change(state, { bot: state.bot ? undefined : mover(state.moves.length + Number(!hasTried())) });
      go([...state.moves]);
    },
  };

  function lastBoards() {
    return (
      answers.get(positionPath("board", game.variant, state.moves.slice(0, -1)))?.value?.boards ?? "........."
    );
  }
}

/** @param {CellValue} worth */
function worthWords({ proven, value, moves }) {
  if (!proven) return `about ${signed(Math.round(value * 100))}`;
  if (value <= 0) return value < 0 ? "loses" : "draws";
  return moves === 1 ? "wins now" : moves ? `wins in ${Math.ceil(moves / 2)}` : "wins";
}

/** @param {CellValue} worth */
function label(worth) {
  const { cell, proven, value } = worth;
  const text = proven ? "LDW"[Math.sign(value) + 1] : signed(Math.round(value * 100));
  const look = `${["poor", "even", "fine"][Math.sign(value) + 1]}${proven ? "" : " guess"}`;
  return { cell, text, look, says: worthWords(worth) };
}

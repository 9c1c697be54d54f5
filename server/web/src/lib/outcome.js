// How a game ended and how a match stands, in words.

import { lookUp } from "./basics.js";
import { MARKS, other } from "./game.js";
import { briefNames, knowsRules, namesOf } from "./words.js";

/** @import { Board, Game, GameResult, Mark, Series } from "../protocol.js" */

const DRAWS = { agreed: "Both players agreed.", full: "No move is left." };

/**
 * How a game ended: a headline, and the reason.
 * @param {Board & Pick<Game, "tournament">} board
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
  const isNoShow = board.tournament && board.moves.length < (winner === "o" ? 1 : 2);
  const details = {
    line: lineMade(board.variant, loser),
    full: DRAWS.full,
    resigned: `${loser} resigned.`,
    timeout: `${loser} ran out of time.`,
    abandoned: isNoShow
      ? `${loser} made no first move in time.`
      : other(winner) === mine
        ? "You were away too long."
        : `${loser} left the game.`,
  };
  const headline = winner === mine ? "You win" : `${names[winner]} wins`;
  return { headline, detail: lookUp(details, reason) ?? unknown };
}

/**
 * How a game on the server ended. If that decided a match, the match makes the headline.
 * @param {Game} game
 * @param {GameResult} result
 * @param {Mark} [mine]
 */
export function outcome(game, result, mine) {
  const names = briefNames(game);
  const { headline, detail } = ending(game, result, names, mine);
  if (!game.series?.over) return { headline, detail };
  const winner = MARKS.find((mark) => game[mark] && game[mark].id === game.series?.winner);
  const whole = winner
    ? `${winner === mine ? "You win" : `${names[winner]} wins`} the match`
    : "The match is drawn";
  if (result.reason === "aborted") {
    if (!winner) return { headline, detail: game.series.number > 1 ? "The match has no winner." : detail };
    const loser = other(winner) === mine ? "You" : names[other(winner)];
    return { headline: whole, detail: `${loser} gave it up by not playing game ${game.series.number}.` };
  }
  return { headline: whole, detail: result.winner === winner ? detail : `Last game: ${headline}. ${detail}` };
}

/**
 * Such as "Game 2, best of 3 · You lead 1–0".
 * @param {Game} game
 * @param {Series} series
 * @param {Mark} [mine]
 */
export function matchText(game, { best_of, number, score, over }, mine) {
  const { x = 0, o = 0 } = score ?? {};
  const leader = x > o ? "x" : "o";
  const name = leader === mine ? "You" : namesOf(game)[leader];
  const leads = `${name} ${over ? "led" : leader === mine ? "lead" : "leads"}`;
  // Whoever leaves a match loses it at any score, so that score is not what decided it.
  const isPlayedOut = over && !["aborted", "abandoned"].includes(game.result?.reason ?? "");
  const standing = isPlayedOut ? "Final score" : x === o ? "Level at" : leads;
  return `Game ${number}, best of ${best_of} · ${standing} ${Math.max(x, o)}–${Math.min(x, o)}`;
}

/**
 * @param {string} variant
 * @param {string} loser
 */
function lineMade(variant, loser) {
  if (!knowsRules(variant)) return "A line was made.";
  if (variant === "misere") return `${loser} made three in a row.`;
  const length = { classic: "Three", ultimate: "Three boards", gomoku: "Five", exact5: "Exactly five" }[
    variant
  ];
  return `${length ?? variant.split("x")[2]} in a row.`;
}

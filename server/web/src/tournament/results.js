// What the socket does not bring: the whole standings and the finished games, fetched again as they change.

import { api, isPassing } from "../lib/api.js";
import { readTournamentGames } from "../lib/lenient.js";
import { redraw, redrawIn } from "../lib/redraw.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { TournamentGame } from "../protocol.js"
 */

/** A busy arena changes many times a second. */
const REFRESH_MS = 3000;

/**
 * Gives the latest answer, and asks again whenever it is called with another version.
 * @template T
 * @param {() => Promise<Answer<T>>} ask
 */
export function refreshed(ask) {
  /** @type {Answer<T>} */
  let answer = {};
  let asked = "";
  let freeAt = 0;
  return (/** @type {string} */ version) => {
    if (version === asked || freeAt === Infinity) return answer;
    if (freeAt > performance.now()) redrawIn(freeAt - performance.now());
    else {
      [asked, freeAt] = [version, Infinity];
      ask().then((arrived) => {
        answer = { value: answer.value, ...arrived };
        if (isPassing(arrived.code)) asked = "";
        freeAt = performance.now() + REFRESH_MS;
        redraw();
      });
    }
    return answer;
  };
}

/**
 * @param {string} id
 * @param {string} [player] Whose games, if not everyone's.
 * @returns {Promise<Answer<TournamentGame[]>>}
 */
export async function fetchGames(id, player) {
  const games = [];
  for (let from = 0; ;) {
    const path = `tournaments/${id}/games?from=${from}${player ? `&player=${player}` : ""}`;
    const { value, ...refusal } = await api(path, { read: readTournamentGames });
    if (!value) return refusal;
    games.push(...value.games);
    if (!value.next) return { value: games };
    from = value.next;
  }
}

/**
 * How a game went for one of its players.
 * @param {TournamentGame} game
 * @param {string} player
 */
export function resultFor(game, player) {
  const points = !game.winner ? 1 : game[game.winner] === player ? 2 : 0;
  const [mark, opponent] = game.x === player ? ["X", game.o] : ["O", game.x];
  return {
    points,
    mark,
    opponent,
    word: ["Lost", "Drew", "Won"][points],
    look: ["down", "soft", "up"][points],
  };
}

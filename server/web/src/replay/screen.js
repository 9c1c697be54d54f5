// The screens that fetch something to replay: a finished game, one from a file, or an empty board.

import { load, positionPath } from "../lib/api.js";
import { readGame } from "../lib/lenient.js";
import { go } from "../lib/router.js";
import { awaited } from "../lib/widgets.js";
import { FILE } from "./file.js";
import { createReplay } from "./replay.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Game } from "../protocol.js"
 * @import { Shown } from "./replay.js"
 */

/**
 * @param {string} id
 * @returns {Screen}
 */
export function replayScreen(id) {
  if (id === FILE)
    return screenOf("Replay", { value: history.state, problem: "Open the record again from the menu." });
  let isOpen = true;
  const leaveIfInPlay = (/** @type {Game} */ game) =>
    isOpen && !game.result && go(`game/${id}`, { replace: true });
  const screen = screenOf("Replay", load(`games/${id}`, readGame, leaveIfInPlay));
  const close = () => {
    isOpen = false;
    screen.close?.();
  };
  return { ...screen, close };
}

/**
 * @param {string} variant
 * @returns {Screen}
 */
export function analysisScreen(variant) {
  const board = load(positionPath("board", variant || "classic", []), (body) => body);
  return screenOf("Analysis", board, { isBlank: true });
}

/**
 * @param {string} title
 * @param {Answer<Shown>} answer
 * @returns {Screen}
 */
function screenOf(title, answer, { isBlank = false } = {}) {
  /** @type {ReturnType<typeof createReplay> | undefined} */
  let replay;
  return {
    title: () => title,
    close: () => replay?.close(),
    onKey: (key) => Boolean(replay?.onKey(key)),
    view() {
      const game = answer.value;
      // A game in play is on its way to its own screen, and gets no analysis meanwhile.
      if (!game || (game.game && !game.result))
        return awaited(game ? {} : answer, isBlank ? "No such board" : "No such game");
      return (replay ??= createReplay(game, isBlank)).view();
    },
  };
}

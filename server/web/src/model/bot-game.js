// A player has one game against the bot, and the server aborts it for the next. So they are asked first.

import { change } from "../lib/redraw.js";
import { interrupt, route } from "../lib/router.js";
import { gamesOf, hasBot, isPractice } from "./agenda.js";
import { gameOf, myMark, state } from "./state.js";

/**
 * @import { ClientMessage, Game } from "../protocol.js"
 * @typedef {{ game: string, isSeek: boolean, visit: number, answer(agreed: boolean): void }} Asking
 */

const open = { asking: /** @type {Asking | undefined} */ (undefined) };

/** @param {ClientMessage} message */
function mayStartBotGame(message) {
  if (message.type === "create") return Boolean(message.bot);
  if (message.type === "seek") return message.bot !== "none";
  const isRematch = message.type === "propose" || (message.type === "offer" && message.what === "rematch");
  const played = isRematch && gameOf(message.game);
  return message.type === "add_bot" || Boolean(played && hasBot(played));
}

/**
 * Whether the player has moved in it, or in an earlier game of its match.
 * @param {Game} game
 */
function isBegun(game) {
  return game.moves.length > (myMark(game) === "x" ? 0 : 1) || (game.series?.number ?? 1) > 1;
}

/**
 * If the request would cost such a game, asks and gives the answer to wait for.
 * @param {ClientMessage} message
 * @returns {Promise<boolean> | undefined}
 */
export function askAboutBotGame(message) {
  const atStake = state.several && mayStartBotGame(message) && gamesOf(state.mine).find(isPractice);
  if (!atStake || !isBegun(atStake)) return undefined;
  open.asking?.answer(false);
  interrupt();
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ agreed) => {
      change(open, { asking: undefined });
      resolve(agreed);
    };
    change(open, {
      asking: { game: atStake.game, isSeek: message.type === "seek", visit: route.visit, answer },
    });
  });
}

/** Going to another screen is a no. Once the game has ended by itself, nothing stands in the way. */
export function askingAboutBotGame() {
  const { asking } = open;
  if (asking && asking.visit !== route.visit) asking.answer(false);
  else if (asking && !state.mine.has(asking.game)) asking.answer(Boolean(gameOf(asking.game)));
  return open.asking;
}

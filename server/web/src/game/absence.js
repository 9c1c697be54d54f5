// What a player is told, and may do, while their opponent is away or keeps them waiting.

import { bothHaveMoved, other } from "../lib/game.js";
import { redrawIn } from "../lib/redraw.js";
import { settings } from "../lib/settings.js";
import { button, spoken } from "../lib/widgets.js";
import { briefNames, clockTime } from "../lib/words.js";
import { leftOf } from "../model/agenda.js";
import { request } from "../model/request.js";
import { isUpToDate, state } from "../model/state.js";

/**
 * @import { View } from "../lib/dom.js"
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 */

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mine
 * @returns {{ ask?: View, note?: string | false }}
 */
export function absenceOf(game, table, mine) {
  if (game.status !== "playing" || !isUpToDate(table)) return {};
  const name = briefNames(game)[other(mine)];
  const presence = table.presence?.[other(mine)] ?? "here";
  if (game.tournament && !bothHaveMoved(game))
    return { note: presence !== "here" && `${name} is away. Whoever makes no first move in time loses.` };
  // Until both have moved a claim would only abort the game.
  if (state.several && !bothHaveMoved(game) && !game.quick) {
    const words = `${name} is away, and will be called only if they have notifications on. You need not stay.`;
    return { note: presence !== "here" && words };
  }
  if (game.days) return {};

  const wait = game.claimable_in_ms?.[mine];
  const left = typeof wait === "number" ? leftOf(game, wait) : undefined;
  const label = state.several && !bothHaveMoved(game) ? "Abort the game" : "Claim the win";
  const claim = button(label, () => request({ type: "claim", game: game.game }), { class: "primary" });
  // In a rated game the grace counts only on the absent player's turn.
  const mustWait = state.several && game.rated && bothHaveMoved(game) && (left ?? 1) > 0;
  if (presence === "gone" && !mustWait) {
    const addBot = () => request({ type: "add_bot", game: game.game, level: settings.level });
    return {
      ask: spoken(
        `${name} has left the game.`,
        claim,
        !game.tournament && button("Let the bot play on", addBot),
      ),
    };
  }
  if (left === undefined) {
    const words = `${name} has left. Their time to come back runs once you have moved.`;
    return { note: presence === "gone" && game.turn === mine && words };
  }
  if (left <= 0) return { ask: spoken(`${name} has kept you waiting too long.`, claim) };
  redrawIn(left % 1000 || 1000);
  const time = clockTime(Math.ceil(left / 1000));
  return { note: `You can ${label.toLowerCase()} in ${time} if nothing comes from ${name}.` };
}

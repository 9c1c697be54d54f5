// What a player is told, and may do, while their opponent is away or keeps them waiting.

import { h } from "../lib/dom.js";
import { redrawIn } from "../lib/redraw.js";
import { settings } from "../lib/settings.js";
import { button, spoken } from "../lib/widgets.js";
import { namesOf, other } from "../lib/words.js";
import { request } from "../model/actions.js";
import { leftOf } from "../model/agenda.js";
import { state } from "../model/state.js";

/**
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 */

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mine
 */
export function absenceView(game, table, mine) {
  if (game.status !== "playing") return undefined;
  const name = namesOf(game)[other(mine)];
  const presence = table.presence?.[other(mine)] ?? "here";
  // Until both have moved a claim would only abort the game.
  if (state.several && game.moves.length < 2 && !game.quick) {
    const words =
      `${name} is away, and will be called only if they have notifications on. ` +
      "The game waits in your list, so you need not stay.";
    return presence !== "here" && h("p.away", { key: "called", role: "status" }, words);
  }
  if (game.days) return undefined;

  const wait = game.claimable_in_ms?.[mine];
  const left = typeof wait === "number" ? leftOf(game, wait) : undefined;
  const label = state.several && game.moves.length < 2 ? "Abort the game" : "Claim the win";
  const claim = button(label, () => request({ type: "claim", game: game.game }), { class: "primary" });
  // In a rated game the grace counts only on the absent player's turn.
  const mustWait = state.several && game.rated && game.moves.length >= 2 && (left ?? 1) > 0;
  if (presence === "gone" && !mustWait) {
    const addBot = () => request({ type: "add_bot", game: game.game, level: settings.level });
    return spoken(`${name} has left the game.`, claim, button("Play the bot", addBot));
  }
  if (left === undefined) {
    const words = `${name} has left. Their time to come back runs once you have moved.`;
    return presence === "gone" && game.turn === mine && h("p.away", { key: "move" }, words);
  }
  if (left <= 0) return spoken(`${name} has kept you waiting too long.`, claim);
  redrawIn(left % 1000 || 1000);
  const seconds = Math.ceil(left / 1000);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const words = `You can ${label.toLowerCase()} in ${time} if nothing comes from ${name}.`;
  return h("p.soft", { key: "countdown" }, words);
}

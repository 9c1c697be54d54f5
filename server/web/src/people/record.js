// What is shown of the visitor's dealings with another player, wherever that player appears.

import { h } from "../lib/dom.js";
import { isDeleted } from "../lib/game.js";
import { link } from "../lib/router.js";
import { button } from "../lib/widgets.js";
import { nameOf, tallyText } from "../lib/words.js";
import { block, recordAgainst } from "../model/people.js";
import { state } from "../model/state.js";

/** @import { Player } from "../protocol.js" */

/**
 * @param {Player} player
 * @param {boolean} [atChallenge] At a challenge an empty record is worth saying, since a stranger can take a friend's name.
 */
export function recordView(player, atChallenge) {
  const record = !isDeleted(player) && recordAgainst(player.id);
  if (!record) return undefined;
  return record.wins + record.draws + record.losses > 0
    ? h("p.soft.record", {}, `You against ${nameOf(player)}: ${tallyText(record)}`)
    : atChallenge && h("p.record", {}, `You have never finished a game with this ${nameOf(player)}.`);
}

/** @param {Player} player */
export function blockButton(player) {
  const isBlocked = state.blocked.has(player.id);
  const verb = isBlocked ? "Unblock" : "Block";
  return button(verb, () => block(player, !isBlocked), {
    key: "block",
    "aria-label": `${verb} ${nameOf(player)}`,
  });
}

/**
 * @param {Player} player
 * @param {string} [look]
 */
export function challengeLink(player, look = "") {
  const props = { class: `button ${look}`, "aria-label": `Challenge ${nameOf(player)}` };
  return link(`challenge/${player.id}`, props, "Challenge");
}

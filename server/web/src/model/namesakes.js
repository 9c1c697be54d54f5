// Telling apart opponents who share a name. The server tags only those who meet in one game or list.

import { isDeleted } from "../lib/game.js";
import { opponentOf } from "./agenda.js";
import { gameOf, state } from "./state.js";

/** @import { Player, Seat } from "../protocol.js" */

/** As many digits of the id as the server shows. */
const TAG_LENGTH = 4;
/** The commonest look-alikes, each above its Latin letter. The server's full table would not fit in the page. */
const POSING = "01iавекмнорстухіјѕαβεικμορτχ";
const COPIED = "ollabekmhopctyxljsabelkmoptx";

/** @param {{ id: string }} player */
export function tagOf({ id }) {
  return id.slice(0, TAG_LENGTH);
}

/** @param {string} name */
function likeness(name) {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{P}\p{Z}\p{DI}]/gu, "")
    .replace(/./gu, (letter) => COPIED[POSING.indexOf(letter)] ?? letter);
}

/** Those in the player's listed games. */
function opponents() {
  return [...state.mine, ...state.ended].flatMap((id) => {
    const game = gameOf(id);
    /** @type {Seat | undefined} */
    const opponent = game && opponentOf(game);
    return opponent && !opponent.bot && !isDeleted(opponent) ? [opponent] : [];
  });
}

/** Tags the seats in the held states, so that every view and notice shows the tag. */
export function tagNamesakes() {
  const groups = /** @type {Map<string, Seat[]>} */ (new Map());
  for (const seat of opponents()) {
    const look = likeness(seat.name);
    groups.set(look, [...(groups.get(look) ?? []), seat]);
  }
  for (const seats of groups.values()) {
    if (seats.some(({ id }) => id !== seats[0].id)) for (const seat of seats) seat.tag ??= tagOf(seat);
  }
}

/**
 * Someone from outside those states, with a tag if an opponent has their name.
 * @param {Player} player
 * @returns {Player}
 */
export function toldApart(player) {
  const look = likeness(player.name);
  const hasNamesake = opponents().some(({ id, name }) => id !== player.id && likeness(name) === look);
  return hasNamesake ? { ...player, tag: tagOf(player) } : player;
}

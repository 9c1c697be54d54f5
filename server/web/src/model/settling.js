// Finding out from the server whether a request went through, when the link broke before its answer.

import { api } from "../lib/api.js";
import { readGame, readTournament } from "../lib/lenient.js";
import { hasBot } from "./agenda.js";
import { ask } from "./link.js";
import { gameOf, myMark, state, tableOf } from "./state.js";

/** @import { ClientMessage, Game } from "../protocol.js" */

/**
 * Notes how things stand before a request, and gives the way to learn later whether it was carried out.
 * There is none for a request that does no harm when it is sent again.
 * @param {ClientMessage} message
 * @returns {(() => Promise<boolean | undefined>) | undefined}
 */
export function witnessFor(message) {
  // A seek ends with its socket.
  if (message.type === "cancel") return async () => true;
  if (message.type === "organise") {
    const earlier = new Set(state.tournaments);
    return async () => {
      const fresh = [...state.tournaments].filter((id) => !earlier.has(id));
      const answers = await Promise.all(
        fresh.map((id) => api(`tournaments/${id}`, { read: readTournament })),
      );
      if (answers.some(({ value }) => value && value.organiser === state.me?.id)) return true;
      return answers.every(({ value }) => value) ? false : undefined;
    };
  }
  if (!("game" in message) || !message.game || message.type === "report") return undefined;
  const id = message.game;
  if (message.type === "chat") {
    const times = () =>
      tableOf(id).chat.filter(({ from, text }) => from.id === state.me?.id && text === message.text).length;
    const earlier = times();
    // The stored lines come before the answer to a later request.
    return async () => (await ask({ type: "ping" })) && times() > earlier;
  }
  const before = gameOf(id);
  return async () => {
    const { value, code } = await api(`games/${id}`, { read: readGame });
    if (value && before) return shows(message, before, value);
    return code === "no_such_game" ? message.type === "resign" || message.type === "turn_down" : undefined;
  };
}

/**
 * @param {ClientMessage} message
 * @param {Game} before
 * @param {Game} now
 */
function shows(message, before, now) {
  const mine = myMark(before);
  switch (message.type) {
    case "resign":
    case "claim":
      return now.status === "over";
    case "add_bot":
      return hasBot(now);
    case "decline":
      return !now.offers?.[message.what];
    case "turn_down":
      return now.status === "over" && !now.proposal;
    case "propose":
      return Boolean(now.next) || now.proposal?.by === mine;
    case "offer":
    case "accept": {
      const agreed = {
        draw: now.result?.reason === "agreed",
        takeback: before.moves.some((cell, ply) => now.moves[ply] !== cell),
        rematch: Boolean(now.next),
      };
      return agreed[message.what] || now.offers?.[message.what] === mine;
    }
    default:
      return false;
  }
}

// All that the page knows from its socket.

import { MARKS } from "../lib/words.js";

/**
 * @import { Counted, Later } from "../lib/lenient.js"
 * @import { ClientMessage, Game, Lobby, Player, Presence, ServerMessage, TimeControl } from "../protocol.js"
 */

/**
 * @template {ServerMessage["type"]} T
 * @typedef {Extract<ServerMessage, { type: T }>} Said
 */

/**
 * @template {ClientMessage["type"]} T
 * @typedef {Extract<ClientMessage, { type: T }>} Request
 */

/**
 * @typedef {object} Table A game with all that surrounds it.
 * @property {Game} [game]
 * @property {boolean} [inDoubt] It is from an earlier socket. The next state stands even if it is older, as after a restore.
 * @property {number} readAt When `game` arrived, which is when its clocks and waits were read.
 * @property {number} movedAt When the last move arrived.
 * @property {Presence} [presence]
 * @property {(Said<"chat"> & { key: number })[]} chat
 * @property {Said<"created">} [invite]
 * @property {Said<"hint">} [hint]
 * @property {Said<"error">} [refusal] Why it cannot be watched.
 */

const MOST_TABLES = 16;

export const state = {
  link: /** @type {"connecting" | "online" | "offline"} */ ("connecting"),
  me: /** @type {Player | undefined} */ (undefined),
  noChat: false,
  lobby: /** @type {(Lobby & Counted) | undefined} */ (undefined),
  /** The player's seek, and when the bot comes. */
  seek: /** @type {{ variant: string, clock?: TimeControl | null, botAt?: number } | undefined} */ (
    undefined
  ),
  /** The id of the player's unfinished game. */
  current: /** @type {string | undefined} */ (undefined),
  /** The id of the game that this tab sits at or watches. */
  attending: /** @type {string | undefined} */ (undefined),
  /** A move that is shown but not yet confirmed. */
  pending: /** @type {Request<"move"> | undefined} */ (undefined),
  /** When that move was made, and why the server could not take it when last asked. */
  passage: /** @type {{ since: number, setback?: string }} */ ({ since: 0 }),
  /** The server has been upgraded since this page was loaded. */
  outdated: false,
  tables: /** @type {Map<string, Table>} */ (new Map()),
};

/**
 * The table of a game, made if need be. The least recently used are forgotten.
 * @param {string} id
 */
export function tableOf(id) {
  const table = state.tables.get(id) ?? { readAt: 0, movedAt: 0, chat: [] };
  state.tables.delete(id);
  state.tables.set(id, table);
  if (state.tables.size > MOST_TABLES) {
    state.tables.delete([...state.tables.keys()].filter((old) => old !== state.current)[0]);
  }
  return table;
}

/** @param {string | undefined | null} id */
export function gameOf(id) {
  return id ? state.tables.get(id)?.game : undefined;
}

/**
 * The visitor's side in a game, if they have one.
 * @param {Pick<Game, "x" | "o">} game
 */
export function myMark(game) {
  return MARKS.find((mark) => state.me && game[mark]?.id === state.me.id);
}

/**
 * The seat whose player acts next. In an opening they may lay the other side's mark.
 * @param {Game & Later} game
 */
export function actorOf(game) {
  if (game.status !== "playing") return undefined;
  return game.opening ? MARKS.find((mark) => game[mark]?.id === game.opening?.by) : (game.turn ?? undefined);
}

/** @param {Game | undefined} game */
export function isMyTurn(game) {
  const actor = game && actorOf(game);
  return Boolean(actor && actor === myMark(game) && state.pending?.game !== game.game);
}

// All that the page knows from its socket.

import { MARKS } from "../lib/game.js";
import { root } from "../lib/router.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Counted, Later } from "../lib/lenient.js"
 * @import { ClientMessage, Game, Lobby, Person, Player, Presence, ServerMessage, TimeControl, Tournament, Versus } from "../protocol.js"
 */

/**
 * @template {ServerMessage["type"]} T
 * @typedef {Extract<ServerMessage, { type: T }>} Said
 */

/**
 * @template {ClientMessage["type"]} T
 * @typedef {Extract<ClientMessage, { type: T }>} Request
 */

/** @typedef {Said<"chat"> & { key: number }} Line */

/**
 * @typedef {object} Table A game with all that surrounds it.
 * @property {Game} [game]
 * @property {boolean} [inDoubt] `game` is from an earlier socket, or from the history. The next state stands even if it is older, as after a restore.
 * @property {number} readAt When `game` arrived, which is when its clocks and waits were read.
 * @property {number} movedAt When the last move arrived.
 * @property {number} [endedAt] When it ended, if this tab was there.
 * @property {Request<"move">} [pending] A move that is shown but not yet confirmed.
 * @property {{ since: number, hasLeft?: boolean, setback?: string, retry?: number }} passage
 *   When that move was made, whether it was ever sent, and why the server could not take it when last asked.
 * @property {boolean} [calls] It has begun, and the player has not looked yet.
 * @property {boolean} [wasShown] It is a tournament's, and this tab has had it on the screen.
 * @property {boolean} [leadsOn] Its next game began while this tab was at it.
 * @property {boolean} [isHeld] A match stays on this finished game for a moment.
 * @property {boolean} [isPlayedElsewhere] The player's last move came from another tab or device.
 * @property {boolean} [closed] The server has refused a rematch.
 * @property {boolean} [isWithdrawing] This tab is taking its proposal back.
 * @property {Presence} [presence]
 * @property {Line[]} chat
 * @property {Said<"created">} [invite]
 * @property {Said<"hint">} [hint]
 * @property {Said<"error">} [refusal] Why it cannot be watched.
 */

/** How many tables are kept besides the player's own. */
const MOST_TABLES = 16;

export const state = {
  link: /** @type {"connecting" | "online" | "offline"} */ ("connecting"),
  /** Since when nothing that the server said can be taken as current: the link is down, or silent. */
  unsureSince: /** @type {number | undefined} */ (undefined),
  /** The server said that it was stopping. */
  isStopped: false,
  welcomes: 0,
  /** When the last welcome came, by the calendar. */
  linkedAt: 0,
  me: /** @type {Player | undefined} */ (undefined),
  /** The player's name is one that the server made up. */
  isUnnamed: false,
  /** The server has the feature `games`. */
  several: false,
  /** The player has a finished game. */
  hasPlayed: false,
  noChat: false,
  /** The address at which others reach this server. */
  publicRoot: root,
  /** @type {string | undefined} How a command that reaches this server over ssh begins. */
  ssh: undefined,
  hidden: false,
  blocked: /** @type {Set<string>} */ (new Set()),
  people: /** @type {({ players: Person[] } & Counted) | undefined} */ (undefined),
  /** The player's results against others, by their ids. */
  records: /** @type {Map<string, Answer<Versus>>} */ (new Map()),
  /** The latest sign-in code. Its time runs by the calendar, which goes on while a phone sleeps. */
  handover: /** @type {(Said<"handover"> & { until: number }) | undefined} */ (undefined),
  lobby: /** @type {(Lobby & Counted) | undefined} */ (undefined),
  /** The player's seek, and when the bot comes. */
  seek: /** @type {{ variant: string, clock?: TimeControl | null, opening?: unknown, botAt?: number } | undefined} */ (
    undefined
  ),
  /** The ids of the player's unfinished games and challenges. */
  mine: /** @type {Set<string>} */ (new Set()),
  /** The ids of their games against people that ended lately. */
  ended: /** @type {Set<string>} */ (new Set()),
  /** The id of the game that this tab sits at or watches. */
  attending: /** @type {string | undefined} */ (undefined),
  tables: /** @type {Map<string, Table>} */ (new Map()),
  /** The ids of the open tournaments that the player organises or takes part in. */
  tournaments: /** @type {Set<string>} */ (new Set()),
  /** The tournaments that this tab follows, each with when its state arrived. */
  followed: /** @type {Map<string, Answer<Tournament> & { readAt?: number }>} */ (new Map()),
};

/**
 * The table of a game, made if need be. The least recently used are forgotten.
 * @param {string} id
 */
export function tableOf(id) {
  const table = state.tables.get(id) ?? { readAt: 0, movedAt: 0, chat: [], passage: { since: 0 } };
  state.tables.delete(id);
  state.tables.set(id, table);
  if (state.tables.size > MOST_TABLES + state.mine.size + state.ended.size) {
    const isSpare = (/** @type {string} */ old) => !state.mine.has(old) && !state.ended.has(old);
    state.tables.delete([...state.tables.keys()].filter(isSpare)[0]);
  }
  return table;
}

/** @param {string | undefined | null} id */
export function gameOf(id) {
  return id ? state.tables.get(id)?.game : undefined;
}

/**
 * Whether the game is known to stand as the table has it.
 * @param {Table} table
 */
export function isUpToDate(table) {
  return state.unsureSince === undefined && !table.inDoubt;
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
  return Boolean(actor && actor === myMark(game) && !state.tables.get(game.game)?.pending);
}

// Which lines of chat the player has yet to see.

import { change } from "../lib/redraw.js";
import { stored } from "../lib/storage.js";
import { state } from "./state.js";

/** @import { Line, Table } from "./state.js" */

const MOST_READ = 200;

/** When the lines that were seen were said. The server sends stored lines again at each visit. */
const read = stored("localStorage", "chat-read", /** @type {number[]} */ ([]));

/** @param {Line} line */
export function markRead(line) {
  const times = read.get();
  if (line.at_ms && !times.includes(line.at_ms)) read.set([...times, line.at_ms].slice(-MOST_READ));
  change(line, { isRead: true });
}

/**
 * The lines out of sight since the last that the player saw or wrote.
 * @param {Table} table
 */
export function unreadLines({ chat }) {
  const times = chat.some(({ isMissed }) => isMissed) ? read.get() : [];
  const isKnown = chat.map(
    ({ isRead, from, at_ms }) => Boolean(isRead) || from.id === state.me?.id || times.includes(at_ms ?? 0),
  );
  return chat.slice(isKnown.lastIndexOf(true) + 1).filter(({ isMissed }) => isMissed);
}

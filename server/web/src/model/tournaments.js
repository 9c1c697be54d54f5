// The tournaments that this tab follows: the player's own, and the one on the screen.

import { RETRY_MS, isPassing } from "../lib/api.js";
import { notify } from "../lib/notices.js";
import { changeAfter, redraw, whenSo } from "../lib/redraw.js";
import { route } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { ask } from "./link.js";
import { isCarriedOut, linkAwaited, request } from "./request.js";
import { state } from "./state.js";

/**
 * @import { Tournament } from "../protocol.js"
 * @import { Request } from "./state.js"
 */

/** What this socket has been asked to follow. */
const asked = /** @type {Set<string>} */ (new Set());
let isOrganising = false;

const MOST_KEPT = 5;
/** The server lists only open ones, so the browser keeps the way to a player's latest results. */
export const latestTournaments = stored(
  "localStorage",
  "tournaments",
  /** @type {{ id: string, name: string }[]} */ ([]),
);

/** @param {string | undefined | null} id */
export function tournamentOf(id) {
  return id ? state.followed.get(id)?.value : undefined;
}

/** @param {Tournament} tournament */
export function myLine({ standings }) {
  return standings.find(({ id }) => id === state.me?.id);
}

/** @param {Tournament} tournament */
export function takesPart(tournament) {
  const line = myLine(tournament);
  return Boolean(line && line.out !== "withdrawn" && line.out !== "removed");
}

/** @param {Tournament} tournament */
export function organises({ organiser }) {
  return organiser === state.me?.id;
}

/**
 * Why the player is not being paired.
 * @param {Tournament} tournament
 */
export function myOut(tournament) {
  return myLine(tournament)?.out ?? tournament.left;
}

/** @param {string[]} ids The player's open tournaments, as a welcome lists them. */
export function takeTournamentList(ids) {
  asked.clear();
  state.tournaments = new Set(ids);
}

/** @param {Tournament} tournament */
export function takeTournament(tournament) {
  const { tournament: id, name, status } = tournament;
  const isOpen = status !== "over";
  const isShown = ["tournament", "wall"].includes(route.screen) && route.id === id;
  const isPlayingIt = route.screen === "game" && state.tables.get(route.id)?.game?.tournament === id;
  if (!isOpen && state.tournaments.has(id) && !isShown && !isPlayingIt)
    notify(`${name} is over.`, { link: { path: `tournament/${id}`, label: "See the results" } });
  const before = tournamentOf(id);
  if (isOpen && before && takesPart(before) && !takesPart(tournament) && !isShown)
    notify(`You are no longer in ${name}.`, { link: { path: `tournament/${id}`, label: "See why" } });
  const known = latestTournaments.get();
  if (
    tournament.played > 0 &&
    (organises(tournament) || myLine(tournament)) &&
    !known.some((it) => it.id === id)
  )
    latestTournaments.set([{ id, name }, ...known].slice(0, MOST_KEPT));
  state.followed.set(id, { value: tournament, readAt: performance.now() });
  state.tournaments[isOpen && (organises(tournament) || takesPart(tournament)) ? "add" : "delete"](id);
}

/** @param {string | undefined | null} shown The one that the screen needs. */
export function followTournaments(shown) {
  const wanted = new Set(shown ? [...state.tournaments, shown] : state.tournaments);
  for (const id of new Set([...asked, ...state.followed.keys()])) {
    if (wanted.has(id)) continue;
    state.followed.delete(id);
    if (asked.delete(id)) ask({ type: "follow", tournament: id, on: false });
  }
  for (const id of wanted) if (!asked.has(id)) follow(id);
}

/** @param {string} id */
async function follow(id) {
  asked.add(id);
  const reply = await ask({ type: "follow", tournament: id });
  if (reply?.type !== "error") return;
  const { message: problem, code } = reply;
  // A wall has nobody to try again for it.
  if (isPassing(code)) changeAfter(RETRY_MS, () => asked.delete(id));
  state.followed.set(id, { ...(isPassing(code) && state.followed.get(id)), problem, code });
  redraw();
}

/**
 * Makes a tournament, and gives its id.
 * @param {Request<"organise">} message
 */
export async function organise(message) {
  if (isOrganising) return notify("Your tournament is still on its way.");
  isOrganising = true;
  const isLinked = state.link === "online" || (await linkAwaited());
  const earlier = new Set(state.tournaments);
  const isMade = isLinked ? await request(message) : isCarriedOut(undefined);
  isOrganising = false;
  const made = () =>
    [...state.tournaments].find((id) => !earlier.has(id) && tournamentOf(id)?.organiser === state.me?.id);
  if (isMade) return whenSo(made).then(made);
}

// The wall, for a projector: a tournament or the server's public games, with no need of input.

import { apiAddress } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { awaited } from "../lib/widgets.js";
import { gameOf, state } from "../model/state.js";
import { tournamentOf } from "../model/tournaments.js";
import { podiumView } from "../tournament/podium.js";
import { linkOf } from "../tournament/share.js";
import { progressOf, tournamentTerms } from "../tournament/words.js";
import { RESULT_MS, createPlaces, isStillFor } from "./places.js";
import { entrantsView, rankingView, waitingView, wayInView } from "./side.js";
import { tileView } from "./tile.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Tournament } from "../protocol.js"
 * @typedef {ReturnType<typeof createPlaces>} Places
 */

/**
 * @param {string} id A tournament's, or empty for the public games.
 * @returns {Screen}
 */
export function wallScreen(id) {
  const wall = createPlaces();
  return {
    tournament: () => id,
    needsLobby: () => !id,
    wall: () => wall.places.filter(Boolean),
    title: () => "Wall",
    view() {
      if (!id) return publicWall(wall);
      const tournament = tournamentOf(id);
      return tournament
        ? tournamentWall(tournament, wall)
        : awaited(state.followed.get(id) ?? {}, "No such tournament");
    },
  };
}

/** @param {boolean} isSmall The boards have nine cells, and can be read at a smaller size. */
function mostBoards(isSmall) {
  const aspect = innerWidth / innerHeight;
  return aspect < 1 ? 4 : !isSmall ? 6 : aspect < 1.5 ? 9 : 12;
}

/** @param {Places} wall */
function publicWall(wall) {
  const { lobby } = state;
  const ids = (/** @type {boolean} */ stalled) =>
    lobby?.live.filter((game) => Boolean(game.stalled) === stalled).map(({ game }) => game) ?? [];
  if (lobby) wall.fill(ids(false), ids(true), mostBoards(false));
  const base = state.publicRoot;
  const qr = apiAddress(`qr.svg?base=${encodeURIComponent(base.href)}`);
  const wayIn = wayInView("Scan to play", { base, url: base.href, qr });
  const head = headView("", "Noughts", "Playing now", lobby ? `${lobby.online} online` : "");
  return wall.places.some(Boolean)
    ? frame(head, boardsView(wall), [waitingView(lobby), wayIn])
    : frame(head, wayIn, waitingView(lobby), "inviting");
}

/**
 * @param {Tournament} tournament
 * @param {Places} wall
 */
function tournamentWall(tournament, wall) {
  const { tournament: id, name, status, variant, format } = tournament;
  const head = headView(`tournament/${id}`, name, tournamentTerms(tournament), progressOf(tournament));
  if (status === "waiting")
    return frame(head, wayInView("Scan to enter", linkOf(tournament)), entrantsView(tournament), "inviting");

  if (state.link === "online")
    wall.fill(tournament.games, [], mostBoards(["classic", "misere"].includes(variant)));
  // The last game's result is seen before the podium.
  const isDone =
    status === "over" && wall.places.every((game) => !gameOf(game) || isStillFor(game, RESULT_MS));
  const call =
    status === "over" ? "Scan for the results" : format === "arena" ? "Scan to join in" : "Scan to follow";
  const centre = isDone
    ? podiumView(tournament)
    : wall.places.some(Boolean)
      ? boardsView(wall)
      : h("p.empty", {}, "The next games begin as soon as two players are free.");
  return frame(head, centre, [rankingView(tournament), wayInView(call, linkOf(tournament))]);
}

/**
 * @param {string} path Where the title leads.
 * @param {string} title
 * @param {string} detail
 * @param {string} progress
 */
function headView(path, title, detail, progress) {
  return h(
    "header",
    {},
    h("div", {}, h("h1", {}, link(path, {}, h("bdi", {}, title))), h("p.soft", {}, detail)),
    h("p.progress", { class: state.unsureSince && "down" }, state.unsureSince ? "Reconnecting…" : progress),
  );
}

/** @param {Places} wall */
function boardsView({ places, grid: [cols, rows] }) {
  return h("div.boards", { style: { "--cols": cols, "--rows": rows } }, places.map(tileView));
}

/**
 * @param {Child} head
 * @param {Child} centre
 * @param {Child} side
 * @param {string} [look]
 */
function frame(head, centre, side, look) {
  return h("div.wall", { class: look }, head, centre, h("div.side", {}, side));
}

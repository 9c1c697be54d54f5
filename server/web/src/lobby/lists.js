// The lobby's live lists: people who wait for an opponent, and games to watch.

import { variantPicture } from "../board/samples.js";
import { h } from "../lib/dom.js";
import { freeMark } from "../lib/game.js";
import { link } from "../lib/router.js";
import { badge, button, nameView, unreadView } from "../lib/widgets.js";
import { counted, nameOf, namesOf, seatTerms, terms } from "../lib/words.js";
import { myMark, state } from "../model/state.js";
import { latestTournaments, tournamentOf } from "../model/tournaments.js";
import { isSameSeek, seek, start } from "../model/wish.js";
import { progressOf, situationOf, tournamentTerms } from "../tournament/words.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { ListedGame, ListedSeek, ListedTournament } from "../protocol.js"
 */

export function listsView() {
  const { online, seeks = [], open = [], live = [], tournaments = [], unread } = state.lobby ?? {};
  const waiting = [...seeks.flatMap(seekRow), ...open.map(openRow)];
  const none = (/** @type {string} */ words) =>
    state.lobby
      ? !unread && words
      : state.link === "offline"
        ? "Not known while offline."
        : "Not heard from the server yet.";
  const own = [...state.tournaments].flatMap((id) => tournamentOf(id) ?? []);
  const others = tournaments.filter(({ tournament }) => !state.tournaments.has(tournament));
  const past = latestTournaments
    .get()
    .filter(
      ({ id }) => ![...own, ...others].some((it) => it.tournament === id) && !state.tournaments.has(id),
    );
  const tournamentList = list(
    "Tournaments",
    link("organise", {}, "Organise one"),
    [...[...own, ...others].map(tournamentRow), ...past.map(pastRow)],
    none("One link for a class, an office or a family."),
  );
  return [
    own.length > 0 && tournamentList,
    list(
      "Waiting to play",
      online !== undefined && h("span.online", {}, `${online} online`),
      waiting,
      none("Nobody is waiting. Start a game, and it shows here."),
    ),
    list(
      "Playing now",
      live.length > 0 &&
        link(
          `game/${live[0].game}?channel`,
          { title: "Moves on to the next game by itself" },
          "Watch them all",
        ),
      live.map(liveRow),
      none("No public game is being played."),
    ),
    own.length === 0 && tournamentList,
    unreadView(unread),
  ];
}

/**
 * @param {string} title
 * @param {Child} extra
 * @param {import("../lib/dom.js").View[]} rows
 * @param {string | false} empty
 */
function list(title, extra, rows, empty) {
  return h(
    "section.card",
    {},
    h("header", {}, h("h2", {}, title), extra),
    rows.length > 0 ? h("ul.rows", {}, rows) : h("p.empty", {}, empty),
  );
}

/**
 * @param {string} key
 * @param {ListedSeek | ListedGame} listed
 * @param {Child} who
 * @param {Child} action
 * @param {string} words The terms.
 */
function row(key, listed, who, action, words) {
  const watchers = "watchers" in listed && listed.watchers > 0 && ` · ${listed.watchers} watching`;
  return h(
    "li",
    { key },
    variantPicture(listed.variant),
    h("div.what", {}, h("strong", {}, who), h("span.soft", {}, words, watchers)),
    action,
  );
}

/** @param {ListedTournament} listed */
function tournamentRow(listed) {
  const own = tournamentOf(listed.tournament);
  const standing = own && (situationOf(own)?.[0] ?? "You organise it");
  const words = `${progressOf(listed)} · ${counted(listed.entrants, "player")}`;
  return h(
    "li",
    { key: listed.tournament, class: own && "due" },
    link(
      `tournament/${listed.tournament}`,
      {},
      variantPicture(listed.variant),
      h(
        "div.what",
        {},
        h("strong", {}, h("bdi", {}, listed.name)),
        standing && h("span.standing", {}, standing),
        h("span.soft", {}, words),
        h("span.soft", {}, tournamentTerms(listed)),
      ),
    ),
  );
}

/** @param {{ id: string, name: string }} past */
function pastRow({ id, name }) {
  const words = h("div.what", {}, h("strong", {}, h("bdi", {}, name)), h("span.soft", {}, "See the results"));
  return h("li", { key: id }, link(`tournament/${id}`, {}, words));
}

/** @param {ListedSeek} listed */
function seekRow(listed) {
  const others = listed.count - Number(Boolean(state.seek && isSameSeek(state.seek, listed)));
  const words = `${terms(listed)} · Rated · Marks by lot, X starts`;
  const play = button("Play", () => seek(listed), { "aria-label": `Play a quick match: ${words}` });
  return others > 0
    ? [row(words, listed, others > 1 ? `Quick match, ${others} people` : "Quick match", play, words)]
    : [];
}

/** @param {ListedGame} listed */
function openRow(listed) {
  const host = listed.x ?? listed.o;
  const words = seatTerms(listed, myMark(listed) ?? freeMark(listed));
  const action = myMark(listed)
    ? link(`game/${listed.game}`, { class: "button" }, "Yours")
    : button("Play", () => start({ type: "join", game: listed.game }), {
        "aria-label": `Play ${host && nameOf(host)}: ${words}`,
      });
  return row(
    listed.game,
    listed,
    [
      host && nameView(host),
      host?.rating && h("span.rating", {}, ` ${host.rating}${host.provisional ? "?" : ""}`),
      host?.program && badge("program"),
    ],
    action,
    words,
  );
}

/** @param {ListedGame} listed */
function liveRow(listed) {
  const { x, o } = namesOf(listed);
  const verb = myMark(listed) ? "Resume" : "Watch";
  const action = link(
    `game/${listed.game}`,
    { class: "button", "aria-label": `${verb} ${x} against ${o}` },
    verb,
  );
  const pair = h("span.pair", {}, h("bdi", {}, x), h("span.soft", {}, " v "), h("bdi", {}, o));
  return row(listed.game, listed, pair, action, terms(listed));
}

// Where a tournament's link leads: for its entrants, its organiser and onlookers, and afterwards its results.

import { rulesView } from "../board/rules.js";
import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { awaited } from "../lib/widgets.js";
import { variantName } from "../lib/words.js";
import { state } from "../model/state.js";
import { organises, tournamentOf } from "../model/tournaments.js";
import { createEntry } from "./entry.js";
import { podiumView } from "./podium.js";
import { runningView } from "./running.js";
import { shareView } from "./share.js";
import { createStandings } from "./standings.js";
import { FORMATS, progressOf, tournamentTerms } from "./words.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Tournament } from "../protocol.js"
 * @import { Confirming } from "./running.js"
 */

/**
 * @param {string} id
 * @returns {Screen}
 */
export function tournamentScreen(id) {
  /** @type {Confirming} */
  const confirming = {};
  const entryView = createEntry();
  const standingsView = createStandings(id, confirming);
  return {
    tournament: () => id,
    title: () => tournamentOf(id)?.name ?? "",
    view() {
      const tournament = tournamentOf(id);
      if (!tournament) return awaited(state.followed.get(id) ?? {}, "No such tournament");
      const isOver = tournament.status === "over";
      const isRunning = organises(tournament) && !isOver;
      const isGathering = isRunning && tournament.status === "waiting";
      const sharing = h(
        "section.card.stack",
        {},
        shareView(tournament),
        isRunning && runningView(tournament, confirming),
      );
      const { standings, cross } = standingsView(tournament);
      return h(
        "div.tournament",
        {},
        h(
          "section.card.stack",
          {},
          h(
            "div",
            {},
            h("p.progress", { role: "timer" }, progressOf(tournament)),
            h("h1", {}, h("bdi", {}, tournament.name)),
            h("p.soft.goal", {}, tournamentTerms(tournament)),
          ),
          isOver && podiumView(tournament),
          entryView(tournament),
          !isOver && howToPlay(tournament),
        ),
        isGathering && sharing,
        standings,
        !isGathering && sharing,
        cross,
      );
    },
  };
}

/** @param {Tournament} tournament */
function howToPlay(tournament) {
  const { variant, format, status } = tournament;
  return h(
    "details",
    { open: status === "waiting" && !organises(tournament) },
    h("summary", {}, `How to play ${variantName(variant)}`),
    rulesView(variant),
    h(
      "p.soft.goal",
      {},
      lookUp(FORMATS, format)?.how,
      " A win is 2 points and a draw 1. Make each game’s first move within 30 seconds, or you lose it.",
    ),
  );
}

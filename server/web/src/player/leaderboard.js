// The best players of one variant.

import { load } from "../lib/api.js";
import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { readLeaderboard, readProfile } from "../lib/lenient.js";
import { link } from "../lib/router.js";
import { badge, nameView, unreadView } from "../lib/widgets.js";
import { VARIANTS, variantName } from "../lib/words.js";
import { state } from "../model/state.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Profile, Rank } from "../protocol.js"
 */

const UNLISTED = {
  provisional: "You are not ranked yet, since your rating is provisional. More rated games settle it.",
  few_opponents: "You are not ranked yet, since that takes rated games against three different people.",
  inactive: "You are not listed, since you have had no rated game here for 90 days. One brings you back.",
};

/** @returns {Screen} */
export function leaderboardScreen() {
  const chosen = new URLSearchParams(location.search).get("variant") ?? "classic";
  const answer = load(`leaderboard?variant=${encodeURIComponent(chosen)}`, readLeaderboard);
  /** @type {Answer<Profile> | undefined} */
  let own;
  const tab = (/** @type {string} */ variant) =>
    link(
      `leaderboard?variant=${encodeURIComponent(variant)}`,
      { class: variant === chosen && "chosen", "aria-current": variant === chosen && "page" },
      variantName(variant),
    );

  return {
    title: () => "Leaderboard",
    view() {
      const { variant = "classic", players = [], provisional = [], unread } = answer.value ?? {};
      if (state.me) own ??= load(`players/${state.me.id}`, readProfile);
      const isRanked = players.some(({ id }) => id === state.me?.id);
      const nobody = answer.value ? "Nobody has a settled rating here yet." : "Loading…";
      return h(
        "section.card.stack.leaderboard",
        {},
        h("h1", {}, "Leaderboard"),
        h(
          "nav.chips",
          { "aria-label": "Variants" },
          [...new Set([...Object.keys(VARIANTS), variant])].map(tab),
        ),
        answer.value && own?.value && !isRanked && h("p.soft", {}, whyNotRanked(own.value, variant)),
        players.length > 0 ? ranksView(players, true) : !unread && h("p.empty", {}, answer.problem ?? nobody),
        provisional.length > 0 &&
          h(
            "div",
            {},
            h("h2", {}, "Provisional"),
            h(
              "p.soft",
              {},
              "Not ranked until their rating has settled and they have played three different people.",
            ),
            ranksView(provisional, false),
          ),
        unreadView(unread),
      );
    },
  };
}

/**
 * @param {Profile} profile
 * @param {string} variant
 */
function whyNotRanked({ ratings }, variant) {
  const own = ratings.find((rating) => rating.variant === variant);
  if (!own) return "You have no rating here yet. A quick match against a person is rated; the bot is not.";
  const reason = own.unlisted ?? (own.provisional ? "provisional" : "");
  return lookUp(UNLISTED, reason) ?? `Your rating of ${own.rating} is not among those listed.`;
}

/**
 * @param {(Rank & { place: number })[]} ranks
 * @param {boolean} isRanked
 */
function ranksView(ranks, isRanked) {
  const headings = ["Rank", "Player", "Games", "Rating"].map((heading) => h("th", { scope: "col" }, heading));
  const rows = ranks.map((rank) => rankView(rank, isRanked));
  return h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows));
}

/**
 * @param {Rank & { place: number }} rank
 * @param {boolean} isRanked
 */
function rankView({ id, name, tag, program, games, rating, place }, isRanked) {
  return h(
    "tr",
    {},
    h("td", {}, isRanked ? place : "–"),
    h(
      "td",
      {},
      link(`player/${id}`, { class: "name" }, nameView({ name, tag })),
      program && badge("program"),
      id === state.me?.id && badge("you"),
    ),
    h("td.soft", {}, games),
    h("td", {}, h("strong", {}, rating, !isRanked && "?")),
  );
}

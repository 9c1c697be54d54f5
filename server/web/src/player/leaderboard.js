// The best players of one variant.

import { load } from "../lib/api.js";
import { classNames, h } from "../lib/dom.js";
import { readLeaderboard } from "../lib/lenient.js";
import { link } from "../lib/router.js";
import { badge, unreadView } from "../lib/widgets.js";
import { VARIANTS, variantName } from "../lib/words.js";
import { state } from "../model/state.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Rank } from "../protocol.js"
 */

/** @returns {Screen} */
export function leaderboardScreen() {
  const chosen = new URLSearchParams(location.search).get("variant") ?? "classic";
  const answer = load(`leaderboard?variant=${encodeURIComponent(chosen)}`, readLeaderboard);
  const tab = (/** @type {string} */ variant) =>
    link(
      `leaderboard?variant=${encodeURIComponent(variant)}`,
      { class: classNames(variant === chosen && "chosen"), "aria-current": variant === chosen && "page" },
      variantName(variant),
    );
  const headings = ["Rank", "Player", "Games", "Rating"].map((heading) => h("th", { scope: "col" }, heading));

  return {
    title: () => "Leaderboard",
    view() {
      const { variant = "classic", players = [], unread } = answer.value ?? {};
      const nobody = answer.value
        ? "Nobody has a settled rating here yet. It takes a run of quick matches between two people."
        : "Loading…";
      return h(
        "section.card.stack.leaderboard",
        {},
        h("h1", {}, "Leaderboard"),
        h(
          "nav.chips",
          { "aria-label": "Variants" },
          [...new Set([...Object.keys(VARIANTS), variant])].map(tab),
        ),
        players.length > 0
          ? h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, players.map(rankView)))
          : !unread && h("p.empty", {}, answer.problem ?? nobody),
        unreadView(unread),
      );
    },
  };
}

/** @param {Rank & { place: number }} rank */
function rankView({ id, name, tag, program, games, rating, place }) {
  return h(
    "tr",
    {},
    h("td", {}, place),
    h(
      "td",
      {},
      link(`player/${id}`, { class: "name" }, h("bdi", {}, name), tag && h("span.rating", {}, ` #${tag}`)),
      program && badge("program"),
      id === state.me?.id && badge("you"),
    ),
    h("td.soft", {}, games),
    h("td", {}, h("strong", {}, rating)),
  );
}

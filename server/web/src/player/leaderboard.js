// The best players of one variant.

import { load } from "../lib/api.js";
import { classNames, h } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { badge } from "../lib/widgets.js";
import { VARIANTS, variantName } from "../lib/words.js";
import { state } from "../session/state.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Leaderboard, Rank } from "../protocol.js"
 */

/** @returns {Screen} */
export function leaderboardScreen() {
  const chosen = new URLSearchParams(location.search).get("variant") ?? "classic";
  /** @type {Answer<Leaderboard>} */
  const answer = load(`leaderboard?variant=${encodeURIComponent(chosen)}`);
  const tab = (/** @type {string} */ variant) =>
    link(
      `leaderboard?variant=${variant}`,
      { class: classNames(variant === chosen && "chosen"), "aria-current": variant === chosen && "page" },
      variantName(variant),
    );
  const headings = ["Rank", "Player", "Games", "Rating"].map((heading) => h("th", { scope: "col" }, heading));

  return {
    title: () => "Leaderboard",
    view() {
      const { variant = "classic", players = [] } = answer.value ?? {};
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
          : h("p.empty", {}, answer.problem ?? nobody),
      );
    },
  };
}

/**
 * @param {Rank} rank
 * @param {number} index
 */
function rankView({ id, name, tag, program, games, rating }, index) {
  return h(
    "tr",
    {},
    h("td", {}, index + 1),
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

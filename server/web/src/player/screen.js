// A player's profile: ratings, and finished games a page at a time.

import { thumbnail } from "../board/samples.js";
import { api, load } from "../lib/api.js";
import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { other } from "../lib/game.js";
import { readHistory, readProfile } from "../lib/lenient.js";
import { change } from "../lib/redraw.js";
import { link, recall } from "../lib/router.js";
import { awaited, badge, button, nameView, unreadView } from "../lib/widgets.js";
import { counted, namesOf, signed, tallyText, terms, variantName } from "../lib/words.js";
import { asPlayer, identity, playerOf } from "../model/identity.js";
import { toldApart } from "../model/namesakes.js";
import { recordAgainst } from "../model/people.js";
import { state } from "../model/state.js";
import { blockButton, challengeLink } from "../people/record.js";
import { accountView, movedView } from "./account.js";
import { nameForm } from "./name.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Game, History, Player, Rating } from "../protocol.js"
 * @import { Account } from "./account.js"
 */

const PAGE_SIZE = 10;

/**
 * @param {string} id
 * @returns {Screen}
 */
export function playerScreen(id) {
  const profile = load(`players/${id}`, readProfile);
  /** @type {History & { unread: number, loading?: boolean, problem?: string }} */
  const past = recall({ games: [], unread: 0 });
  /** @type {Account} */
  const account = {};

  async function loadPage() {
    if (past.loading) return;
    change(past, { loading: true });
    const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(past.next && { before: past.next }) });
    // Only one's own history has more to show for a key.
    const headers = playerOf(identity().token ?? "") === id ? asPlayer() : undefined;
    const { value, problem } = await api(`players/${id}/games?${query}`, { headers, read: readHistory });
    change(past, {
      loading: false,
      problem,
      ...(value && {
        games: [...past.games, ...value.games],
        next: value.next,
        unread: past.unread + (value.unread ?? 0),
      }),
    });
  }
  if (past.games.length === 0) loadPage();

  return {
    title: () => profile.value?.name ?? "",
    close: () => (state.handover = undefined),
    view() {
      const isMe = state.me?.id === id;
      if (!profile.value) {
        const isCutOff = isMe && state.link === "offline";
        return h("div", { key: "awaited" }, awaited(profile, "No such player"), isCutOff && movedView());
      }
      const { program, ratings, unread } = profile.value;
      const player = isMe && state.me ? state.me : toldApart(profile.value);
      const none = isMe ? "No finished games yet." : "None has finished. Private games are not listed.";
      return h(
        "div.profile",
        { class: isMe && "own" },
        h(
          "div.stack",
          {},
          h(
            "section.card.stack",
            {},
            h("h1", {}, nameView(player), program && badge("program")),
            isMe ? nameForm() : state.several && betweenView(player),
            ratings.length > 0
              ? h("ul.ratings", {}, ratings.map(ratingView))
              : !unread &&
                  h(
                    "p.soft",
                    {},
                    "No rating yet. Quick matches between two people are rated, and friends may choose to be.",
                  ),
            unreadView(unread),
          ),
          h(
            "section.card",
            {},
            h("header", {}, h("h2", {}, isMe ? "Games" : "Public games")),
            past.games.length > 0
              ? h(
                  "ul.rows",
                  {},
                  past.games.map((game) => gameRow(game, id)),
                )
              : !past.problem && !past.unread && h("p.empty", {}, past.loading ? "Loading…" : none),
            unreadView(past.unread),
            past.problem && h("p.empty", { role: "alert" }, past.problem),
            (past.next || past.problem) &&
              h("div.buttons", {}, button(past.problem ? "Try again" : "Older games", loadPage)),
          ),
        ),
        isMe && accountView(account),
      );
    },
  };
}

/**
 * The visitor's record against this player, and the ways to add to it or to end it.
 * @param {Player} player
 */
function betweenView(player) {
  const record = recordAgainst(player.id);
  const { variants = [] } = record ?? {};
  const isBlocked = state.blocked.has(player.id);
  return [
    record &&
      h(
        "div.versus",
        {},
        h("h2", {}, "You against ", nameView(player)),
        h(
          "p",
          {},
          record.wins + record.draws + record.losses > 0 ? tallyText(record) : "No game has finished yet.",
        ),
        variants.length > 1 &&
          h(
            "ul.soft",
            {},
            variants.map((tally) => h("li", {}, `${variantName(tally.variant)}: ${tallyText(tally)}`)),
          ),
      ),
    h("div.buttons", {}, !isBlocked && challengeLink(player, "primary"), blockButton(player)),
  ];
}

/** @param {Rating} rating */
function ratingView({ variant, rating, provisional, games }) {
  return h(
    "li",
    {},
    link(`leaderboard?variant=${encodeURIComponent(variant)}`, {}, variantName(variant)),
    h("strong", {}, rating, provisional && "?"),
    h("small.soft", {}, counted(games, "game"), provisional && ", provisional"),
  );
}

/**
 * @param {Game} game
 * @param {string} player
 */
function gameRow(game, player) {
  const mark = game.x?.id === player ? "x" : "o";
  const winner = game.result?.winner;
  const undecided =
    lookUp({ aborted: "Aborted", agreed: "Draw", full: "Draw" }, game.result?.reason ?? "") ?? "Over";
  const [outcome, look] = winner ? (winner === mark ? ["Won", "up"] : ["Lost", "down"]) : [undecided, "soft"];
  const moved = game[mark]?.rating_change;
  const when =
    game.ended_at_ms && new Date(game.ended_at_ms).toLocaleDateString(undefined, { dateStyle: "short" });
  return h(
    "li",
    { key: game.game },
    link(
      `replay/${game.game}`,
      {},
      thumbnail(game),
      h(
        "div.what",
        {},
        h("strong", {}, h("span.soft", {}, "v "), h("bdi", {}, namesOf(game)[other(mark)])),
        h("span.soft", {}, terms(game)),
      ),
      h(
        "div.outcome",
        {},
        h("span.change", { class: look }, outcome, typeof moved === "number" && ` ${signed(moved)}`),
        when && h("small.soft", {}, when),
      ),
    ),
  );
}

// Playing on after a game: a rematch, one on other terms, or a challenge where the table is gone.

import { DAY_MS } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { isDeleted, other } from "../lib/game.js";
import { change, redrawIn } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { button, nameView, prompt } from "../lib/widgets.js";
import { briefNames, nameOf, terms } from "../lib/words.js";
import { draftOf, friendsTerms } from "../lobby/draft.js";
import { termsForm } from "../lobby/setup.js";
import { hasBot, opponentOf, proposalOf, rematchAsker } from "../model/agenda.js";
import { askRematch, request } from "../model/request.js";
import { goToLatest } from "../model/series.js";
import { state, tableOf } from "../model/state.js";
import { start } from "../model/wish.js";

/**
 * @import { Draft } from "../lobby/draft.js"
 * @import { Game, Mark } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 * @typedef {{ isChoosing?: boolean }} Choosing Says that other terms are being chosen.
 */

/** How long the server takes a rematch after a game, and after a slow one. */
const OPEN_MS = 5 * 60_000;
const SLOW_OPEN_MS = 7 * DAY_MS;
/** Marks the form's own entry in the browser's history, so that going back leads to the game. */
const CHOOSING = "other terms";

/** The chosen terms are kept, so that a declined proposal can be changed. */
const drafts = /** @type {WeakMap<Table, Draft>} */ (new WeakMap());

export function wasChoosing() {
  return history.state === CHOOSING;
}

/** @param {Choosing} choosing */
export function openForm(choosing) {
  if (!wasChoosing()) history.pushState(CHOOSING, "", location.href);
  scrollTo(0, 0);
  change(choosing, { isChoosing: true });
}

/** @param {Choosing} choosing */
function closeForm(choosing) {
  if (choosing.isChoosing && wasChoosing()) history.back();
  change(choosing, { isChoosing: false });
}

/**
 * Whether these two can have another game, and none is due already.
 * @param {Game} game
 * @param {Mark} mine
 */
export function mayAskAgain(game, mine) {
  const opponent = game[other(mine)];
  const goesOn = game.next || game.tournament || (game.series && !game.series.over);
  return Boolean(opponent && !isDeleted(opponent) && !state.blocked.has(opponent.id) && !goesOn);
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mine
 */
function isOpen(game, table, mine) {
  const hasLeft = (/** @type {Mark} */ mark) => table.presence?.[mark] === "gone";
  if (table.closed || (!game.days && (hasLeft(other(mine)) || (hasLeft(mine) && !hasBot(game)))))
    return false;
  const age = table.endedAt
    ? performance.now() - table.endedAt
    : Date.now() - (game.ended_at_ms ?? Date.now());
  const left = (game.days ? SLOW_OPEN_MS : OPEN_MS) - age;
  if (left > 0) redrawIn(Math.min(left, DAY_MS));
  return left > 0;
}

/**
 * Makes a new game against the same opponent, for when this table takes no rematch.
 * @param {Game} game
 * @param {Draft} draft
 */
function startAfresh(game, draft) {
  const bot = game.x?.bot ?? game.o?.bot;
  const against = bot ? { bot } : { opponent: opponentOf(game)?.id };
  return start({
    type: "create",
    ...friendsTerms(draft, bot),
    mark: "random",
    starter: game.starter,
    ...against,
  });
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mine
 */
export function againButtons(game, table, mine) {
  if (game.next) {
    const latest = button("Latest game", () => goToLatest(game), { class: "primary" });
    return table.isHeld ? [] : [latest, link(`game/${game.next}`, { class: "button" }, "The game after")];
  }
  if (!mayAskAgain(game, mine) || rematchAsker(game)) return [];
  const look = { class: "primary", icon: /** @type {const} */ ("again") };
  if (isOpen(game, table, mine))
    return [button("Rematch", () => askRematch({ type: "offer", game: game.game, what: "rematch" }), look)];
  const label = hasBot(game) ? "Play again" : "Challenge again";
  return state.several ? [button(label, () => startAfresh(game, draftOf(game)), look)] : [];
}

/**
 * @param {Game} game
 * @param {Mark} mine
 */
export function proposalView(game, mine) {
  const proposal = proposalOf(game);
  if (!proposal) return undefined;
  const turnDown = () => request({ type: "turn_down", game: game.game });
  const withdraw = async () => {
    const table = tableOf(game.game);
    table.isWithdrawing = true;
    await turnDown();
    table.isWithdrawing = false;
  };
  if (proposal.by === mine)
    return prompt(`You have proposed ${terms(proposal)}.`, button("Withdraw", withdraw));
  const { variant, clock, days, rated, best_of, private: hidden, starter, opening } = proposal;
  const agree = () =>
    askRematch({
      type: "propose",
      game: game.game,
      variant,
      clock,
      days,
      rated,
      best_of,
      private: hidden,
      starter,
      opening,
    });
  return prompt(
    `${briefNames(game)[proposal.by]} proposes ${terms(proposal)}.`,
    button("Accept", agree, { class: "primary" }),
    button("Decline", turnDown),
  );
}

/**
 * Takes the table's place while other terms are chosen.
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mine
 * @param {Choosing} choosing
 */
export function otherTermsView(game, table, mine, choosing) {
  const draft = drafts.get(table) ?? draftOf(game);
  drafts.set(table, draft);
  const opponent = game[other(mine)] ?? { name: "" };
  const close = () => closeForm(choosing);
  const propose = async () =>
    (await askRematch({ type: "propose", game: game.game, ...friendsTerms(draft, hasBot(game)) })) && close();
  const open = isOpen(game, table, mine);
  const [label, send] = open ? ["Propose", propose] : ["Send the challenge", () => startAfresh(game, draft)];
  return h(
    "section.card.stack.terms",
    { key: "terms" },
    h("h1", { tabindex: -1, "data-focus": true }, "Play ", nameView(opponent), " again"),
    proposalView(game, mine),
    termsForm(draft, (fields) => change(draft, fields), hasBot(game)),
    !open &&
      !hasBot(game) &&
      h("p.soft", {}, `${nameOf(opponent)} is not at this table, and gets a challenge.`),
    h(
      "div.buttons",
      {},
      button(hasBot(game) ? "Play" : label, send, { class: "primary" }),
      button("Back", close),
    ),
  );
}

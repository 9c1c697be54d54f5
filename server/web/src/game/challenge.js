// A challenge that waits for its answer, as each of the two sees it.

import { rulesView } from "../board/rules.js";
import { h } from "../lib/dom.js";
import { freeMark, other } from "../lib/game.js";
import { link } from "../lib/router.js";
import { button, nameView } from "../lib/widgets.js";
import { nameOf, seatTerms } from "../lib/words.js";
import { block } from "../model/people.js";
import { request } from "../model/request.js";
import { start } from "../model/wish.js";
import { recordView } from "../people/record.js";
import { howYouHear, pushOffer } from "../player/push.js";

/** @import { Game, Player } from "../protocol.js" */

/**
 * @param {Game} game
 * @param {Player} opponent
 */
export function sentChallengeView(game, opponent) {
  return h(
    "section.card.narrow",
    { key: "sent" },
    h("h1", {}, "Waiting for ", nameView(opponent)),
    h("p.soft", {}, seatTerms(game, other(freeMark(game)))),
    h("p", {}, `Your challenge stands while you do something else. ${howYouHear("it is accepted")}`),
    pushOffer(`Be told when ${nameOf(opponent)} answers?`),
    h(
      "div.buttons",
      {},
      link("", { class: "button" }, "Go to the lobby"),
      button("Withdraw", () => request({ type: "resign", game: game.game })),
    ),
  );
}

/**
 * @param {Game} game
 * @param {Player} challenger
 */
export function receivedChallengeView(game, challenger) {
  return h(
    "section.card.narrow",
    { key: "received" },
    h("h1", {}, link(`player/${challenger.id}`, { class: "name" }, nameView(challenger)), " challenges you"),
    h("p.soft", {}, seatTerms(game, freeMark(game))),
    recordView(challenger, true),
    answersView(game, challenger),
    rulesView(game.variant),
    button(`Block ${nameOf(challenger)}`, () => block(challenger, true), { class: "plain" }),
  );
}

/**
 * @param {Game} game
 * @param {Player} challenger
 */
export function answersView({ game }, challenger) {
  return h(
    "div.buttons",
    { role: "group", "aria-label": `Challenge from ${nameOf(challenger)}` },
    button("Accept", () => start({ type: "join", game }), { class: "primary" }),
    button("Decline", () => request({ type: "turn_down", game })),
  );
}

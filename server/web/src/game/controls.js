// What a player or a spectator can do at a game, besides moving.

import { h } from "../lib/dom.js";
import { change } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { bringIntoView, button, prompt, question, spoken } from "../lib/widgets.js";
import { MARKS, isDeleted, namesOf, other, timeControlName } from "../lib/words.js";
import { request, seek, start } from "../model/actions.js";
import { hasBot } from "../model/agenda.js";
import { offering } from "../model/commentary.js";
import { isMyTurn, myMark, state } from "../model/state.js";
import { pushOffer } from "../player/push.js";
import { absenceView } from "./absence.js";
import { againButtons, proposalView } from "./rematch.js";

/**
 * @import { Game, Mark, Offer } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 * @import { Choosing } from "./rematch.js"
 */

/** The game whose resignation awaits a second thought. */
const resigning = { game: "" };

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Choosing} choosing
 */
export function controlsView(game, table, choosing) {
  const mine = myMark(game);
  const review =
    game.status === "over" &&
    game.moves.length > 0 &&
    link(`replay/${game.game}?review`, { class: "button" }, "Review");
  if (!mine) {
    const free = game.status === "waiting" && !game.private;
    return [
      h(
        "div.buttons",
        {},
        free && button("Take the seat", () => start({ type: "join", game: game.game }), { class: "primary" }),
        review,
      ),
    ];
  }
  return [
    ...offersView(game, mine),
    proposalView(game, mine),
    absenceView(game, table, mine),
    personSeeksView(game),
    game.days && game.status === "playing" && pushOffer("Be told when it is your turn?"),
    game.status === "playing"
      ? playingView(game, mine)
      : h(
          "div.buttons",
          {},
          againButtons(game, table, mine, choosing),
          game.quick && button("New opponent", () => seek(game)),
          review,
          !game.quick && link("", { class: "button" }, "Lobby"),
        ),
  ];
}

/** @param {Game} game */
export function botFilledMySeek(game) {
  return Boolean(game.quick && hasBot(game) && myMark(game));
}

/**
 * Asks for a hint if one can be had, and says so.
 * @param {Game} game
 */
export function askHint(game) {
  const allowed = hasBot(game) && isMyTurn(game);
  if (allowed) request({ type: "hint", game: game.game });
  return allowed;
}

/**
 * @param {Game} game
 * @param {Mark} mine
 */
function playingView(game, mine) {
  const offer = (/** @type {Offer} */ what) => () => request({ type: "offer", game: game.game, what });
  const keepPlaying = () => change(resigning, { game: "" });
  const resign = () => request({ type: "resign", game: game.game }).then(keepPlaying);
  const ask = () => change(resigning, { game: game.game });
  const aborts = game.moves.length < 2;
  const losesMatch = aborts && (game.series?.number ?? 1) > 1;
  if (resigning.game === game.game) {
    return question(
      losesMatch ? "Abort this game? You lose the whole match, whatever the score." : "Resign this game?",
      button(losesMatch ? "Yes, lose the match" : "Yes, resign", resign, { class: "danger" }),
      button("Keep playing", keepPlaying, { "data-focus": true }),
    );
  }
  const hasMoved = game.moves.length > (mine === "x" ? 0 : 1);
  return h(
    "div.buttons.tools",
    {},
    !game.rated &&
      button("Take back", offer("takeback"), {
        icon: "undo",
        disabled: !hasMoved || Boolean(game.offers?.takeback),
      }),
    hasBot(game)
      ? button("Hint", () => askHint(game), {
          icon: "bulb",
          "aria-disabled": !isMyTurn(game),
          "aria-keyshortcuts": "H",
        })
      : button("Offer draw", offer("draw"), { icon: "equal", disabled: Boolean(game.offers?.draw) }),
    aborts
      ? button("Abort", losesMatch ? ask : resign, { icon: "close" })
      : button("Resign", ask, { icon: "flag" }),
  );
}

/**
 * @param {Game} game
 * @param {Mark} mine
 */
function offersView(game, mine) {
  return /** @type {Offer[]} */ (Object.keys(game.offers ?? {})).map((what) => {
    const maker = game.offers?.[what];
    const answer = (/** @type {"accept" | "decline"} */ type) => () =>
      request({ type, game: game.game, what });
    // A slow game's rematch offer is a proposal too, and is shown as that.
    if (!maker || !MARKS.includes(maker) || (what === "rematch" && game.proposal)) return undefined;
    if (isDeleted(game[other(mine)])) return undefined;
    return maker === mine
      ? h(
          "div",
          { key: what, mounted: bringIntoView },
          prompt(`You have offered a ${what}.`, button("Withdraw", answer("decline"))),
        )
      : question(
          `${namesOf(game)[maker]} ${offering(what)}.`,
          button("Accept", answer("accept"), { class: "primary" }),
          button("Decline", answer("decline")),
        );
  });
}

/** @param {Game} game */
function personSeeksView(game) {
  const same = state.lobby?.seeks.some(
    ({ variant, clock }) =>
      variant === game.variant && timeControlName(clock) === timeControlName(game.clock),
  );
  // If that person is gone by now, a bot that filled this seek would end the game in play.
  const switchOver = () => seek(game, state.several ? { bot: "none" } : {});
  return (
    same &&
    !state.seek &&
    botFilledMySeek(game) &&
    spoken(
      "A person is now looking for this game.",
      button("Play them instead", switchOver, { class: "primary" }),
    )
  );
}

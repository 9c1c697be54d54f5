// What a player or a spectator can do at a game, besides moving.

import { h } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { change, redrawIn } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { button } from "../lib/widgets.js";
import { MARKS, namesOf, other, timeControlName } from "../lib/words.js";
import { request, seek, start } from "../model/actions.js";
import { offering } from "../model/commentary.js";
import { isMyTurn, myMark, state } from "../model/state.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { Game, Mark, Offer } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 */

/** The game whose resignation awaits a second thought. */
const resigning = { game: "" };

/**
 * @param {Game} game
 * @param {Table} table
 */
export function controlsView(game, table) {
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
  const left = table.presence?.[other(mine)] === "gone";
  const rematch = () => request({ type: "offer", game: game.game, what: "rematch" });
  return [
    ...offersView(game, mine),
    claimView(game, table, mine),
    personSeeksView(game),
    game.status === "playing"
      ? playingView(game, mine)
      : h(
          "div.buttons",
          {},
          game.x &&
            game.o &&
            !game.offers?.rematch &&
            !left &&
            button("Rematch", rematch, { class: "primary", icon: "again", "data-focus": true }),
          game.quick && button("New opponent", () => seek(game)),
          review,
          !game.quick && link("", { class: "button" }, "Lobby"),
        ),
  ];
}

/** @param {Game} game */
export function hasBot(game) {
  return Boolean(game.x?.bot ?? game.o?.bot);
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
  if (resigning.game === game.game) {
    return prompt(
      "Resign this game?",
      button("Yes, resign", resign, { class: "danger" }),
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
    game.moves.length < 2
      ? button("Abort", resign, { icon: "close" })
      : button("Resign", () => change(resigning, { game: game.game }), { icon: "flag" }),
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
    if (!maker || !MARKS.includes(maker)) return undefined;
    return maker === mine
      ? prompt(`You have offered a ${what}.`, button("Withdraw", answer("decline")))
      : prompt(
          `${namesOf(game)[maker]} ${offering(what)}.`,
          button("Accept", answer("accept"), { class: "primary" }),
          button("Decline", answer("decline")),
        );
  });
}

/**
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mine
 */
function claimView(game, table, mine) {
  if (game.status !== "playing") return undefined;
  const name = namesOf(game)[other(mine)];
  const claim = button("Claim the win", () => request({ type: "claim", game: game.game }), {
    class: "primary",
  });
  if (table.presence?.[other(mine)] === "gone") {
    const addBot = () => request({ type: "add_bot", game: game.game, level: settings.level });
    return spoken(`${name} has left the game.`, claim, button("Play the bot", addBot));
  }
  const wait = game.claimable_in_ms?.[mine];
  if (typeof wait !== "number") return undefined;
  const left = table.readAt + wait - performance.now();
  if (left <= 0) return spoken(`${name} has kept you waiting too long.`, claim);
  redrawIn(left % 1000 || 1000);
  const seconds = Math.ceil(left / 1000);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return h("p.soft", { key: "countdown" }, `You can claim the win in ${time} if nothing comes from ${name}.`);
}

/** @param {Game} game */
function personSeeksView(game) {
  const same = state.lobby?.seeks.some(
    ({ variant, clock }) =>
      variant === game.variant && timeControlName(clock) === timeControlName(game.clock),
  );
  return (
    same &&
    !state.seek &&
    botFilledMySeek(game) &&
    spoken(
      "A person is now looking for this game.",
      button("Play them instead", () => seek(game), { class: "primary" }),
    )
  );
}

/**
 * @param {string} text
 * @param {Child[]} answers
 */
function prompt(text, ...answers) {
  return h(
    "div.prompt",
    { key: text, role: "group", "aria-label": text },
    h("p", {}, text),
    h("div.buttons", {}, ...answers),
  );
}

/**
 * A prompt that a screen reader says as it appears.
 * @type {typeof prompt}
 */
function spoken(text, ...answers) {
  return h("div", { key: text, mounted: () => announce(text) }, prompt(text, ...answers));
}

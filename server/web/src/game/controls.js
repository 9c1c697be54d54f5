// What a player or a spectator can do at a game besides moving: the tools, and what waits for an answer.

import { h } from "../lib/dom.js";
import { MARKS, bothHaveMoved, isDeleted, mover, other } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { change } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { button, prompt, question, spoken } from "../lib/widgets.js";
import { briefNames } from "../lib/words.js";
import { hasBot, isPractice } from "../model/agenda.js";
import { offering } from "../model/commentary.js";
import { request } from "../model/request.js";
import { isMyTurn, myMark, state } from "../model/state.js";
import { isSameSeek, seek, start } from "../model/wish.js";
import { pushOffer } from "../player/push.js";
import { absenceOf } from "./absence.js";
import { rulesOffer, tool } from "./layout.js";
import { choiceView } from "./opening.js";
import { againButtons, mayAskAgain, openForm, proposalView } from "./rematch.js";
import { mayRewind, rewindButtons, rewoundView } from "./rewind.js";

/**
 * @import { Game, Mark, Offer } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 * @import { Choosing } from "./rematch.js"
 * @import { Rewind } from "./rewind.js"
 * @typedef {Choosing & Rewind & { isResigning?: boolean }} Forms What the visitor has opened at this game.
 */

/**
 * What is put to the visitor, in order. What they began comes first, and what can wait comes last.
 * @param {Game} game
 * @param {Table} table
 * @param {Forms} forms
 */
export function asksView(game, table, forms) {
  const mine = myMark(game);
  if (!mine) {
    const sit = () => start({ type: "join", game: game.game });
    const isFree = game.status === "waiting" && !game.private;
    const seat = isFree && h("div.buttons", {}, button("Take the seat", sit, { class: "primary" }));
    return [seat, rewoundView(game, forms), rulesOffer(game)];
  }
  const isPlaying = game.status === "playing";
  const again = game.status === "over" ? againButtons(game, table, mine) : [];
  if (game.status === "over" && game.quick) again.push(button("New opponent", () => seek(game)));
  return [
    isPlaying && forms.isResigning && resignQuestion(game, mine, forms),
    choiceView(game),
    offerView(game, mine, other(mine)),
    proposalView(game, mine),
    absenceOf(game, table, mine).ask,
    offerView(game, mine, mine),
    personSeeksView(game),
    again.length > 0 && h("div.buttons.again", {}, again),
    rulesOffer(game),
    game.days && isPlaying && pushOffer("Be told when it is your turn?"),
  ];
}

/**
 * @param {Game} game
 * @param {Forms} forms
 */
export function toolsView(game, forms) {
  const mine = myMark(game);
  const toolLink = (
    /** @type {string} */ path,
    /** @type {"search" | "home" | "cup"} */ iconName,
    /** @type {string} */ label,
  ) => link(path, { key: label, class: "button tool" }, icon(iconName), label);
  if (!mine || game.status !== "playing") {
    const mayChoose = mine && state.several && game.status === "over" && mayAskAgain(game, mine);
    return [
      ...(mayRewind(game) ? rewindButtons(game, forms) : []),
      mayChoose && tool("plus", "Other terms", () => openForm(forms)),
      game.status === "over" &&
        game.moves.length > 0 &&
        toolLink(`replay/${game.game}?review`, "search", "Review"),
      game.tournament
        ? toolLink(`tournament/${game.tournament}`, "cup", mine ? "Standings" : "Table")
        : toolLink("", "home", "Lobby"),
    ];
  }
  const offer = (/** @type {Offer} */ what) => () => request({ type: "offer", game: game.game, what });
  const hasMoved = game.moves.some((_, ply) => ply >= (game.opened?.stones ?? 0) && mover(ply) === mine);
  const aborts = !bothHaveMoved(game) && !game.tournament;
  return [
    !game.rated &&
      !game.tournament &&
      tool("undo", "Take back", offer("takeback"), !hasMoved || Boolean(game.offers?.takeback)),
    isPractice(game)
      ? button("Hint", () => askHint(game), {
          class: "tool",
          icon: "bulb",
          off: !isMyTurn(game) || Boolean(game.opening),
          "aria-keyshortcuts": "H",
        })
      : !hasBot(game) && tool("equal", "Offer draw", offer("draw"), Boolean(game.offers?.draw)),
    button(aborts ? "Abort" : "Resign", () => change(forms, { isResigning: true }), {
      class: "tool",
      icon: "flag",
      key: "resign",
    }),
  ];
}

/** @param {Game} game */
export function botFilledMySeek(game) {
  return Boolean(game.quick && hasBot(game) && myMark(game));
}

/**
 * Asks for a hint if one can be had.
 * @param {Game} game
 */
export function askHint(game) {
  return isPractice(game) && isMyTurn(game) && !game.opening && request({ type: "hint", game: game.game });
}

/**
 * @param {Game} game
 * @param {Mark} mine
 * @param {Forms} forms
 */
function resignQuestion(game, mine, forms) {
  const { best_of = 0, number = 0, score } = game.series ?? {};
  const decidesMatch = score && score[other(mine)] + 1 - score[mine] > best_of - number;
  const keepPlaying = () => change(forms, { isResigning: false });
  const resign = () => request({ type: "resign", game: game.game }).then(keepPlaying);
  const [text, yes] = game.tournament
    ? ["Resign this game? It counts as a loss.", "Yes, resign"]
    : bothHaveMoved(game)
      ? [`Resign this game?${decidesMatch ? " You lose the match." : ""}`, "Yes, resign"]
      : number > 1
        ? ["Abort this game? You lose the whole match.", "Yes, lose the match"]
        : ["Abort this game?", "Yes, abort"];
  return question(
    text,
    button(yes, resign, { class: "danger" }),
    button("Keep playing", keepPlaying, { "data-focus": true }),
  );
}

/**
 * @param {Game} game
 * @param {Mark} mine
 * @param {Mark} maker
 */
function offerView(game, mine, maker) {
  // A slow game's rematch offer is a proposal too, and is shown as that.
  const what = /** @type {Offer[]} */ (Object.keys(game.offers ?? {})).find(
    (what) => game.offers?.[what] === maker && !(what === "rematch" && game.proposal),
  );
  if (!what || MARKS.some((mark) => isDeleted(game[mark]))) return undefined;
  const answer = (/** @type {"accept" | "decline"} */ type) => () => request({ type, game: game.game, what });
  return maker === mine
    ? prompt(`You have offered a ${what}.`, button("Withdraw", answer("decline")))
    : prompt(
        `${briefNames(game)[maker]} ${offering(what)}.`,
        button("Accept", answer("accept"), { class: "primary" }),
        button("Decline", answer("decline")),
      );
}

/** @param {Game} game */
function personSeeksView(game) {
  // If that person is gone by now, a bot that filled this seek would end the game in play.
  const switchOver = () => seek(game, state.several ? { bot: "none" } : {});
  return (
    state.lobby?.seeks.some((sought) => isSameSeek(sought, game)) &&
    !state.seek &&
    botFilledMySeek(game) &&
    spoken(
      "A person is now looking for this game.",
      button("Play them instead", switchOver, { class: "primary" }),
    )
  );
}

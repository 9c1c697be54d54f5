// Where an invite link leads. Only the visitor's own tap takes the seat.

import { variantPicture } from "../board/samples.js";
import { load } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { readGame } from "../lib/lenient.js";
import { go, link } from "../lib/router.js";
import { awaited, button, message, nameView, textField, textForm } from "../lib/widgets.js";
import { namesOf, terms, variantGoal } from "../lib/words.js";
import { rename, start } from "../model/actions.js";
import { changePlayer } from "../model/hello.js";
import { setSecondPlayer } from "../model/identity.js";
import { myMark, state } from "../model/state.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Game } from "../protocol.js"
 */

/**
 * @param {string} invite
 * @returns {Screen}
 */
export function joinScreen(invite) {
  /** @type {() => Answer<Game>} */
  const look = () => load(`invites/${invite}`, readGame);
  let answer = look();

  const sit = async (/** @type {string} */ name) => {
    if (!(await rename(name))) return;
    // Someone else may have been quicker, and then there is a game to watch.
    if (!(await start({ type: "join", invite }, answer.value?.game))) answer = look();
  };
  const sitAsSecondPlayer = () => {
    setSecondPlayer({});
    changePlayer();
    sit("");
  };

  return {
    title: () => "Invitation",
    view() {
      const game = answer.value;
      if (!game || state.link === "connecting") return awaited(answer, "No such invite");
      const path = `game/${game.game}`;
      if (!myMark(game)) return game.status === "waiting" ? invitation(game, sit) : used(game);
      if (game.status !== "waiting") return void go(path, { replace: true });
      return message(
        "This is your own invite",
        "Send the link to a friend. Or take the other seat in this tab, to try both sides.",
        button("Sit down as a second player", sitAsSecondPlayer, { class: "primary" }),
        link(path, { class: "button" }, "Back to my game"),
      );
    },
  };
}

/**
 * @param {Game} game
 * @param {(name: string) => unknown} sit
 */
function invitation(game, sit) {
  return h(
    "section.card.narrow",
    { key: "invitation" },
    variantPicture(game.variant),
    h("h1", {}, nameView(game.x ?? game.o ?? { name: "Someone" }), " invites you to play"),
    h("p.soft", {}, `${terms(game)} · You play ${game.x ? "O" : "X"}`, h("br"), variantGoal(game.variant)),
    textForm(
      sit,
      { class: "stack" },
      h(
        "label.labelled",
        {},
        "Your name",
        textField("Your name", { placeholder: state.me?.name, autocomplete: "nickname", enterkeyhint: "go" }),
      ),
      h("button.primary.large", {}, "Play"),
    ),
  );
}

/** @param {Game} game */
function used(game) {
  const { x, o } = namesOf(game);
  if (!game.x || !game.o) return message("This invite was withdrawn", "Ask your friend for a new link.");
  const [text, action] =
    game.status === "over" ? ["have played", "See the game"] : ["are playing", "Watch the game"];
  return message(
    "This invite has been used",
    `${x} and ${o} ${text}.`,
    link(`game/${game.game}`, { class: "button primary" }, action),
    game.status === "playing" &&
      state.me &&
      link(`player/${state.me.id}`, { class: "button" }, "It is my game: use my key"),
  );
}

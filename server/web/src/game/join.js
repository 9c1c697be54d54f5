// Where an invite link leads. Only the visitor's own tap takes the seat.

import { rulesView } from "../board/rules.js";
import { api, isPassing } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { freeMark } from "../lib/game.js";
import { readGame } from "../lib/lenient.js";
import { change } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { awaited, button, message, nameView, textForm } from "../lib/widgets.js";
import { namesOf, seatTerms } from "../lib/words.js";
import { changePlayer } from "../model/hello.js";
import { setSecondPlayer } from "../model/identity.js";
import { needsName, rename } from "../model/naming.js";
import { goToLatest } from "../model/series.js";
import { myMark, state } from "../model/state.js";
import { start } from "../model/wish.js";
import { nameField } from "../player/name.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Game } from "../protocol.js"
 */

/** The invite is polled, since watching the game would count the visitor as a spectator. */
const LOOK_AGAIN_MS = 2000;

/**
 * @param {string} invite
 * @returns {Screen}
 */
export function joinScreen(invite) {
  /** @type {Answer<Game>} */
  const answer = {};
  const visit = { timer: 0, isOver: false, isLeaving: false, asksName: false, sawSeat: false };

  async function look() {
    clearTimeout(visit.timer);
    const isWanted = !document.hidden || !answer.value;
    const { value, problem, code } = isWanted ? await api(`invites/${invite}`, { read: readGame }) : answer;
    // A failed look says nothing about the seat.
    if (!answer.value || !isPassing(code)) change(answer, { value, problem, code });
    visit.sawSeat ||= Boolean(value);
    const mayChange = answer.value ? answer.value.status !== "over" : isPassing(code);
    clearTimeout(visit.timer);
    if (mayChange && !visit.isOver) visit.timer = setTimeout(look, LOOK_AGAIN_MS);
  }
  const sit = async (/** @type {string} */ name) => {
    if (!(await rename(name))) return;
    // Someone else may have been quicker, and then there is a game to watch.
    if (!(await start({ type: "join", invite }, answer.value?.game))) await look();
  };
  const sitAsSecondPlayer = () => {
    setSecondPlayer({});
    changePlayer();
    start({ type: "join", invite }, answer.value?.game);
  };

  look();
  return {
    title: () => "Invitation",
    close() {
      visit.isOver = true;
      clearTimeout(visit.timer);
    },
    view() {
      const game = answer.value;
      if (!game && visit.sawSeat) return withdrawn();
      if (!game || state.link === "connecting") return awaited(answer, "No such invite");
      // The field must not vanish once the name is taken and the seat is still on its way.
      visit.asksName ||= needsName() || !state.me;
      if (!myMark(game))
        return game.status === "waiting" ? invitation(game, sit, visit.asksName) : used(game);
      if (game.status !== "waiting") {
        if (!visit.isLeaving) goToLatest(game, { replace: true });
        visit.isLeaving = true;
        return awaited({}, "");
      }
      return message(
        "This is your own invite",
        "Send the link to a friend. Or take the other seat in this tab, to try both sides.",
        button("Sit down as a second player", sitAsSecondPlayer, { class: "primary" }),
        link(`game/${game.game}`, { class: "button" }, "Back to my game"),
      );
    },
  };
}

/**
 * @param {Game} game
 * @param {(name: string) => unknown} sit
 * @param {boolean} asksName
 */
function invitation(game, sit, asksName) {
  return h(
    "section.card.narrow",
    { key: "invitation" },
    h("h1", {}, nameView(game.x ?? game.o ?? { name: "Someone" }), " invites you to play"),
    h("p.soft", {}, seatTerms(game, freeMark(game))),
    textForm(
      sit,
      { class: "stack" },
      asksName && nameField({ placeholder: state.me?.name, enterkeyhint: "go" }),
      h("button.primary.large", {}, "Play"),
    ),
    rulesView(game.variant),
  );
}

function withdrawn() {
  return message("This invite was withdrawn", "Ask your friend for a new link.");
}

/** @param {Game} game */
function used(game) {
  const { x, o } = namesOf(game);
  if (!game.x || !game.o) return withdrawn();
  const isOver = game.status === "over";
  // Whoever watches a finished game is led on to its rematches.
  const [path, action] = isOver ? ["replay", "See the game"] : ["game", "Watch the game"];
  return message(
    "This invite has been used",
    `${x} and ${o} ${isOver ? "have played" : "are playing"}.`,
    link(`${path}/${game.game}`, { key: action, class: "button primary" }, action),
    game.next && button("Latest game", () => goToLatest(game)),
    !isOver && state.me && link(`player/${state.me.id}`, { class: "button" }, "It is my game: use my key"),
  );
}

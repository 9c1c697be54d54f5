// Stepping through a finished game, from the server or from a file.

import { createBoard } from "../board/board.js";
import { isLaidInTurn, positionAfter } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { STEPS } from "../board/steps.js";
import { rulesButton, tableLayout } from "../game/layout.js";
import { playerView, seatView } from "../game/seat.js";
import { apiAddress, load } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { readGame } from "../lib/lenient.js";
import { announce } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { go, link, recall } from "../lib/router.js";
import { awaited, button, iconButton } from "../lib/widgets.js";
import { cellName, ending, mover, nameOf, other, terms, variantName, verdictLook } from "../lib/words.js";
import { goToLatest } from "../model/series.js";
import { myMark } from "../model/state.js";
import { FILE } from "./file.js";
import { betterMoves, coachButton, coachView, fetchReview, judgement } from "./review.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Board, Game, Mark, Replay } from "../protocol.js"
 * @import { Coach } from "./review.js"
 */

/**
 * @param {string} id
 * @returns {Screen}
 */
export function replayScreen(id) {
  const boardView = createBoard();
  /** @type {Coach} */
  const coach = {};
  const place = recall({ count: Infinity });
  /** @type {Answer<Game | Replay>} */
  const answer =
    id === FILE
      ? { value: history.state, problem: "Open the record again from the lobby." }
      : load(`games/${id}`, readGame, opened);

  function opened(/** @type {Game | Replay} */ game) {
    if (coach.closed) return;
    if (!game.result) go(`game/${id}`, { replace: true });
    else if (new URLSearchParams(location.search).has("review")) fetchReview(coach, id);
  }

  const canStep = () => Boolean(answer.value && isLaidInTurn(answer.value));
  const shownCount = () => Math.min(canStep() ? place.count : Infinity, answer.value?.moves.length ?? 0);
  function show(/** @type {number} */ count) {
    change(place, { count: Math.max(0, count) });
    if (answer.value) announce(caption(answer.value, shownCount(), coach));
  }

  return {
    title: () => "Replay",
    close: () => (coach.closed = true),
    onKey(key) {
      const step = STEPS.find((step) => step.key === key);
      if (step) show(shownCount() + step.by);
      return Boolean(step);
    },
    view() {
      const game = answer.value;
      if (!game) return awaited(answer, "No such game");
      const count = shownCount();
      const judged = coach.review?.moves[count - 1];
      const near = ("game" in game && myMark(game)) || "x";
      const { headline, detail } = game.result
        ? ending(game, game.result, names(game))
        : { headline: "Unfinished game", detail: "" };
      const stepView = (/** @type {(typeof STEPS)[number]} */ { icon, label, by }) =>
        iconButton(icon, label, () => show(count + by), {
          off: count === (by < 0 ? 0 : game.moves.length),
          "data-repeats": true,
        });
      const cannotStep = `This version does not know the rules of this ${game.variant} game, so it cannot replay it.`;
      const verdict = verdictLook(judged?.verdict);

      return tableLayout({
        look: "replay",
        board: boardView(positionAfter(game, count), { verdict, suggested: betterMoves(judged) }),
        far: side(game, other(near), "far"),
        near: side(game, near, "near"),
        status: { headline, detail },
        notes: [
          h("p.caption", { class: verdict }, caption(game, count, coach)),
          !canStep() && h("p.soft", {}, cannotStep),
          ...(id !== FILE && game.moves.length > 0 ? coachView(coach) : []),
        ],
        tools: [
          canStep() && h("div.stepper", {}, STEPS.map(stepView)),
          id !== FILE && game.moves.length > 0 && coachButton(coach, () => fetchReview(coach, id), show),
        ],
        about: [
          h("p.soft", {}, "game" in game ? terms(game) : variantName(game.variant)),
          moveList(game, { shown: count, show, review: coach.review }),
          h(
            "div.links",
            {},
            rulesButton(game.variant),
            id !== FILE && [download(id, "txt", "Record"), download(id, "svg", "Picture")],
            "tournament" in game &&
              link(`tournament/${game.tournament}`, { class: "button plain" }, icon("cup"), "Standings"),
            "next" in game && button("Latest game", () => goToLatest(game), { class: "plain", icon: "last" }),
          ),
        ],
      });
    },
  };
}

/** @param {Game | Replay} game */
function names({ x, o }) {
  const name = (/** @type {typeof x} */ seat) => (typeof seat === "string" ? seat : seat && nameOf(seat));
  return { x: name(x) ?? "X", o: name(o) ?? "O" };
}

/**
 * @param {Game | Replay} game
 * @param {Mark} mark
 * @param {"near" | "far"} place
 */
function side(game, mark, place) {
  const seat = game[mark];
  return seatView(
    mark,
    place,
    seat && typeof seat === "object" ? playerView(seat) : h("bdi.name", {}, names(game)[mark]),
  );
}

/**
 * @param {Board} game
 * @param {number} count
 * @param {Coach} [coach]
 */
export function caption(game, count, { review } = {}) {
  if (count === 0) return "Before the first move.";
  const judged = review?.moves[count - 1];
  if (!judged && !isLaidInTurn(game)) return "After the last move.";
  const played = `${mover(count - 1).toUpperCase()} played ${cellName(game, game.moves[count - 1])}.`;
  return `Move ${count} of ${game.moves.length}: ${judged ? judgement(game, judged) : played}`;
}

/**
 * @param {string} id
 * @param {string} extension
 * @param {string} label
 */
function download(id, extension, label) {
  const props = {
    href: apiAddress(`games/${id}.${extension}`),
    download: `noughts-${id}.${extension}`,
    "aria-label": `Download the ${label.toLowerCase()}`,
  };
  return h("a.button.plain", props, icon("download"), label);
}

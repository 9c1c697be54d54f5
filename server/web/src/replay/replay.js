// Stepping through a game, and exploring it or an empty board.

import { cellOfKey, createBoard } from "../board/board.js";
import { isLaidInTurn, positionAfter } from "../board/geometry.js";
import { moveList } from "../board/moves.js";
import { STEPS } from "../board/steps.js";
import { openSheet, rulesButton, tableLayout, tool } from "../game/layout.js";
import { playerView, seatView } from "../game/seat.js";
import { apiAddress, positionPath } from "../lib/api.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { mover, other } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { announce } from "../lib/notices.js";
import { ending } from "../lib/outcome.js";
import { change } from "../lib/redraw.js";
import { address, link } from "../lib/router.js";
import { button, iconButton } from "../lib/widgets.js";
import {
  VARIANTS,
  capital,
  cellName,
  knowsRules,
  nameOf,
  renamed,
  terms,
  variantName,
  verdictLook,
} from "../lib/words.js";
import { goToLatest } from "../model/series.js";
import { myMark } from "../model/state.js";
import { openRecordButton, pasteForm } from "./file.js";
import { keepInAddress, placeInAddress, queryOf } from "./place.js";
import {
  betterMoves,
  caption,
  coachButton,
  coachView,
  errs,
  fetchReview,
  graphView,
  punishment,
} from "./review.js";
import { createStudy } from "./study.js";

/**
 * @import { Board, Game, Mark, Replay } from "../protocol.js"
 * @import { Coach } from "./review.js"
 * @import { Trial } from "./study.js"
 * @typedef {Board & Partial<Omit<Game, "x" | "o">> & Partial<Omit<Replay, "x" | "o">> & Pick<Game | Replay, "x" | "o">} Shown
 *   A game from the server, one from a record, or a bare board.
 */

/** The status names this many of a side line's latest moves. */
const MOST_NAMED = 6;

/**
 * @param {Shown} game
 * @param {boolean} isBlank There is no game, only a board.
 */
export function createReplay(game, isBlank) {
  const boardView = createBoard();
  /** @type {Coach} */
  const coach = {};
  const canStep = isLaidInTurn(game);
  const canJudge = !game.unjudged && game.moves.length > 0;
  const canExplore = canStep && knowsRules(game.variant) && !game.unjudged;
  const linked = placeInAddress();
  const place = {
    count: Math.min(canStep ? linked.ply : Infinity, game.moves.length),
    study: /** @type {ReturnType<typeof createStudy> | undefined} */ (undefined),
  };

  /**
   * @param {number[]} line
   * @param {Trial} [trial]
   */
  function explore(line, trial) {
    closeStudy();
    change(place, {
      study: createStudy(game, [...game.moves.slice(0, trial?.ply ?? place.count), ...line], trial),
    });
  }
  function show(/** @type {number} */ count) {
    closeStudy();
    change(place, { count: Math.min(Math.max(0, count), game.moves.length), study: undefined });
    announce(caption(game, place.count, coach));
  }
  function closeStudy() {
    if (place.study) place.study.state.closed = true;
  }
  function tryAgain(/** @type {number} */ ply) {
    explore([], { ply, played: game.moves[ply], known: coach.review?.moves[ply] });
  }
  /** As long as the moves explored are the game's own, they are no side line. */
  function sideLine() {
    const moves = place.study?.state.moves;
    if (!moves) return undefined;
    const parting = moves.findIndex((cell, ply) => cell !== game.moves[ply]);
    place.count = parting < 0 ? moves.length : parting;
    return moves.slice(place.count);
  }
  const onward = () => sideLine()?.length === 0 && place.study?.mayPlay() && game.moves[place.count];
  const review = () => fetchReview(coach, game, reviewPath(game));

  if (canExplore && (linked.line || isBlank)) explore(linked.line ?? []);
  if (canJudge && linked.isReviewed) review();

  function replayParts() {
    const { count } = place;
    const judged = coach.review?.moves[count - 1];
    const verdict = judged?.lost || judged?.opening ? undefined : verdictLook(judged?.verdict);
    const mayPlay = canExplore && count < game.moves.length;
    const board = { ...positionAfter(game, count), ...(mayPlay && { turn: mover(count) }) };
    const stepView = (/** @type {(typeof STEPS)[number]} */ { icon, label, by }) =>
      iconButton(icon, label, () => show(count + by), {
        off: count === (by < 0 ? 0 : game.moves.length),
        "data-repeats": true,
      });
    const cannotStep = `This version does not know the rules of this ${game.variant} game, so it cannot replay it.`;
    const lesson = errs(judged) && judged?.note;
    return {
      board: boardView(board, {
        verdict,
        suggested: betterMoves(judged),
        labels: punishment(board, judged),
        play: mayPlay ? (cell) => explore([cell]) : undefined,
      }),
      status: resultOf(game),
      notes: [
        h("p.caption", { class: verdict }, caption(game, count, coach)),
        lesson && h("p", {}, renamed(game, lesson)),
        !canStep && h("p.soft", {}, cannotStep),
        game.unjudged &&
          h("p.soft", {}, `${capital(game.unjudged)} is not judged here, since its rules differ.`),
        canStep && graphView(coach.review, count, show),
        coachView(game, coach),
      ],
      asks: [
        canExplore &&
          h(
            "div.buttons",
            {},
            errs(judged) && button("Try again", () => tryAgain(count - 1), { class: "primary" }),
            button("Explore", () => explore([])),
          ),
      ],
      tools: [
        canStep && h("div.stepper", {}, STEPS.map(stepView)),
        canJudge && coachButton(coach, review, show),
      ],
    };
  }

  /**
   * @param {ReturnType<typeof createStudy>} study
   * @param {number[]} line
   */
  function studyParts(study, line) {
    const [board, problem, next] = [study.board(), study.problem(), onward()];
    const { bot, trial, moves } = study.state;
    const where = isBlank
      ? variantName(game.variant)
      : `${line.length > 0 ? "Side line after" : "After"} move ${place.count}`;
    const named = line.slice(-MOST_NAMED).map((cell) => cellName(game, cell));
    const paste = () => openSheet({ title: "Load a game", content: () => [pasteForm(), openRecordButton()] });
    const boardLink = (/** @type {string} */ variant) =>
      link(`analysis/${variant}`, { class: "button" }, variantName(variant));
    const boards = () =>
      openSheet({
        title: "Another board",
        content: () => h("div.links", {}, Object.keys(VARIANTS).map(boardLink)),
      });
    return {
      board: boardView(board, { labels: study.labels(), play: study.mayPlay() ? study.play : undefined }),
      status: board.result
        ? ending(board, board.result, { x: "X", o: "O" })
        : {
            headline:
              trial?.ply === moves.length ? "Try again" : `${mover(moves.length).toUpperCase()} to move`,
            detail: line.length > 0 ? `${where}: ${named.join(" ")}` : where,
          },
      notes: [
        ...study.words().map((words) => h("p", {}, words)),
        problem && h("p", { role: "alert" }, problem),
        graphView(coach.review, place.count, show),
      ],
      asks: [
        problem && h("div.buttons", {}, button("Ask again", study.retry)),
        trial &&
          study.hasFailed() &&
          h(
            "div.buttons",
            {},
            button("Try again", () => tryAgain(trial.ply), { class: "primary" }),
          ),
        isBlank &&
          moves.length === 0 &&
          h("div.buttons", {}, button("Another board", boards), button("Load a game", paste)),
      ],
      tools: [
        h(
          "div.stepper",
          {},
          iconButton("left", "Undo", study.undo, { off: moves.length === 0, "data-repeats": true }),
          !isBlank &&
            iconButton("right", "The game’s next move", () => typeof next === "number" && study.play(next), {
              off: typeof next !== "number",
            }),
        ),
        tool(bot ? "people" : "bot", bot ? "Both sides" : "Play bot", study.toggleBot),
        isBlank
          ? tool("again", "Clear", () => explore([]), moves.length === 0)
          : tool("undo", "To game", () => show(place.count)),
      ],
    };
  }

  return {
    close() {
      coach.closed = true;
      closeStudy();
    },
    onKey(/** @type {string} */ key) {
      const { study } = place;
      const [step, next] = [STEPS.find((step) => step.key === key), onward()];
      if (!study) {
        if (!canStep || !step) return false;
        show(place.count + step.by);
        return true;
      }
      const cell = study.mayPlay() ? cellOfKey(study.board(), key) : undefined;
      if (cell !== undefined) study.play(cell);
      else if (step?.by === -1) study.undo();
      else if (step?.by === 1 && typeof next === "number") study.play(next);
      else if (key === "Escape" && !isBlank) show(place.count);
      else return false;
      return true;
    },
    view() {
      const line = sideLine();
      const isAtEnd = place.count === game.moves.length && !line;
      const query = queryOf(isBlank || isAtEnd ? undefined : place.count, line);
      keepInAddress(query, Boolean(coach.review || coach.progress));
      // A file is not on the server, so its link holds its moves.
      const shared = game.game
        ? `replay/${game.game}${query}`
        : `analysis/${game.variant}${queryOf(undefined, [...game.moves.slice(0, place.count), ...(line ?? [])])}`;
      const near = (game.game && myMark(/** @type {Game} */ (game))) || "x";
      return tableLayout({
        look: "replay",
        far: side(game, other(near), "far"),
        near: side(game, near, "near"),
        ...(place.study && line ? studyParts(place.study, line) : replayParts()),
        about: [
          h("p.soft", {}, game.game ? terms(game) : capital(game.unjudged ?? variantName(game.variant))),
          moveList(game, { shown: place.count, show, review: coach.review }),
          h(
            "div.links",
            {},
            !game.unjudged && [
              rulesButton(game.variant),
              button("Link to here", () => copy(address(shared), "Link"), { class: "plain", icon: "link" }),
            ],
            game.game && downloads(game.game, game.variant),
            game.tournament &&
              link(`tournament/${game.tournament}`, { class: "button plain" }, icon("cup"), "Standings"),
            game.next &&
              button("Latest game", () => goToLatest(/** @type {Game} */ (game)), {
                class: "plain",
                icon: "last",
              }),
          ),
        ],
      });
    },
  };
}

/** @param {Shown} game */
function reviewPath({ game, variant, moves, result, unexplained, opened }) {
  if (game) return `games/${game}/review?`;
  const known = {
    winner: result?.winner,
    reason: !unexplained && result?.reason,
    opening_stones: opened?.stones,
  };
  const pairs = Object.entries(known).map(([key, value]) => (value ? `${key}=${value}&` : ""));
  return `${positionPath("review", variant, moves)}&${pairs.join("")}`;
}

/** @param {Shown} game */
function resultOf(game) {
  if (!game.result) return { headline: game.unjudged ? "No result" : "Unfinished game", detail: "" };
  const { headline, detail } = ending(game, game.result, names(game));
  return { headline, detail: game.unexplained ? "The record does not say how." : detail };
}

/** @param {Shown} game */
function names({ x, o }) {
  const name = (/** @type {typeof x} */ seat) => (typeof seat === "string" ? seat : seat && nameOf(seat));
  return { x: name(x) ?? "X", o: name(o) ?? "O" };
}

/**
 * @param {Shown} game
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
 * @param {string} id
 * @param {string} variant
 */
function downloads(id, variant) {
  const isFive = /^(gomoku|exact5)$|x5$/.test(variant);
  return [
    download(id, "txt", "Record"),
    download(id, "svg", "Picture"),
    ...(isFive ? [download(id, "sgf", "SGF"), download(id, "psq", "PSQ")] : []),
  ];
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

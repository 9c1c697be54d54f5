// One side of a game: name, rating, presence, score and clock.

import { classNames, h } from "../lib/dom.js";
import { isDeleted } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { redrawIn } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { badge, nameView } from "../lib/widgets.js";
import { clockTime, roughly, signed } from "../lib/words.js";
import { leftOf } from "../model/agenda.js";
import { actorOf, isUpToDate, state } from "../model/state.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { Table } from "../model/state.js"
 * @import { Game, Mark, Seat } from "../protocol.js"
 */

const FIRST_RATING = 1500;
const LOW_TIME_MS = 10_000;
/** By now the server would have said that the time is up. */
const OVERDUE_MS = 1000;

/**
 * @param {Mark} mark
 * @param {"near" | "far"} side The visitor's own seat is the near one.
 * @param {Child} who
 * @param {{ active?: boolean, score?: number, clock?: Child }} [details]
 */
export function seatView(mark, side, who, { active, score, clock } = {}) {
  return h(
    "div.seat",
    { class: classNames(side, mark, active && "active") },
    icon(mark),
    h("span.unseen", {}, `${mark.toUpperCase()}: `),
    h("div.who", {}, who),
    score !== undefined &&
      h("span.score", { title: "Games won" }, h("span.unseen", {}, "Games won: "), score),
    clock,
  );
}

/**
 * A player's name, which leads to their profile, and their rating.
 * @param {Seat} seat
 */
export function playerView(seat) {
  const name = nameView(seat);
  const moved = seat.rating_change ?? undefined;
  const rating = seat.rating ?? (moved === undefined ? undefined : FIRST_RATING);
  const unsure = seat.provisional || !seat.rating;
  return [
    seat.bot || isDeleted(seat)
      ? h("span.name", {}, name)
      : link(`player/${seat.id}`, { class: "name" }, name),
    seat.program && badge("program"),
    rating !== undefined &&
      h(
        "span.rating",
        { title: unsure ? "Provisional rating" : "Rating" },
        ` ${rating}${unsure ? "?" : ""} `,
      ),
    moved !== undefined && h("span.change", { class: moved < 0 ? "down" : "up" }, signed(moved)),
  ];
}

/**
 * @param {number} ms What is left. It is below 0 if nobody has said that the time is up.
 * @param {{ running: boolean, isKnown?: boolean }} options A clock that is not known stands still, with a question mark.
 */
export function clockView(ms, { running, isKnown = true }) {
  const isSure = isKnown && ms > -OVERDUE_MS;
  const left = Math.max(0, ms);
  const low = left < LOW_TIME_MS;
  if (running && isSure) redrawIn(left > 0 ? (left % (low ? 100 : 1000)) + 1 : OVERDUE_MS);
  const tenths = low && isSure ? `.${Math.floor(left / 100) % 10}` : "";
  return h(
    "span.clock",
    { role: "timer", class: isSure ? classNames(running && "running", low && "low") : "unknown" },
    !isSure && h("span.unseen", {}, "Last known: "),
    `${clockTime(Math.floor(left / 1000))}${tenths}${isSure ? "" : "?"}`,
  );
}

/**
 * A side's clock, or what is left of its days.
 * @param {Game} game
 * @param {Table} table
 * @param {Mark} mark
 */
export function timeView(game, table, mark) {
  const { clock, due_in_ms: due } = game;
  const isKnown = isUpToDate(table) || game.status === "over";
  if (typeof clock?.x_ms === "number") {
    const running = clock.running === mark;
    const until = isKnown ? performance.now() : (state.unsureSince ?? table.readAt);
    return clockView(clock[`${mark}_ms`] - (running ? until - table.readAt : 0), { running, isKnown });
  }
  if (typeof due !== "number" || actorOf(game) !== mark) return undefined;
  redrawIn(60_000);
  return h("span.days", {}, `${roughly(leftOf(game, due))} left${isKnown ? "" : "?"}`);
}

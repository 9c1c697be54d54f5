// One side of a game: name, rating, presence, score and clock.

import { classNames, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { redrawIn } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { badge, nameView } from "../lib/widgets.js";
import { isDeleted, signed } from "../lib/words.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { ClockState, Mark, Seat } from "../protocol.js"
 */

const FIRST_RATING = 1500;
const LOW_TIME_MS = 10_000;

/**
 * @param {Mark} mark
 * @param {"near" | "far"} side The visitor's own seat is the near one.
 * @param {Child} who
 * @param {{ active?: boolean, score?: number, clock?: Child, cue?: Child }} [details]
 */
export function seatView(mark, side, who, { active, score, clock, cue } = {}) {
  return h(
    "div.seat",
    { class: classNames(side, mark, active && "active") },
    icon(mark),
    h("span.unseen", {}, `${mark.toUpperCase()}: `),
    h("div.who", {}, who),
    cue,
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
 * @param {ClockState} clock
 * @param {Mark} mark
 * @param {number} readAt
 */
export function clockView(clock, mark, readAt) {
  const running = clock.running === mark;
  const left = Math.max(0, clock[`${mark}_ms`] - (running ? performance.now() - readAt : 0));
  const low = left < LOW_TIME_MS;
  if (running && left > 0) redrawIn((left % (low ? 100 : 1000)) + 1);

  const seconds = Math.floor(left / 1000);
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  const minutes =
    seconds >= 3600 ? `${Math.floor(seconds / 3600)}:${two(seconds / 60)}` : Math.floor(seconds / 60);
  const tenths = low ? `.${Math.floor(left / 100) % 10}` : "";
  return h(
    "span.clock",
    { role: "timer", class: classNames(running && "running", low && "low") },
    `${minutes}:${two(seconds)}${tenths}`,
  );
}

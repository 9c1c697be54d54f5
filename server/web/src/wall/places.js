// Which game a wall shows where. A board keeps its place until its game has ended or come to a halt.

import { isDeserted } from "../game/channel.js";
import { redrawIn } from "../lib/redraw.js";
import { tableOf } from "../model/state.js";

/** The grids, as columns and rows. */
const GRIDS = [
  [1, 1],
  [2, 1],
  [2, 2],
  [3, 2],
  [3, 3],
  [4, 3],
];
/** How long a result stays if another game waits for its place, and if none does. */
export const RESULT_MS = 4000;
const IDLE_RESULT_MS = 15_000;
const STALL_MS = 60_000;

/**
 * Whether so long has passed since the game's last move or its end. The page is drawn again when it has.
 * @param {string} id
 * @param {number} ms
 */
export function isStillFor(id, ms) {
  const wait = tableOf(id).movedAt + ms - performance.now();
  if (wait > 0) redrawIn(wait);
  return wait <= 0;
}

export function createPlaces() {
  /** Games that made way because they had halted. They get only a place that nobody else wants. */
  let halted = /** @type {string[]} */ ([]);

  const wall = {
    /** An empty place has an empty id. */
    places: /** @type {string[]} */ ([]),
    grid: GRIDS[0],

    /**
     * @param {string[]} offered The games in play, the best first.
     * @param {string[]} barred Games that must not stay.
     * @param {number} most How many boards can be read at once.
     */
    fill(offered, barred, most) {
      halted = halted.filter((id) => offered.includes(id));
      const unplaced = offered.filter((id) => !wall.places.includes(id));
      const waiting = unplaced.filter((id) => !halted.includes(id));
      const places = wall.places.slice(0, most).map((id) => {
        if (!id) return id;
        const table = tableOf(id);
        if (!table.game || table.inDoubt) return offered.includes(id) ? id : "";
        if (table.game.status !== "over") return barred.includes(id) ? "" : id;
        if (!isStillFor(id, RESULT_MS)) return id;
        return waiting.shift() ?? (isStillFor(id, IDLE_RESULT_MS) ? "" : id);
      });

      // A new grid moves the boards, so it never shrinks under them, nor grows to make room for a result.
      const inPlay = places.filter((id) => id && tableOf(id).game?.status !== "over").length + waiting.length;
      const needed = Math.min(most, Math.max(inPlay, places.some(Boolean) ? places.length : 1));
      wall.grid = GRIDS.find(([cols, rows]) => cols * rows >= needed) ?? wall.grid;
      const spare = unplaced.filter((id) => halted.includes(id));
      wall.places = Array.from(
        { length: wall.grid[0] * wall.grid[1] },
        (_, index) => places[index] || (waiting.shift() ?? spare.shift() ?? ""),
      ).map((id, index) => {
        const isPlaying = id && id === places[index] && tableOf(id).game?.status === "playing";
        if (!isPlaying || waiting.length === 0 || !(isDeserted(tableOf(id)) || isStillFor(id, STALL_MS)))
          return id;
        halted.push(id);
        return waiting.shift() ?? id;
      });
    },
  };
  return wall;
}

// The board that one plays on: a labelled grid over the picture, for mouse, thumb, keys and screen reader.

import { last } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { announce, notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { button, iconButton } from "../lib/widgets.js";
import { cellName, columnName, knowsRules, rowName, variantName, whereToPlay } from "../lib/words.js";
import { canDraw, isOpen, smallBoardNamedBy, smallBoardOf, stepFrom } from "./geometry.js";
import { picture } from "./picture.js";

/**
 * @import { Board } from "../protocol.js"
 * @import { Extras } from "./picture.js"
 * @typedef {Extras & { play?: (cell: number) => void, key?: string }} Options
 *   `play` is given while the visitor may move. A new `key` says that this is another game's board.
 */

/** On cells narrower than a fingertip, the first tap only aims. */
const FINGERTIP_PX = 42;
/** @type {Record<string, number[]>} */
const KEY_STEPS = {
  ArrowLeft: [0, -1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
  PageUp: [-Infinity, 0],
  PageDown: [Infinity, 0],
};

/**
 * Gives the view of one board, which remembers where the keys, the mouse and the thumb are.
 * While a thumb aims, the view comes with buttons that move the aim and play it.
 */
export function createBoard() {
  /** @type {{ cursor?: number, hover?: number, aim?: number, touch?: boolean }} */
  const hand = {};

  return (/** @type {Board} */ board, /** @type {Options} */ { play, key, ...extras }) => {
    const { rows, cols } = board;
    if (!canDraw(board)) {
      const words = `This version of the page cannot draw this ${rows}×${cols} board of ${board.variant}.`;
      return { stage: h("p.stage", {}, words) };
    }
    if (!play) hand.aim = undefined;
    const cursor = hand.cursor ?? Math.floor(rows / 2) * cols + Math.floor(cols / 2);

    const isElsewhere = (/** @type {number} */ cell) => board.board[cell] === "." && !isOpen(board, cell);
    const place = (/** @type {number} */ cell) => {
      change(hand, { aim: undefined, hover: undefined, cursor: cell });
      if (play && isElsewhere(cell)) notify(whereToPlay(board), { topic: "board" });
      else if (board.board[cell] === "." || !knowsRules(board.variant)) play?.(cell);
      else announce(`${cellName(board, cell)} is taken.`);
    };
    const aimAt = (/** @type {number} */ cell) => {
      change(hand, { aim: cell, cursor: cell });
      announce(
        `Aiming at ${cellLabel(board, cell)}. ${isOpen(board, cell) ? "Tap again to play." : "It is not open."}`,
      );
    };
    const cellView = (/** @type {number} */ cell) =>
      h("button", {
        role: "gridcell",
        class: play && isOpen(board, cell) && "open",
        tabindex: cell === cursor ? 0 : -1,
        "aria-label": cellLabel(board, cell, extras),
        "aria-disabled": !play || !isOpen(board, cell),
        onfocus: () => change(hand, { cursor: cell }),
        onpointerdown: (event) => void (hand.touch = event.pointerType !== "mouse"),
        onpointerenter: (event) => event.pointerType === "mouse" && change(hand, { hover: cell }),
        onclick: (event) => {
          const small = /** @type {HTMLElement} */ (event.target).offsetWidth < FINGERTIP_PX;
          if (play && hand.touch && small && hand.aim !== cell && !isElsewhere(cell)) aimAt(cell);
          else place(cell);
        },
      });
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      hand.touch = false;
      if (!(event.key in KEY_STEPS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const cell = stepFrom(board, cursor, KEY_STEPS[event.key]);
      change(hand, { hover: cell, aim: undefined });
      /** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")[cell].focus();
    };

    const considered = hand.aim ?? hand.hover;
    const ghost =
      play && board.turn && considered !== undefined && (considered === hand.aim || isOpen(board, considered))
        ? { cell: considered, mark: board.turn }
        : undefined;
    const named = ghost && isOpen(board, ghost.cell) ? smallBoardNamedBy(ghost.cell) : undefined;
    const sendsTo = named !== undefined && board.boards?.[named] === "." ? named : undefined;
    const onpointerleave = () => change(hand, { hover: undefined });

    const stage = h(
      "div.stage",
      { style: { "--rows": rows, "--cols": cols }, mounted: measureRoom },
      h(
        "div.board",
        {},
        h(
          "div.files",
          { "aria-hidden": true },
          times(cols, (col) => h("span", {}, columnName(col))),
        ),
        h(
          "div.ranks",
          { "aria-hidden": true },
          times(rows, (row) => h("span", {}, rowName(board, row))),
        ),
        h(
          "div.field",
          {},
          picture(board, { ...extras, ghost, sendsTo, crosshair: hand.aim !== undefined }),
          h(
            "div.grid",
            {
              key,
              role: "grid",
              "aria-label": `${variantName(board.variant)} board`,
              onkeydown,
              onpointerleave,
            },
            times(rows, (row) =>
              h(
                "div",
                { role: "row" },
                times(cols, (col) => cellView(row * cols + col)),
              ),
            ),
          ),
        ),
      ),
    );
    const stopAiming = () => change(hand, { aim: undefined });
    return { stage, aim: hand.aim !== undefined && aimButtons(board, hand.aim, aimAt, place, stopAiming) };
  };
}

/**
 * On a 3x3 board the keys 1 to 9 name the cells in reading order.
 * @param {Board} board
 * @param {string} key
 */
export function cellOfKey(board, key) {
  const cell = Number(key) - 1;
  return board.board.length === 9 && board.board[cell] === "." ? cell : undefined;
}

/**
 * An arrow leads into the board from wherever the focus is. Says whether the key was one.
 * @param {string} key
 */
export function enterBoard(key) {
  const cursor = key.startsWith("Arrow") && !document.activeElement?.closest(".said, .sheet, .menu");
  if (cursor) /** @type {HTMLElement | null} */ (document.querySelector(".grid [tabindex='0']"))?.focus();
  return cursor;
}

/**
 * The styles fit the board into its room, which older phones cannot ask for by a container query.
 * @param {HTMLElement} stage
 */
function measureRoom(stage) {
  const measure = () => stage.style.setProperty("--tallest", `${stage.clientHeight}px`);
  new ResizeObserver(measure).observe(stage);
  measure();
}

/**
 * @param {Board} board
 * @param {number} aim
 * @param {(cell: number) => void} aimAt
 * @param {(cell: number) => void} place
 * @param {() => void} stop
 */
function aimButtons(board, aim, aimAt, place, stop) {
  const nudge = (/** @type {"left" | "up" | "down" | "right"} */ way, /** @type {number} */ index) =>
    iconButton(way, `Aim ${way}`, () => aimAt(stepFrom(board, aim, Object.values(KEY_STEPS)[index])), {
      "data-repeats": true,
    });
  return h(
    "div.aim",
    {},
    /** @type {const} */ (["left", "up", "down", "right"]).map(nudge),
    button(`Play ${cellName(board, aim)}`, () => place(aim), {
      class: "primary",
      off: !isOpen(board, aim),
      key: "play",
    }),
    iconButton("close", "Stop aiming", stop, { class: "plain" }),
  );
}

/**
 * @param {Board} board
 * @param {number} cell
 * @param {Extras} [extras]
 */
function cellLabel(board, cell, { suggested, unconfirmed, labels } = {}) {
  const mark = board.board[cell];
  const small = board.boards?.[smallBoardOf(cell)] ?? ".";
  const line = board.result?.line?.includes(board.boards ? smallBoardOf(cell) : cell);
  const parts = [
    cellName(board, cell),
    { ".": "empty", x: "X", o: "O" }[mark] ?? `marked ${mark}`,
    cell === last(board.moves) && (unconfirmed ? "not confirmed" : "last move"),
    small !== "." && (small === "-" ? "board drawn" : `board won by ${small.toUpperCase()}`),
    line && "in the line",
    suggested?.includes(cell) && "suggested",
    labels?.find((label) => label.cell === cell)?.says,
  ];
  return parts.filter(Boolean).join(", ");
}

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
function times(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

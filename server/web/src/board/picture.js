// A board as a picture, one unit to a cell. The styles draw each new mark in.

import { last } from "../lib/basics.js";
import { classNames, h } from "../lib/dom.js";
import { isTarget, strokes } from "./geometry.js";

/**
 * @import { Board } from "../protocol.js"
 * @typedef {{ cell: number, text: string, look: string, says: string }} Label
 * @typedef {object} Extras
 * @property {boolean} [late] The last move is a bot's, and waits a moment before it appears.
 * @property {boolean} [unconfirmed] The server has not said that it has the last move.
 * @property {string} [verdict] The review's word on the last move.
 * @property {number[]} [suggested] Cells to point out as good moves.
 * @property {Label[]} [labels] A few characters to write in free cells.
 * @property {{ cell: number, mark: string }} [ghost] A move being considered.
 * @property {boolean} [crosshair] Marks the ghost's row and column, which a thumb does not hide.
 * @property {number} [sendsTo] Ultimate: the board to which the ghost would send the opponent.
 */

/** How to write something that a later variant puts on a cell. */
const SIGN = {
  x: 0.5,
  y: 0.7,
  "font-size": 0.6,
  "text-anchor": "middle",
  fill: "currentColor",
  stroke: "none",
};

/**
 * @param {Board} board
 * @param {Extras} [extras]
 */
export function picture(
  board,
  { late, unconfirmed, verdict, suggested = [], labels = [], ghost, crosshair, sendsTo } = {},
) {
  const { rows, cols, boards } = board;
  const newest = last(board.moves);
  const at = (/** @type {number} */ cell) => `translate(${cell % cols} ${Math.floor(cell / cols)})`;
  const smallAt = (/** @type {number} */ small) =>
    `scale(3) translate(${small % 3} ${Math.floor(small / 3)})`;
  const isLabelled = (/** @type {number} */ cell) => labels.some((label) => label.cell === cell);
  const smalls = [...(boards ?? "")];
  const lines = strokes(board).map(([x1, y1, x2, y2]) => `M${x1} ${y1}L${x2} ${y2}`);
  const look = classNames(
    rows * cols > 36 && "dense",
    late && "late",
    board.variant === "misere" && "losing",
    unconfirmed && "unconfirmed",
    typeof board.target !== "number" && "free",
  );

  return h(
    "svg.picture",
    { class: look, viewBox: `0 0 ${cols} ${rows}`, "aria-hidden": true },
    smalls.map((_, small) => isTarget(board, small) && tile(`target ${board.turn}`, smallAt(small), 0.015)),
    ghost &&
      crosshair &&
      h("path.crosshair", {
        d: `M${ghost.cell % cols} 0h1V${rows}h-1zM0 ${Math.floor(ghost.cell / cols)}v1H${cols}v-1z`,
      }),
    newest !== undefined &&
      /[^.]/.test(board.board[newest] ?? "") &&
      lines.length === 0 &&
      tile(`last ${verdict ?? board.board[newest]}`, at(newest), 0.07),
    h("path.lines", { d: gridLines(board, 1) }),
    boards && h("path.lines.bold", { d: gridLines(board, 3) }),
    [...board.board].map((mark, cell) => mark !== "." && markAt(mark, at(cell), cell === newest && "newest")),
    smalls.map((mark, small) => mark !== "." && tile("closed", smallAt(small), 0.015)),
    smalls.map((mark, small) => "xo".includes(mark) && markAt(mark, smallAt(small), "big")),
    sendsTo !== undefined && tile("sends-to", smallAt(sendsTo), 0.03),
    suggested.map((cell) =>
      h("circle.suggested", {
        key: cell,
        class: isLabelled(cell) && "ring",
        transform: at(cell),
        cx: 0.5,
        cy: 0.5,
        r: isLabelled(cell) ? 0.4 : 0.15,
      }),
    ),
    // Browsers set text of less than a pixel badly, so it is written large and scaled down.
    labels.map(({ cell, text, look }) =>
      h(
        "text.label",
        { key: `label ${cell}`, class: look, transform: `${at(cell)} scale(.02)`, x: 25, y: 26 },
        text,
      ),
    ),
    ghost && markAt(ghost.mark, at(ghost.cell), crosshair ? "ghost aimed" : "ghost"),
    lines.map((d) => h("path.band", { d, class: board.board[newest ?? 0], pathLength: 1 })),
    lines.map((d) => h("path.strike", { d, pathLength: 1 })),
  );
}

/**
 * @param {Board} board
 * @param {number} every
 */
function gridLines({ rows, cols }, every) {
  const inset = 0.06;
  let path = "";
  for (let x = every; x < cols; x += every) path += `M${x} ${inset}V${rows - inset}`;
  for (let y = every; y < rows; y += every) path += `M${inset} ${y}H${cols - inset}`;
  return path;
}

/**
 * @param {string} look
 * @param {string} transform
 * @param {number} inset
 */
function tile(look, transform, inset) {
  const side = 1 - 2 * inset;
  return h("rect", {
    key: transform,
    class: look,
    transform,
    x: inset,
    y: inset,
    width: side,
    height: side,
    rx: inset + 0.03,
  });
}

/**
 * @param {string} mark
 * @param {string} transform
 * @param {string | false} look
 */
function markAt(mark, transform, look) {
  if (!"xo".includes(mark)) return h("text", { key: transform, transform, ...SIGN }, mark);
  const paths =
    mark === "x" ? ["M.27.27.73.73", "M.73.27.27.73"] : ["M.5.24a.26.26 0 000 .52.26.26 0 000-.52"];
  return h(
    "g.mark",
    { key: mark + transform, class: classNames(mark, look), transform },
    paths.map((d) => h("path", { d, pathLength: 1 })),
  );
}

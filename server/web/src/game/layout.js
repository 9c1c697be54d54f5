// A table's screen. It fills the window, and each part has a place that nothing else can push.

import { rulesView } from "../board/rules.js";
import { lookUp } from "../lib/basics.js";
import { classNames, focusFirst, h } from "../lib/dom.js";
import { noticesView } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { route } from "../lib/router.js";
import { choose, settings } from "../lib/settings.js";
import { aside, button, iconButton } from "../lib/widgets.js";
import { VARIANTS, variantName } from "../lib/words.js";

/**
 * @import { Child, Leaf, View } from "../lib/dom.js"
 * @import { IconName } from "../lib/icons.js"
 * @import { Board } from "../protocol.js"
 * @typedef {object} Parts
 * @property {{ stage: View, aim?: View | false }} board
 * @property {View} far
 * @property {View} near
 * @property {{ headline: string, detail: string }} status
 * @property {Leaf[]} [asks] What waits for an answer. The first is put, and the next question is named.
 * @property {Leaf[]} [notes]
 * @property {Child} [said] The chat's lines.
 * @property {Leaf[]} tools
 * @property {Leaf[]} about What a small screen shows only on request.
 * @property {string} [look]
 * @typedef {{ title: string, content?: () => Child }} Sheet Without content it is what the table has `about` it.
 */

/** The rules are offered until so many moves are made. */
const LEARNING_MOVES = 8;
const ABOUT = { title: "This game" };

/** What lies over the board. It stays into a rematch, since a report may be half written. */
const cover = { sheet: /** @type {Sheet | undefined} */ (undefined), stay: 0 };

/** @param {Child} view */
export function isTable(view) {
  return Boolean(view && typeof view === "object" && "props" in view && view.props.key === "table");
}

/** @param {Parts} parts */
export function tableLayout({ board, far, near, status, asks = [], notes = [], said, tools, about, look }) {
  const sheet = cover.stay === route.stay ? cover.sheet : undefined;
  const isAbout = sheet === ABOUT;
  const [ask, ...later] = asks.filter(Boolean);
  const nextUp = later.map(questionOf).find(Boolean);
  return h(
    "div.table",
    { key: "table", class: classNames(look, sheet && "covered"), style: shapeOf(board.stage) },
    far,
    board.stage,
    near,
    h(
      "section.dock",
      { class: questionOf(ask) && "asking" },
      h("div.status", { tabindex: -1 }, h("h1", {}, status.headline), " ", h("p.soft", {}, status.detail)),
      h(
        "div.talk",
        {},
        noticesView(),
        notes.some(Boolean) && h("div.notes", { tabindex: 0, role: "note" }, ...notes),
        said,
        nextUp && h("p.next-up", {}, nextUp),
        ask,
      ),
    ),
    h(
      "div.bar",
      { class: board.aim && "aiming" },
      ...tools,
      iconButton("more", "More", () => openSheet(isAbout ? undefined : ABOUT), {
        class: "plain more",
        "aria-expanded": isAbout,
      }),
      board.aim,
    ),
    sheetView(ABOUT, classNames("about", isAbout && "open"), about),
    sheet?.content && sheetView(sheet, "open", sheet.content()),
  );
}

/** @param {Leaf} ask */
function questionOf(ask) {
  return typeof ask === "object" && ask?.props.class === "prompt" && String(ask.props["aria-label"]);
}

/**
 * A wide board leaves more of the height to the rest.
 * @param {View} stage
 */
function shapeOf({ props: { style = {} } }) {
  return { "--aspect": Math.min(1, Number(style["--rows"] ?? 1) / Number(style["--cols"] ?? 1)) };
}

/**
 * @param {Sheet} sheet
 * @param {string} look
 * @param {Child} content
 */
function sheetView({ title }, look, content) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => void (event.key === "Escape" && closeSheet());
  return h(
    "section.card.sheet",
    { key: title, class: look, "aria-label": title, tabindex: 0, onkeydown },
    h("header", {}, h("h2", {}, title), iconButton("close", "Close", closeSheet, { class: "plain" })),
    content,
  );
}

/** @param {Sheet | undefined} sheet */
export function openSheet(sheet) {
  change(cover, { sheet, stay: route.stay });
  // The sheet is there only after the draw, which is queued before this.
  queueMicrotask(() => focusFirst(".sheet.open [data-focus]", ".sheet.open", ".status"));
}

export function closeSheet() {
  openSheet(undefined);
}

/**
 * A button of the bar under the board.
 * @param {IconName} icon
 * @param {string} label
 * @param {() => unknown} act
 */
export function tool(icon, label, act, off = false) {
  return button(label, act, { class: "tool", icon, off });
}

/** @param {string} variant */
export function rulesButton(variant, look = "plain") {
  return button("Rules", () => showRules(variant), { class: look, icon: "help" });
}

/** @param {string} variant */
function showRules(variant) {
  markLearned(variant);
  openSheet({ title: `How to play ${variantName(variant)}`, content: () => rulesView(variant) });
}

/** @param {string} variant */
function markLearned(variant) {
  if (isUnlearned(variant)) choose({ learned: [...settings.learned, variant] });
}

/** @param {string} variant */
function isUnlearned(variant) {
  return variant !== "classic" && lookUp(VARIANTS, variant) && !settings.learned.includes(variant);
}

/**
 * The rules do not open by themselves, since they would hide the board while a clock may run.
 * @param {Board} board
 */
export function rulesOffer({ variant, moves, result }) {
  return (
    isUnlearned(variant) &&
    !result &&
    moves.length < LEARNING_MOVES &&
    aside(
      `New to ${variantName(variant)}?`,
      button("Show rules", () => showRules(variant)),
      button("No", () => markLearned(variant)),
    )
  );
}

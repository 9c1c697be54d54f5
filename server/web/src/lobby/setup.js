// The forms that choose the next game: variant, clock, bot level and the rest.

import { variantPicture } from "../board/samples.js";
import { lookUp } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { choose, settings } from "../lib/settings.js";
import { choices, numberField } from "../lib/widgets.js";
import { VARIANTS, capital, counted, timeControlName, variantGoal } from "../lib/words.js";
import { state } from "../model/state.js";
import { TIME_CONTROLS, chosenTerms, friendsTerms } from "./draft.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { Level } from "../protocol.js"
 * @import { Amount, Draft } from "./draft.js"
 * @typedef {(fields: Partial<Draft>) => void} Edit
 */

const DAYS = [1, 2, 3, 7, 14];
const BEST_OF = [1, 3, 5, 7, 9];
/** @type {Level[]} */
const LEVELS = ["easy", "medium", "hard", "master", "adaptive"];

/** The variant, which is the one choice that everyone makes. */
export function setupView() {
  return variantView(settings, choose);
}

/** All other choices. They are folded away, so the summary names them. */
export function optionsView() {
  const { days, rated, best_of, clock } = friendsTerms(settings);
  const chosen = [
    days ? `${counted(days, "day")} a move` : timeControlName(clock).replace("No", "no"),
    `${settings.level} bot`,
    best_of && `best of ${best_of}`,
    rated && "rated",
    settings.mark !== "x" && (settings.mark === "o" ? "you play O" : "marks by lot"),
  ];
  const ontoggle = (/** @type {Event} */ event) =>
    choose({ showsOptions: /** @type {HTMLDetailsElement} */ (event.target).open });
  return h(
    "details",
    { open: settings.showsOptions, ontoggle },
    h("summary", {}, `Options: ${chosen.filter(Boolean).join(", ")}`),
    h(
      "div.stack",
      {},
      clockView(settings, choose, { maySlow: hasFriends() }),
      settings.clock === "days" &&
        h("p.soft.goal", {}, "Quick match and the bot play without a clock instead."),
      choices(
        "Bot level",
        LEVELS.map((level) => [level, capital(level)]),
        settings.level,
        (level) => choose({ level }),
      ),
      hasFriends() && stakesView(settings, choose),
      sidesView(),
    ),
  );
}

/** The feature is assumed until the welcome comes, so that the choices do not jump then. */
function hasFriends() {
  return state.several || !state.me;
}

/**
 * All the terms of a game against a known opponent.
 * @param {Draft} draft
 * @param {Edit} edit
 */
export function termsForm(draft, edit, withBot = false) {
  return [
    variantView(draft, edit),
    clockView(draft, edit, { maySlow: !withBot }),
    ...stakesView(draft, edit, withBot),
  ];
}

/**
 * The variant and the clock of a tournament. A clock is required, since others wait for each game.
 * @param {Draft} draft
 * @param {Edit} edit
 */
export function timedTermsForm(draft, edit) {
  return [variantView(draft, edit), clockView(draft, edit, { isNeeded: true })];
}

/**
 * @param {Draft} draft
 * @param {Edit} edit
 */
function variantView(draft, edit) {
  /** @type {[string, Child][]} */
  const variants = [...Object.keys(VARIANTS).filter((name) => name !== "exact5"), "custom"].map((variant) => [
    variant,
    [variantPicture(variant), lookUp(VARIANTS, variant)?.name ?? "Custom"],
  ]);
  return h(
    "div",
    {},
    choices("Game", variants, draft.variant, (variant) => edit({ variant }), "tiles"),
    draft.variant === "custom"
      ? h(
          "div.numbers",
          {},
          number(draft, edit, "Rows", "rows", 3, 20),
          number(draft, edit, "Columns", "cols", 3, 20),
          number(draft, edit, "In a row", "k", 3, Math.max(draft.rows, draft.cols)),
        )
      : h("p.soft.goal", {}, variantGoal(chosenTerms(draft).variant)),
    draft.variant === "gomoku" && gomokuView(draft, edit),
  );
}

/**
 * @param {Draft} draft
 * @param {Edit} edit
 */
function gomokuView(draft, edit) {
  return h(
    "div.stack",
    {},
    choices(
      "A line is",
      [
        ["", "Five or more"],
        ["exact", "Exactly five"],
      ],
      draft.exact ? "exact" : "",
      (line) => edit({ exact: Boolean(line) }),
    ),
    choices(
      "Opening",
      [
        ["", "Free"],
        ["swap2", "Swap2"],
      ],
      draft.swap2 ? "swap2" : "",
      (rule) => edit({ swap2: Boolean(rule) }),
    ),
    draft.swap2 && h("p.soft.goal", {}, "One player lays three stones, and the other picks a side."),
  );
}

/**
 * @param {Draft} draft
 * @param {Edit} edit
 * @param {{ maySlow?: boolean, isNeeded?: boolean }} options
 */
function clockView(draft, edit, { maySlow, isNeeded }) {
  /** @type {[string, Child][]} */
  const clocks = [
    ...TIME_CONTROLS.map((clock) => /** @type {[string, Child]} */ ([clock, clock.replace("0.5", "½")])),
    ["custom", "Other"],
  ];
  if (!isNeeded) clocks.unshift(["none", "None"]);
  if (maySlow) clocks.push(["days", "Days"]);
  const days = [...new Set([...DAYS, draft.days])].sort((one, two) => one - two);
  return h(
    "div.clocks",
    {},
    choices("Clock (minutes + seconds a move)", clocks, draft.clock, (clock) => edit({ clock })),
    draft.clock === "custom" &&
      h(
        "div.numbers",
        {},
        number(draft, edit, "Minutes", "minutes", 0, 180, "any"),
        number(draft, edit, "Seconds a move", "seconds", 0, 60),
      ),
    draft.clock === "days" &&
      choices(
        "Days a move (nobody need be online)",
        days.map((count) => [String(count), counted(count, "day")]),
        String(draft.days),
        (count) => edit({ days: Number(count) }),
      ),
  );
}

/**
 * @param {Draft} draft
 * @param {Edit} edit
 */
function stakesView(draft, edit, withBot = false) {
  return [
    choices(
      "Match",
      BEST_OF.map((count) => [
        String(count),
        count === 1 ? "One game" : count === 3 ? "Best of 3" : `of ${count}`,
      ]),
      String(draft.bestOf),
      (count) => edit({ bestOf: Number(count) }),
    ),
    !withBot &&
      choices(
        "With a friend",
        [
          ["casual", "Casual"],
          ["rated", "Rated, no takebacks"],
        ],
        draft.rated ? "rated" : "casual",
        (stake) => edit({ rated: stake === "rated" }),
      ),
  ];
}

export function sidesView() {
  return [
    choices(
      "Your mark (X starts)",
      [
        ["x", "X"],
        ["o", "O"],
        ["random", "Random"],
      ],
      settings.mark,
      (mark) => choose({ mark }),
    ),
    choices(
      "Who starts a rematch",
      [
        ["winner", "The winner"],
        ["alternate", "Take turns"],
      ],
      settings.starter,
      (starter) => choose({ starter }),
    ),
  ];
}

/**
 * @param {Draft} draft
 * @param {Edit} edit
 * @param {string} label
 * @param {Amount} setting
 * @param {number} min
 * @param {number} max
 */
function number(draft, edit, label, setting, min, max, step = "1") {
  return numberField(label, draft[setting], (value) => edit({ [setting]: value }), { min, max, step });
}

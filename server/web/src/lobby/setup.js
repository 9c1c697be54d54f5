// Choosing the next game: variant, clock, bot level and the rest.

import { variantPicture } from "../board/samples.js";
import { h } from "../lib/dom.js";
import { choose, settings } from "../lib/settings.js";
import { choices } from "../lib/widgets.js";
import { VARIANTS, capital, variantGoal } from "../lib/words.js";

/**
 * @import { Child } from "../lib/dom.js"
 * @import { Level } from "../protocol.js"
 */

/** The terminal offers the same, since a quick match pairs equal time controls only. */
const TIME_CONTROLS = ["0.5+1", "1+2", "3+2", "10+5"];
/** @type {Level[]} */
const LEVELS = ["easy", "medium", "hard", "master", "adaptive"];

/** The variant and clock that are chosen. The server judges whether they are possible. */
export function chosenTerms() {
  const { variant, rows, cols, k, clock } = settings;
  const [minutes, seconds] =
    clock === "custom" ? [settings.minutes, settings.seconds] : clock.split("+").map(Number);
  return {
    variant: variant === "custom" ? `${rows}x${cols}x${k}` : variant,
    clock:
      clock === "none"
        ? undefined
        : { initial_ms: Math.round(minutes * 60_000), increment_ms: Math.round(seconds * 1000) },
  };
}

export function setupView() {
  /** @type {[string, Child][]} */
  const variants = [...Object.keys(VARIANTS), "custom"].map((variant) => [
    variant,
    [variantPicture(variant), VARIANTS[variant]?.name ?? "Custom"],
  ]);
  /** @type {[string, Child][]} */
  const clocks = [
    ["none", "None"],
    ...TIME_CONTROLS.map((clock) => /** @type {[string, Child]} */ ([clock, clock.replace("0.5", "½")])),
    ["custom", "Other"],
  ];
  return [
    h(
      "div",
      {},
      choices("Game", variants, settings.variant, (variant) => choose({ variant }), "tiles"),
      settings.variant === "custom"
        ? h(
            "div.numbers",
            {},
            number("Rows", "rows", 3, 20),
            number("Columns", "cols", 3, 20),
            number("In a row", "k", 3, Math.max(settings.rows, settings.cols)),
          )
        : h("p.soft.goal", {}, variantGoal(settings.variant)),
    ),
    h(
      "div",
      {},
      choices("Clock (minutes + seconds a move)", clocks, settings.clock, (clock) => choose({ clock })),
      settings.clock === "custom" &&
        h(
          "div.numbers",
          {},
          number("Minutes", "minutes", 0, 180, "any"),
          number("Seconds a move", "seconds", 0, 60),
        ),
    ),
    choices(
      "Bot level",
      LEVELS.map((level) => [level, capital(level)]),
      settings.level,
      (level) => choose({ level }),
    ),
  ];
}

export function moreOptionsView() {
  return h(
    "details",
    {},
    h("summary", {}, "Sides and rematches"),
    h(
      "div.stack",
      {},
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
    ),
  );
}

/**
 * @param {string} label
 * @param {"rows" | "cols" | "k" | "minutes" | "seconds"} setting
 * @param {number} min
 * @param {number} max
 */
function number(label, setting, min, max, step = "1") {
  const oninput = (/** @type {Event} */ event) =>
    choose({ [setting]: /** @type {HTMLInputElement} */ (event.target).valueAsNumber || 0 });
  return h(
    "label.labelled",
    {},
    label,
    h("input", { type: "number", min, max, step, value: settings[setting], oninput }),
  );
}

// The visitor's choices, kept from one visit to the next.

import { change } from "./redraw.js";
import { stored } from "./storage.js";
import { numbering } from "./words.js";

/** @import { Level, MarkChoice, Starter } from "../protocol.js" */

const defaults = {
  /** A named variant, or `custom` for `rows`, `cols` and `k`. */
  variant: "classic",
  /** These two apply to gomoku alone. */
  exact: false,
  swap2: false,
  rows: 6,
  cols: 7,
  k: 4,
  /** `none`, minutes plus seconds such as `1+2`, `custom` for `minutes` and `seconds`, or `days`. */
  clock: "none",
  minutes: 10,
  seconds: 5,
  days: 3,
  rated: false,
  /** 1 for a single game. */
  bestOf: 1,
  level: /** @type {Level} */ ("medium"),
  mark: /** @type {MarkChoice} */ ("x"),
  starter: /** @type {Starter} */ ("winner"),
  /** `light`, `dark`, or empty to follow the system. */
  theme: "",
  /** Rows are counted from the bottom. */
  rowsUp: false,
  muted: false,
  chatMuted: false,
  /** The variants whose rules need not be offered again. */
  learned: /** @type {string[]} */ ([]),
  showsOptions: false,
};

const saved = stored("localStorage", "settings", /** @type {Partial<typeof defaults>} */ ({}));

export const settings = { ...defaults, ...saved.get() };
numbering.rowsUp = settings.rowsUp;

/** @param {Partial<typeof defaults>} choices */
export function choose(choices) {
  change(settings, choices);
  numbering.rowsUp = settings.rowsUp;
  saved.set({ ...saved.get(), ...choices });
}

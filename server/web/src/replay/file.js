// Opening game records, from a file or pasted. The server reads them and stores nothing.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { dismissAll, notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { go, recall } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { button, message, textForm } from "../lib/widgets.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Replay } from "../protocol.js"
 */

/** Stands for the game's id in a replay's address when the game is in the history entry. */
export const FILE = "file";
const PASTED = "What you pasted";
const MOST_BYTES = 1024 * 1024;
const LISTED_AT_ONCE = 100;

export function openRecordButton() {
  const onchange = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.files?.[0]) openRecord(input.files[0]);
    // Otherwise choosing the same file again would fire no change.
    input.value = "";
  };
  // Any ending is offered, since the content decides and a phone greys out the endings that it does not know.
  return h(
    "label.button.plain",
    {},
    icon("file"),
    "Open a game record",
    h("input.unseen", { type: "file", onchange }),
  );
}

export function pasteForm() {
  return textForm(
    (text) => openRecord(new File([text], PASTED)),
    { class: "stack" },
    h("textarea", {
      name: "text",
      rows: 3,
      "aria-label": "Moves or a record",
      placeholder: "h8i9j10",
      spellcheck: "false",
      autocapitalize: "off",
      "data-focus": true,
    }),
    h("button.primary", {}, "Open"),
  );
}

/**
 * @param {File} file
 * @param {number} [number] Of a game among several, from 1.
 */
async function openRecord(file, number) {
  /** @type {Answer<Replay>} */
  const { value, problem } =
    file.size > MOST_BYTES
      ? { problem: "A game record is at most 1 MiB." }
      : await api(`records${number ? `?game=${number}` : ""}`, { method: "POST", body: file });
  if (!value) return notify(`${file.name}: ${problem}`, { stays: true, topic: FILE });
  dismissAll();
  // The browser's history keeps bytes, but loses a File.
  if (value.games)
    return go("replay/games", {
      data: { name: file.name, bytes: await file.arrayBuffer(), games: value.games },
    });
  go(`replay/${FILE}`, { data: value });
  // The cells would seem to have other names than those that were pasted.
  if (file.name === PASTED && value.rows >= 15 && !settings.rowsUp)
    notify("Rows count from the top here. The menu can count them from the bottom.");
}

/**
 * The list of a file's games.
 * @returns {Screen}
 */
export function fileScreen() {
  /** @type {{ name: string, bytes?: ArrayBuffer, games: string[] }} */
  const { name, bytes, games } = history.state ?? {};
  const place = recall({ listed: LISTED_AT_ONCE });
  return {
    title: () => "Games",
    view() {
      if (!bytes) return message("No file is open", "Open the record again from the menu.");
      const entry = (/** @type {string} */ title, /** @type {number} */ index) =>
        h(
          "li",
          {},
          button(`${index + 1}. ${title}`, () => openRecord(new File([bytes], name), index + 1), {
            class: "plain",
          }),
        );
      return h(
        "section.card.stack",
        {},
        h("h1", {}, `${games.length} games in `, h("bdi", {}, name)),
        h("ol.shelf", {}, games.slice(0, place.listed).map(entry)),
        games.length > place.listed &&
          button("More", () => change(place, { listed: place.listed + LISTED_AT_ONCE })),
      );
    },
  };
}

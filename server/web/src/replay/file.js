// Opening a game record from a file. The server reads it and stores nothing.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { notify } from "../lib/notices.js";
import { go } from "../lib/router.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Replay } from "../protocol.js"
 */

/** In the place of a game's id in a replay's address; the game is in the history entry. */
export const FILE = "file";
const MOST_BYTES = 1024 * 1024;

export function openRecordButton() {
  const onchange = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.files?.[0]) openRecord(input.files[0]);
    // The same file, once mended, must count as a change.
    input.value = "";
  };
  return h(
    "label.button.plain",
    {},
    icon("file"),
    "Open a game record",
    h("input.unseen", { type: "file", accept: ".txt,.psq,text/plain", onchange }),
  );
}

/** @param {File} file */
async function openRecord(file) {
  /** @type {Answer<Replay>} */
  const { value, problem } =
    file.size > MOST_BYTES
      ? { problem: "A game record is at most 1 MiB." }
      : await api("records", { method: "POST", body: file });
  if (value) go(`replay/${FILE}`, { data: value });
  else notify(`${file.name}: ${problem}`, { stays: true });
}

// Copying text, also on plain http, where browsers withhold `navigator.clipboard`.

import { notify } from "./notices.js";

/**
 * @param {string} text
 * @param {string} what Such as "Link".
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelection(text)) return notify(`Copy this by hand: ${text}`, { stays: true, topic: "copy" });
  }
  notify(`${what} copied.`, { topic: "copy" });
}

/** @param {string} text */
function copyBySelection(text) {
  const focused = document.activeElement;
  const field = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "unseen",
  });
  document.body.append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

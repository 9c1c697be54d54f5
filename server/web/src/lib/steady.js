// Keeps a tap or a key from landing on something that it was not meant for.

/** A board and a cross table each count as one control. */
const CONTROLS =
  "a:not(.cross a), button:not([role=gridcell]), label, summary, input, [role=grid], .cross, .notice";
/** These are meant to be used in quick succession. */
const REPEATING = "[role=gridcell], [data-repeats]";
/** Nobody reacts to a change sooner, and a double tap takes no longer. */
const REACTION_MS = 400;
/** A change this soon after the visitor's own input is the one that they expect. */
const EXPECTED_MS = 250;
/** Typing has stopped after a pause this long. */
const PAUSE_MS = 1000;

let inputAt = -Infinity;
let typedAt = -Infinity;
let isHushed = false;
/** @type {{ control: Element, at: number } | undefined} */
let pressed;

export function guardInput() {
  addEventListener("click", guardClick, true);
  addEventListener("keydown", guardKey, true);
  addEventListener("input", () => (pressed = undefined), true);
}

/**
 * Draws. A control that has taken another's place then takes no tap for a moment.
 * @param {() => void} draw
 */
export function steadily(draw) {
  const field = isTyping() && document.activeElement;
  const before = performance.now() - inputAt > EXPECTED_MS && places();
  draw();
  if (field && !field.isConnected) isHushed = true;
  if (!before) return;
  for (const [control, box] of places()) {
    const old = before.get(control);
    if (old && Math.abs(old.x - box.x) + Math.abs(old.y - box.y) < 4) continue;
    const isUsurper = [...before].some(
      ([other, was]) => overlap(was, box) && !other.contains(control) && !control.contains(other),
    );
    if (!isUsurper) continue;
    control.toggleAttribute("data-fresh", true);
    setTimeout(() => control.removeAttribute("data-fresh"), REACTION_MS);
  }
}

export function isTyping() {
  return Boolean(document.activeElement?.matches("input:not([type=radio], [type=file], [readonly])"));
}

/** Whether leaving the screen would lose what is being typed. */
export function isMidSentence() {
  const field = /** @type {HTMLInputElement} */ (document.activeElement);
  return isTyping() && field.value !== field.defaultValue;
}

function places() {
  const controls = [...document.querySelectorAll(CONTROLS)];
  return new Map(controls.map((control) => [control, control.getBoundingClientRect()]));
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} two
 */
function overlap(one, two) {
  return (
    Math.min(one.right, two.right) > Math.max(one.left, two.left) &&
    Math.min(one.bottom, two.bottom) > Math.max(one.top, two.top)
  );
}

/** @param {MouseEvent} event */
function guardClick(event) {
  const now = (inputAt = performance.now());
  const control = event.target instanceof Element && event.target.closest("a, button");
  if (!control) return;
  const isKey = event.detail === 0;
  const isSecond =
    pressed && now - pressed.at < REACTION_MS && (event.isTrusted || pressed.control === control);
  if (isKey && isSecond) swallow(event);
  // Each repeat of a held key counts as a second press.
  if (isKey) pressed = isSecond || !control.matches(REPEATING) ? { control, at: now } : undefined;
  else if (!control.matches(REPEATING)) shield(event);
}

/**
 * Covers the spot of a tap, so that a second one there reaches nothing.
 * @param {MouseEvent} event
 */
function shield({ clientX, clientY }) {
  const cover = Object.assign(document.createElement("div"), {
    className: "shield",
    onmousedown: swallow,
    // Phones move a tap to the nearest element that listens.
    onclick: swallow,
  });
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), REACTION_MS);
}

/**
 * What is typed after its field has gone is meant for nothing else.
 * @param {KeyboardEvent} event
 */
function guardKey(event) {
  const now = performance.now();
  const isPress = event.key === "Enter" || event.key === " ";
  const isText = (isPress || event.key.length === 1) && !event.ctrlKey && !event.metaKey;
  if (!isPress) pressed = undefined;
  if (now - typedAt > PAUSE_MS || isTyping() || !(isText || event.key === "Shift")) isHushed = false;
  const isHeld = isPress && event.repeat && !isTyping() && document.activeElement?.matches("a, button");
  if (isText && (isHushed || isHeld)) swallow(event);
  // Enter ends a line, so whatever it leads to may be used at once.
  if (isText) typedAt = event.key === "Enter" && !isHushed ? -Infinity : now;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

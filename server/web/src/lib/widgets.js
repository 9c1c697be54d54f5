// Small pieces that several screens share.

import { isPassing } from "./api.js";
import { copy } from "./clipboard.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { announce } from "./notices.js";
import { go, link } from "./router.js";

/**
 * @import { Child, Props } from "./dom.js"
 * @import { IconName } from "./icons.js"
 */

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props & { icon?: IconName }} [options]
 */
export function button(label, onclick, { icon: name, ...props } = {}) {
  return h("button", { type: "button", key: label, onclick, ...props }, name && icon(name), label);
}

/**
 * A button with no words on it.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export function iconButton(name, label, onclick, props) {
  return h(
    "button.square",
    { type: "button", "aria-label": label, title: label, onclick, ...props },
    icon(name),
  );
}

/**
 * A form with one text field named `text`.
 * @param {(text: string, form: HTMLFormElement) => unknown} submit
 * @param {Props} props
 * @param {Child[]} children
 */
export function textForm(submit, props, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    submit(String(new FormData(form).get("text") ?? "").trim(), form);
  };
  return h("form", { ...props, onsubmit }, ...children);
}

/**
 * @param {string} label
 * @param {Props} [props]
 */
export function textField(label, props) {
  return h("input", {
    name: "text",
    "aria-label": label,
    autocomplete: "off",
    spellcheck: "false",
    dir: "auto",
    ...props,
  });
}

/**
 * A row of radio buttons.
 * @template {string} T
 * @param {string} legend
 * @param {[T, Child][]} options
 * @param {T} chosen
 * @param {(value: T) => void} pick
 * @param {string} [look]
 */
export function choices(legend, options, chosen, pick, look = "chips") {
  const option = (/** @type {[T, Child]} */ [value, label]) =>
    h(
      "label",
      { key: value, class: value === chosen && "chosen" },
      h("input", {
        type: "radio",
        name: legend,
        value,
        checked: value === chosen,
        onchange: () => pick(value),
      }),
      label,
    );
  return h("fieldset", {}, h("legend", {}, legend), h("div", { class: look }, options.map(option)));
}

/**
 * A name, with its tag where it has one.
 * @param {{ name: string, tag?: string | null }} player
 */
export function nameView({ name, tag }) {
  return h("span.tagged", {}, h("bdi", {}, name), tag && h("span.rating", {}, ` #${tag}`));
}

/**
 * @param {string} text
 * @param {Child[]} answers
 */
export function prompt(text, ...answers) {
  return h(
    "div.prompt",
    { key: text, role: "group", "aria-label": text },
    h("p", {}, text),
    h("div.buttons", {}, ...answers),
  );
}

/** @param {HTMLElement} element */
export function bringIntoView(element) {
  element.scrollIntoView({ block: "nearest" });
}

/**
 * A prompt that comes into view and takes the focus. That goes to an answer only if one is marked
 * with `data-focus`, so that a key meant for something else agrees to nothing.
 * @type {typeof prompt}
 */
export function question(text, ...answers) {
  const mounted = (/** @type {HTMLElement} */ shown) => {
    bringIntoView(shown);
    // Whoever is typing, or steering the board by keys, keeps their place.
    const answer = /** @type {HTMLElement | null} */ (shown.querySelector("[data-focus]"));
    if (answer || !document.activeElement?.matches("input, [role=gridcell]:focus-visible"))
      (answer ?? shown).focus({ preventScroll: true });
  };
  const view = prompt(text, ...answers);
  return h(
    "div.prompt.question",
    { ...view.props, class: undefined, tabindex: -1, mounted },
    ...view.children,
  );
}

/**
 * A question that a screen reader says as it appears.
 * @type {typeof prompt}
 */
export function spoken(text, ...answers) {
  return h("div.spoken", { key: text, mounted: () => announce(text) }, question(text, ...answers));
}

/**
 * A link to copy or to hand to another app.
 * @param {string} label
 * @param {string} url
 * @param {string} title For the share sheet.
 */
export function sharedLink(label, url, title) {
  // Closing the share sheet without choosing counts as a failure.
  const share = () => navigator.share({ title, url }).catch(() => {});
  const select = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  return [
    textField(label, { value: url, readonly: true, onfocus: select }),
    h(
      "div.buttons",
      {},
      button("Copy link", () => copy(url, "Link"), { class: "primary", icon: "copy", "data-focus": true }),
      "share" in navigator && button("Share", share, { icon: "share" }),
    ),
  ];
}

/** @param {string} text */
export function badge(text) {
  return h("span.badge", {}, text);
}

/**
 * Owns up to the elements of a list that are left out.
 * @param {number} [count]
 */
export function unreadView(count = 0) {
  return count > 0 && h("p.soft", {}, `This version cannot read ${count} more.`);
}

/**
 * A screen that has only something to say.
 * @param {string} title
 * @param {string} text
 * @param {Child[]} actions
 */
export function message(title, text, ...actions) {
  return h(
    "section.card.narrow",
    { key: title },
    h("h1", {}, title),
    h("p.soft", {}, text),
    h("div.buttons", {}, ...actions, link("", { class: "button" }, "Go to the lobby")),
  );
}

/**
 * What a screen shows until its data is there.
 * @param {{ problem?: string, code?: string }} answer
 * @param {string} missing The heading if there is no such thing.
 */
export function awaited({ problem, code }, missing) {
  if (!problem) return h("h1.loading", { key: "loading" }, "Loading…");
  if (!isPassing(code)) return message(missing, problem);
  const again = () => go(location.href, { data: history.state });
  return message("Not right now", problem, button("Try again", again, { class: "primary" }));
}

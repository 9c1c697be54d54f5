// Small pieces that several screens share.

import { isPassing } from "./api.js";
import { copy } from "./clipboard.js";
import { classNames, h, withProps } from "./dom.js";
import { icon } from "./icons.js";
import { announce } from "./notices.js";
import { go, isLoopback, link } from "./router.js";

/**
 * @import { Child, Props } from "./dom.js"
 * @import { IconName } from "./icons.js"
 */

/**
 * Acts for a control. If that gives a promise, the control shows as pending until it settles, and does nothing more.
 * Nor do the other answers to its question, which could no longer take it back.
 * @param {EventTarget | null} target
 * @param {() => unknown} act
 */
async function once(target, act) {
  const control = /** @type {Element} */ (target);
  const group = control.closest("[role=group]");
  if (control.matches("[aria-busy], [aria-disabled=true], [data-answered] *")) return;
  const outcome = act();
  if (!(outcome instanceof Promise)) return;
  control.setAttribute("aria-busy", "true");
  group?.toggleAttribute("data-answered", true);
  await outcome.finally(() => {
    control.removeAttribute("aria-busy");
    group?.removeAttribute("data-answered");
  });
}

/**
 * A button that is `off` keeps the focus, which a disabled one would lose.
 * @param {Child} label
 * @param {() => unknown} act
 * @param {Props & { icon?: IconName, off?: boolean }} [options]
 */
export function button(label, act, { icon: name, off, ...props } = {}) {
  const onclick = (/** @type {Event} */ event) => once(event.currentTarget, act);
  const key = typeof label === "string" ? label : undefined;
  return h(
    "button",
    { type: "button", key, onclick, "aria-disabled": off || undefined, ...props },
    name && icon(name),
    label,
  );
}

/**
 * A button with no words on it.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} act
 * @param {Props & { off?: boolean }} [props]
 */
export function iconButton(name, label, act, props) {
  const look = classNames("square", props?.class);
  return button(undefined, act, { icon: name, "aria-label": label, title: label, ...props, class: look });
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
    once(form, () => submit(String(new FormData(form).get("text") ?? "").trim(), form));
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
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => void} set
 * @param {Props} limits
 */
export function numberField(label, value, set, limits) {
  const oninput = (/** @type {Event} */ event) =>
    set(/** @type {HTMLInputElement} */ (event.target).valueAsNumber || 0);
  return h("label.labelled", {}, label, h("input", { type: "number", ...limits, value, oninput }));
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

/**
 * A prompt that can be ignored.
 * @type {typeof prompt}
 */
export function aside(text, ...answers) {
  return withProps(prompt(text, ...answers), { class: "prompt aside" });
}

/**
 * Asks the visitor to confirm what they have just chosen. It comes into view, and the focus
 * goes to the answer marked with `data-focus`, which is the harmless one. Escape gives that too.
 * @type {typeof prompt}
 */
export function question(text, ...answers) {
  const harmless = (/** @type {unknown} */ shown) =>
    /** @type {HTMLElement | null} */ (/** @type {Element} */ (shown).querySelector("[data-focus]"));
  const mounted = (/** @type {HTMLElement} */ shown) => {
    shown.scrollIntoView({ block: "nearest" });
    harmless(shown)?.focus({ preventScroll: true });
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    void (event.key === "Escape" && harmless(event.currentTarget)?.click());
  return withProps(prompt(text, ...answers), { mounted, onkeydown });
}

/**
 * A prompt that a screen reader says as it appears. It leaves the focus where it is.
 * @type {typeof prompt}
 */
export function spoken(text, ...answers) {
  return withProps(prompt(text, ...answers), { mounted: () => announce(text) });
}

/**
 * A link to copy or to hand to another app.
 * @param {string} label
 * @param {string} url
 * @param {string} title For the share sheet.
 * @param {boolean} [leads] Copying it is the screen's main action.
 */
export function sharedLink(label, url, title, leads = true) {
  // Closing the share sheet without choosing counts as a failure.
  const share = () => navigator.share({ title, url }).catch(() => {});
  const select = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  return [
    textField(label, { value: url, readonly: true, onfocus: select }),
    h(
      "div.buttons",
      {},
      button("Copy link", () => copy(url, "Link"), {
        icon: "copy",
        ...(leads && { class: "primary", "data-focus": true }),
      }),
      "share" in navigator && button("Share", share, { icon: "share" }),
    ),
  ];
}

/**
 * The command that does over ssh what a link does, if the server takes ssh.
 * @param {string | undefined} ssh
 * @param {string} ticket
 */
export function sshLine(ssh, ticket) {
  const words = h("p.soft", {}, "Or in a terminal, with nothing installed:");
  return ssh !== undefined && h("div.stack", {}, words, h("code.key", {}, `${ssh} join ${ticket}`));
}

/** @param {URL} base Of a link that is meant for others. */
export function loopbackNote(base) {
  const words = "This link works only on this computer. To let others in, start the server with ";
  return isLoopback(base) && h("p.soft", {}, words, h("code", {}, "noughts host"), ".");
}

/** @param {string} text */
export function badge(text) {
  return h("span.badge", {}, text);
}

/**
 * Says how many elements of a list could not be read.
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
  if (!isPassing(code)) return message(code === "bad_variant" ? "No such board" : missing, problem);
  const again = () => go(location.href, { data: history.state });
  return message("Not right now", problem, button("Try again", again, { class: "primary" }));
}

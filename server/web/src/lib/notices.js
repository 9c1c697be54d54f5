// Things to tell the visitor: notices that everyone sees, and lines for a screen reader.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { change } from "./redraw.js";
import { link } from "./router.js";

/**
 * @typedef {object} Options
 * @property {boolean} [stays] It has no time limit.
 * @property {{ path: string, label: string }} [link]
 * @property {{ label: string, act(): void }} [action]
 * @property {string} [topic] It takes the place of an earlier notice on this.
 * @property {() => unknown} [holds] It goes for good once this is no longer so.
 * @typedef {Options & { key: number, text: string }} Notice
 */

const NOTICE_MS = 5000;
const MOST_NOTICES = 3;
const MOST_SPOKEN = 5;

const told = { count: 0, notices: /** @type {Notice[]} */ ([]), spoken: /** @type {Notice[]} */ ([]) };

/**
 * @param {string} text
 * @param {Options} [options]
 */
export function notify(text, options) {
  const notice = { key: ++told.count, text, topic: text, ...options };
  const others = told.notices.filter((other) => other.text !== text && other.topic !== notice.topic);
  change(told, { notices: [...others, notice].slice(-MOST_NOTICES) });
  if (!notice.stays) setTimeout(() => dismiss(notice), NOTICE_MS);
}

/** @param {string} text */
export function announce(text) {
  change(told, { spoken: [...told.spoken, { key: ++told.count, text }].slice(-MOST_SPOKEN) });
}

/** @param {Notice} notice */
function dismiss(notice) {
  change(told, { notices: told.notices.filter((other) => other !== notice) });
}

export function dismissAll() {
  change(told, { notices: [] });
}

export function noticesView() {
  told.notices = told.notices.filter(({ holds }) => !holds || holds());
  const noticeView = (/** @type {Notice} */ notice) =>
    h(
      "div.notice",
      { key: notice.key, onclick: () => dismiss(notice), mounted: showLatest },
      h(
        "span",
        {},
        notice.text,
        " ",
        notice.link && link(notice.link.path, {}, notice.link.label),
        notice.action && h("button.inline", { onclick: notice.action.act }, notice.action.label),
      ),
      h("button.plain.square", { "aria-label": "Dismiss" }, icon("close")),
    );
  return h("div.notices", { role: "alert", "aria-atomic": false }, told.notices.map(noticeView));
}

/**
 * Scrolls to a new notice, since a table may have room for only one.
 * @param {HTMLElement} notice
 */
function showLatest(notice) {
  notice.parentElement?.scrollTo(0, notice.offsetTop);
}

export function announcementsView() {
  return h(
    "div.unseen",
    { role: "log", "aria-label": "Announcements" },
    told.spoken.map(({ key, text }) => h("p", { key }, text)),
  );
}

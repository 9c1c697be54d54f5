// A game's chat.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { change } from "../lib/redraw.js";
import { choose, settings } from "../lib/settings.js";
import { badge, button, nameView, textField, textForm } from "../lib/widgets.js";
import { MARKS, counted, isDeleted, namesOf, other } from "../lib/words.js";
import { request } from "../model/actions.js";
import { speakerAt } from "../model/commentary.js";
import { myMark, state } from "../model/state.js";
import { markRead, unreadLines } from "../model/unread.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Line, Table } from "../model/state.js"
 */

/**
 * On a phone the chat lies below the board, so a seat above it counts the new lines.
 * @param {Table} table
 */
export function chatCue(table) {
  const count = settings.chatMuted ? 0 : unreadLines(table).length;
  const show = () => {
    const said = /** @type {HTMLElement} */ (document.querySelector(".said"));
    said.scrollTo(0, said.scrollHeight);
    said.scrollIntoView({ block: "center" });
    said.focus({ preventScroll: true });
  };
  const label = `${counted(count, "new line")} of chat`;
  return (
    count > 0 &&
    button(String(count), show, { class: "primary unread", icon: "chat", key: "cue", "aria-label": label })
  );
}

/**
 * @param {Line} line
 * @param {HTMLElement} element
 */
function watchLine(line, element) {
  element.parentElement?.scrollTo(0, element.parentElement.scrollHeight);
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ intersectionRatio }) => intersectionRatio >= 0.5))
        return change(line, { isMissed: true });
      observer.disconnect();
      markRead(line);
    },
    { threshold: 0.5 },
  );
  observer.observe(element);
}

/**
 * @param {Game} game
 * @param {Table} table
 */
export function chatView(game, { chat: lines, presence }) {
  const mine = myMark(game);
  const isUnheard =
    mine && state.several && !isDeleted(game[other(mine)]) && lines.at(-1)?.from.id === state.me?.id;
  const absent = isUnheard && (presence?.[other(mine)] ?? "here") !== "here" && namesOf(game)[other(mine)];
  const muted = settings.chatMuted;
  const lineView = (/** @type {Line} */ line) =>
    h(
      "p",
      { key: line.key, mounted: (element) => watchLine(line, element) },
      h(
        "span.from",
        { class: MARKS.find((mark) => game[mark]?.id === line.from.id) },
        nameView(speakerAt(game, line.from)),
      ),
      line.spectator && badge("watching"),
      " ",
      h("bdi", {}, line.text),
    );
  const say = async (/** @type {string} */ text, /** @type {HTMLFormElement} */ form) => {
    if (!text) return;
    const field = /** @type {HTMLInputElement} */ (form.elements[0]);
    const typed = field.value;
    // The line stays in its field until the server has it. More may be typed behind it meanwhile.
    if ((await request({ type: "chat", game: game.game, text })) && field.value.startsWith(typed))
      field.value = field.value.slice(typed.length);
  };

  return h(
    "section.card.chat",
    { "aria-label": "Chat" },
    h(
      "header",
      {},
      h("h2", {}, "Chat"),
      button(muted ? "Unmute" : "Mute", () => choose({ chatMuted: !muted }), { class: "plain", key: "mute" }),
    ),
    !muted && h("div.said", { role: "log", "aria-label": "Chat lines", tabindex: 0 }, lines.map(lineView)),
    !muted && absent && h("p.away", { role: "status" }, `${absent} is away, and gets this on return.`),
    !muted &&
      textForm(
        say,
        { class: "joined" },
        textField("Chat line", {
          placeholder: mine ? "Say something kind" : "Talk to other spectators",
          spellcheck: "true",
          enterkeyhint: "send",
        }),
        h("button.square", { "aria-label": "Send" }, icon("send")),
      ),
  );
}

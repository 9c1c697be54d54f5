// A game's chat.

import { last } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { MARKS, isDeleted, other } from "../lib/game.js";
import { icon } from "../lib/icons.js";
import { choose, settings } from "../lib/settings.js";
import { badge, button, nameView, textField, textForm } from "../lib/widgets.js";
import { namesOf } from "../lib/words.js";
import { speakerAt } from "../model/commentary.js";
import { tagOf } from "../model/namesakes.js";
import { request } from "../model/request.js";
import { myMark, state } from "../model/state.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Line, Table } from "../model/state.js"
 */

/**
 * @param {Game} game
 * @param {Table} table
 */
export function saidView(game, { chat: lines, presence }) {
  const mine = myMark(game);
  const isUnheard =
    mine && state.several && !isDeleted(game[other(mine)]) && last(lines)?.from.id === state.me?.id;
  const absent =
    isUnheard && !game.next && (presence?.[other(mine)] ?? "here") !== "here" && namesOf(game)[other(mine)];
  return h(
    "div.said",
    { role: "log", "aria-label": "Chat lines", tabindex: 0, mounted: keepAtEnd },
    lines.map((line) => lineView(game, line)),
    !mine && last(lines)?.from.id === state.me?.id && h("div.soft", {}, "Only spectators read what you say."),
    absent && h("div.soft", {}, `${absent} is away, and gets this on return.`),
  );
}

/**
 * A line begins with the speaker's mark or a spectator's badge, which no name or text can imitate.
 * @param {Game} game
 * @param {Line} line
 */
function lineView(game, line) {
  const mark = MARKS.find((mark) => game[mark]?.id === line.from.id);
  const speaker = speakerAt(game, line.from);
  return h(
    "p",
    { key: line.key, class: mark },
    mark ? [icon(mark), h("span.unseen", {}, `${mark.toUpperCase()}, `)] : badge("watching"),
    // Anyone may come to watch under any name.
    h("span.from", {}, nameView(mark ? speaker : { ...speaker, tag: tagOf(speaker) })),
    ": ",
    h("bdi", {}, line.text),
  );
}

/**
 * Keeps the newest line in view as lines come and the room changes. Of one that does not fit,
 * the start is shown, since that has the speaker.
 * @param {HTMLElement} said
 */
function keepAtEnd(said) {
  const show = () => said.scrollTo(0, last([...said.querySelectorAll("p")])?.offsetTop ?? 0);
  new ResizeObserver(show).observe(said);
  new MutationObserver(show).observe(said, { childList: true });
}

/** @param {Game} game */
export function sayForm(game) {
  const say = async (/** @type {string} */ text, /** @type {HTMLFormElement} */ form) => {
    if (!text) return;
    const field = /** @type {HTMLInputElement} */ (form.elements[0]);
    const typed = field.value;
    // The line stays in its field until the server has it. More may be typed behind it meanwhile.
    if ((await request({ type: "chat", game: game.game, text })) && field.value.startsWith(typed))
      field.value = field.value.slice(typed.length);
  };
  return textForm(
    say,
    { class: "say" },
    textField("Chat line", {
      placeholder: "Chat",
      spellcheck: "true",
      enterkeyhint: "send",
    }),
    // The field keeps the focus, and so a phone its keyboard.
    h(
      "button.square.primary",
      { "aria-label": "Send", onmousedown: (event) => event.preventDefault() },
      icon("send"),
    ),
  );
}

export function muteButton() {
  const { chatMuted } = settings;
  return button(chatMuted ? "Unmute chat" : "Mute chat", () => choose({ chatMuted: !chatMuted }), {
    class: "plain",
    icon: "chat",
    key: "mute",
  });
}

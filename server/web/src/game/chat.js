// A game's chat.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { choose, settings } from "../lib/settings.js";
import { badge, button, nameView, textField, textForm } from "../lib/widgets.js";
import { MARKS, namesOf, other } from "../lib/words.js";
import { request } from "../model/actions.js";
import { myMark, state } from "../model/state.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Table } from "../model/state.js"
 */

/**
 * @param {Game} game
 * @param {Table} table
 */
export function chatView(game, { chat: lines, presence }) {
  const mine = myMark(game);
  const isUnheard = mine && state.several && lines.at(-1)?.from.id === state.me?.id;
  const absent = isUnheard && (presence?.[other(mine)] ?? "here") !== "here" && namesOf(game)[other(mine)];
  const muted = settings.chatMuted;
  const lineView = (/** @type {Table["chat"][number]} */ { key, from, text, spectator }) =>
    h(
      "p",
      { key, mounted: (line) => line.parentElement?.scrollTo(0, line.parentElement.scrollHeight) },
      h("span.from", { class: MARKS.find((mark) => game[mark]?.id === from.id) }, nameView(from)),
      spectator && badge("watching"),
      " ",
      h("bdi", {}, text),
    );
  const say = async (/** @type {string} */ text, /** @type {HTMLFormElement} */ form) => {
    if (!text) return;
    const field = /** @type {HTMLInputElement} */ (form.elements[0]);
    field.value = "";
    if (!(await request({ type: "chat", game: game.game, text }))) field.value ||= text;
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

// Reporting a game to the server's operator.

import { h } from "../lib/dom.js";
import { isDeleted } from "../lib/game.js";
import { notify } from "../lib/notices.js";
import { textField, textForm } from "../lib/widgets.js";
import { opponentOf } from "../model/agenda.js";
import { request } from "../model/request.js";
import { myMark } from "../model/state.js";
import { blockButton } from "../people/record.js";

/** @import { Game } from "../protocol.js" */

const MOST_CHARACTERS = 1000;

/**
 * @param {Game} game
 * @param {() => void} close
 */
export function reportView(game, close) {
  const send = async (/** @type {string} */ text) => {
    if (!(await request({ type: "report", game: game.game, text: text || undefined }))) return;
    notify("Your report is with the server’s operator.");
    close();
  };
  const opponent = myMark(game) && opponentOf(game);
  return textForm(
    send,
    { class: "stack" },
    h("p", {}, "The server’s operator gets the players’ names and their chat."),
    h(
      "label.labelled",
      {},
      "What happened? (optional)",
      textField("What happened? (optional)", {
        maxlength: MOST_CHARACTERS,
        spellcheck: "true",
        "data-focus": true,
      }),
    ),
    h(
      "div.buttons",
      {},
      h("button.danger", {}, "Send the report"),
      opponent && !isDeleted(opponent) && blockButton(opponent),
    ),
  );
}

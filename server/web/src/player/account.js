// One's own identity: the name, the key that carries it to another device, and deleting it.

import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { go } from "../lib/router.js";
import { button, textField, textForm } from "../lib/widgets.js";
import { rename, request } from "../model/actions.js";
import { identity, isSecondPlayer, remember, setSecondPlayer } from "../model/identity.js";
import { openSocket } from "../model/link.js";
import { HELLO, changePlayer } from "../model/messages.js";
import { state } from "../model/state.js";

/**
 * @import { ServerMessage } from "../protocol.js"
 * @import { Said } from "../model/state.js"
 * @typedef {{ showsKey?: boolean, deleting?: boolean, offered?: Said<"welcome"> }} Account
 *   `offered` is the player whose key was pasted.
 */

export function nameForm() {
  const save = async (/** @type {string} */ name) => {
    if (name && name !== state.me?.name && (await rename(name))) notify(`You are now ${name}.`);
  };
  // A name typed and left is meant too: the next click is usually on a game.
  const onchange = (/** @type {Event} */ event) =>
    /** @type {HTMLInputElement} */ (event.target).form?.requestSubmit();
  return textForm(
    save,
    { class: "joined" },
    h(
      "label.labelled",
      {},
      "Your name",
      textField("Your name", { value: state.me?.name, autocomplete: "nickname", onchange }),
    ),
    h("button", {}, "Save"),
  );
}

function copyKeyButton() {
  return button("Copy key", () => copy(identity().token ?? "", "Key"), { icon: "copy" });
}

/** The browser keeps the key for this address only, and a host's tunnel may come back at another. */
export function movedView() {
  return h(
    "section.card.narrow",
    { key: "moved" },
    h("h2", {}, "Has the server moved?"),
    h("p.soft", {}, "Copy your key, open the new address, and paste it into your profile there."),
    h("div.buttons", {}, copyKeyButton()),
  );
}

/** @param {Account} account */
export function accountView(account) {
  const leaveSecond = () => {
    setSecondPlayer(undefined);
    changePlayer();
    go("");
  };
  return h(
    "section.card.stack.account",
    {},
    h("h2", {}, "Your player"),
    isSecondPlayer() &&
      h(
        "div.prompt",
        {},
        h("p", {}, "This second player lives only in this tab."),
        button("Be my usual player again", leaveSecond),
      ),
    nameForm(),
    h(
      "div.stack",
      {},
      h("h3", {}, "Play on another device"),
      h(
        "p.soft",
        {},
        "Your key carries your ratings and games to another browser, or to the terminal. Whoever has it can play as you.",
      ),
      account.showsKey && h("code.key", {}, identity().token),
      h(
        "div.buttons",
        {},
        copyKeyButton(),
        button(
          account.showsKey ? "Hide key" : "Show key",
          () => change(account, { showsKey: !account.showsKey }),
          { icon: "eye", key: "show" },
        ),
      ),
    ),
    account.offered
      ? switchView(account, account.offered)
      : textForm(
          (text) => tryKey(account, text),
          { class: "joined" },
          h(
            "label.labelled",
            {},
            "Key from another device",
            textField("Key from another device", { required: true, autocapitalize: "off" }),
          ),
          h("button", {}, "Use key"),
        ),
    account.deleting
      ? h(
          "div.prompt",
          { key: "deleting" },
          h("p", {}, "Delete this player, with all its ratings and history? This cannot be undone."),
          h(
            "div.buttons",
            {},
            button("Delete for good", () => request({ type: "forget" }), { class: "danger" }),
            button("Keep it", () => change(account, { deleting: false }), { "data-focus": true }),
          ),
        )
      : button("Delete my player", () => change(account, { deleting: true }), { class: "plain warning" }),
  );
}

/**
 * @param {Account} account
 * @param {Said<"welcome">} welcome
 */
function switchView(account, { player, token }) {
  const become = () => {
    remember({ token, name: player.name, game: undefined });
    changePlayer();
    go(`player/${player.id}`);
  };
  return h(
    "div.prompt",
    {},
    h(
      "p",
      {},
      `That is the key of ${player.name}. To come back to ${state.me?.name} later, copy the present key first.`,
    ),
    h(
      "div.buttons",
      {},
      button(`Play as ${player.name}`, become, { class: "primary", "data-focus": true }),
      button("Cancel", () => change(account, { offered: undefined })),
    ),
  );
}

/**
 * Tries a key on a socket of its own, so that a wrong one costs nothing.
 * @param {Account} account
 * @param {string} text
 */
function tryKey(account, text) {
  const socket = openSocket();
  const token = text.replace(/[^0-9a-z]/gi, "").slice(0, 100);
  socket.onopen = () => socket.send(JSON.stringify({ ...HELLO, token }));
  socket.onclose = () => notify("The server cannot be reached.");
  socket.onmessage = (event) => {
    socket.onclose = socket.onmessage = null;
    socket.close();
    /** @type {ServerMessage} */
    const answer = JSON.parse(event.data);
    if (answer.type === "error")
      notify(
        answer.code === "bad_token"
          ? "This server knows no player with that key. A key has 36 letters and digits."
          : answer.message,
      );
    else if (answer.type === "welcome" && answer.player.id !== state.me?.id)
      change(account, { offered: answer });
    else notify("That key is already in use here.");
  };
}

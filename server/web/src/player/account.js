// One's own player: notifications, other devices, and deleting it.

import { h } from "../lib/dom.js";
import { change } from "../lib/redraw.js";
import { go } from "../lib/router.js";
import { button, question } from "../lib/widgets.js";
import { changePlayer, deletePlayer } from "../model/hello.js";
import { isSecondPlayer, setSecondPlayer } from "../model/identity.js";
import { copyKeyButton, devicesView } from "./devices.js";
import { pushSwitch } from "./push.js";

/**
 * @import { Devices } from "./devices.js"
 * @typedef {Devices & { deleting?: boolean }} Account
 */

/** The browser keeps the key for this address only, and a host's tunnel may come back at another. */
export function movedView() {
  return h(
    "section.card.narrow",
    { key: "moved" },
    h("h2", {}, "Has the server moved?"),
    h(
      "p.soft",
      {},
      "Ask your host for your sign-in link. Or copy your key, and paste it into your profile at the new address.",
    ),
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
    pushSwitch(),
    ...devicesView(account),
    account.deleting
      ? question(
          "Delete this player, with all its ratings and history? This cannot be undone.",
          button("Delete for good", deletePlayer, { class: "danger" }),
          button("Keep it", () => change(account, { deleting: false }), { "data-focus": true }),
        )
      : button("Delete my player", () => change(account, { deleting: true }), { class: "plain warning" }),
  );
}

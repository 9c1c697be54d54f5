// The creator's view of a waiting game: the link to send, its code and its QR code.

import { apiAddress } from "../lib/api.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { root } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { button, textField } from "../lib/widgets.js";
import { terms } from "../lib/words.js";
import { cancel, request } from "../model/actions.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Said } from "../model/state.js"
 */

/** @param {URL} url */
function isLoopback({ hostname }) {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
}

/**
 * The page knows its own address best, even behind a proxy of which the server knows nothing.
 * But on the server's own machine, the server may know one that others can reach.
 * @param {Said<"created">} created
 */
function publicRoot(created) {
  const servers = new URL("../", created.url);
  return isLoopback(root) && !isLoopback(servers) ? servers : root;
}

/**
 * @param {Game} game
 * @param {Said<"created">} created
 */
export function inviteView(game, created) {
  const base = publicRoot(created);
  const url = new URL(`join/${created.invite}`, base).href;
  const qr = apiAddress(`invites/${created.invite}.svg?base=${encodeURIComponent(base.href)}`);
  // Closing the share sheet without choosing counts as a failure.
  const share = () => navigator.share({ title: "Play Noughts with me", url }).catch(() => {});
  const select = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();

  return h(
    "section.card.invite",
    {},
    h(
      "div.stack",
      {},
      h(
        "div",
        {},
        h("h1", {}, game.private ? "Invite a friend" : "Your game is in the lobby"),
        h("p.soft", {}, `${terms(game)} · You play ${game.x ? "X" : "O"}`),
      ),
      h("p", {}, "The first person to open this link plays you. They need only a browser."),
      textField("Invite link", { value: url, readonly: true, onfocus: select }),
      h(
        "div.buttons",
        {},
        button("Copy link", () => copy(url, "Link"), { class: "primary", icon: "copy", "data-focus": true }),
        "share" in navigator && button("Share", share, { icon: "share" }),
      ),
      isLoopback(base) &&
        h(
          "p.soft",
          {},
          "This link works only on this computer. To let others in, start the server with ",
          h("code", {}, "noughts host"),
          ".",
        ),
    ),
    h(
      "figure",
      {},
      h("img", { src: qr, alt: "QR code of the invite link", width: 176, height: 176 }),
      h("figcaption", {}, h("span.soft", {}, "Code "), h("code", {}, created.invite)),
    ),
    h(
      "footer",
      {},
      h("p.waiting", {}, "Waiting for an opponent…"),
      h(
        "div.buttons",
        {},
        button("Play the bot instead", () =>
          request({ type: "add_bot", game: game.game, level: settings.level }),
        ),
        button("Cancel", cancel),
      ),
    ),
  );
}

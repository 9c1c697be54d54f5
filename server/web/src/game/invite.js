// The creator's view of a waiting game: the link to send, its code and its QR code.

import { apiAddress } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { freeMark, other } from "../lib/game.js";
import { link, publicRoot } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { button, loopbackNote, sharedLink, sshLine } from "../lib/widgets.js";
import { seatTerms } from "../lib/words.js";
import { request } from "../model/request.js";
import { state } from "../model/state.js";
import { howYouHear, pushOffer } from "../player/push.js";

/**
 * @import { Game } from "../protocol.js"
 * @import { Said } from "../model/state.js"
 */

/**
 * @param {Game} game
 * @param {Said<"created">} created
 */
export function inviteView(game, created) {
  const base = publicRoot(new URL("../", created.url));
  const url = new URL(`join/${created.invite}`, base).href;
  const qr = apiAddress(`invites/${created.invite}.svg?base=${encodeURIComponent(base.href)}`);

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
        h("p.soft", {}, seatTerms(game, other(freeMark(game)))),
      ),
      h("p", {}, "The first person to open this link plays you. They need only a browser."),
      sharedLink("Invite link", url, "Play Noughts with me"),
      sshLine(state.ssh, created.invite),
      state.several && h("div.buttons", {}, link("", { class: "button" }, "Play meanwhile")),
      pushOffer("Be told when someone sits down?"),
      loopbackNote(base),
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
      h(
        "div",
        {},
        h("p.waiting", {}, "Waiting for an opponent…"),
        state.several &&
          h("p.soft", {}, `The link stands while you play or are away. ${howYouHear("it is taken")}`),
      ),
      h(
        "div.buttons",
        {},
        !game.days &&
          !game.rated &&
          button("Give the bot the seat", () =>
            request({ type: "add_bot", game: game.game, level: settings.level }),
          ),
        button("Cancel", () =>
          request(state.several ? { type: "resign", game: game.game } : { type: "cancel" }),
        ),
      ),
    ),
  );
}

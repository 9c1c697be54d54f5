// A tournament's link, its QR code and the way to its wall.

import { apiAddress } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { address, publicRoot } from "../lib/router.js";
import { loopbackNote, sharedLink, sshLine } from "../lib/widgets.js";
import { state } from "../model/state.js";

/** @import { Tournament } from "../protocol.js" */

/** @param {Tournament} tournament */
export function linkOf({ tournament, url: servers }) {
  const base = publicRoot(new URL("../", servers));
  return {
    base,
    url: new URL(`tournament/${tournament}`, base).href,
    qr: apiAddress(`tournaments/${tournament}.svg?base=${encodeURIComponent(base.href)}`),
  };
}

/** @param {Tournament} tournament */
export function shareView(tournament) {
  const { base, url, qr } = linkOf(tournament);
  const isOver = tournament.status === "over";
  // The wall has a tab of its own, to be dragged to a projector while this one runs the tournament.
  const wall = { href: address(`wall/${tournament.tournament}`), target: "_blank" };
  return h(
    "div.share",
    {},
    h(
      "div.stack",
      {},
      h("h2", {}, isOver ? "The results stay at this link" : "Share this link"),
      sharedLink("Tournament link", url, tournament.name, false),
      !isOver && sshLine(state.ssh, `tournament/${tournament.tournament}`),
      h("a.button", wall, icon("wall"), "Open the wall"),
      loopbackNote(base),
    ),
    !isOver && h("img.qr", { src: qr, alt: "QR code of the tournament’s link", width: 176, height: 176 }),
  );
}

// What a wall shows besides boards: the way in, and who is there.

import { h } from "../lib/dom.js";
import { redrawIn } from "../lib/redraw.js";
import { loopbackNote, nameView } from "../lib/widgets.js";
import { counted, terms } from "../lib/words.js";

/** @import { Lobby, Standing, Tournament } from "../protocol.js" */

const ROWS = 10;
/** These stay, while the other rows take turns. */
const LEADERS = 3;
const TURN_MS = 8000;

/**
 * @param {string} call
 * @param {{ base: URL, url: string, qr: string }} link
 */
export function wayInView(call, { base, url, qr }) {
  return h(
    "figure.way-in",
    {},
    h("img.qr", { src: qr, alt: "QR code of the link" }),
    h(
      "figcaption",
      {},
      h("strong", {}, call),
      h("code", {}, base.host, h("wbr"), new URL(url).pathname.replace(/\/$/, "")),
      loopbackNote(base),
    ),
  );
}

/** @param {Tournament} tournament */
export function entrantsView({ standings, entrants }) {
  const more = entrants - standings.length;
  return h(
    "section.entrants",
    { class: standings.length > 20 && "many" },
    h("h2", {}, entrants > 0 ? `${counted(entrants, "player")} so far` : "Nobody has entered yet"),
    h(
      "ul",
      {},
      standings.map((line) => h("li", { key: line.id }, nameView(line))),
      more > 0 && h("li.soft", {}, `and ${more} more`),
    ),
  );
}

/** @param {Tournament} tournament */
export function rankingView({ standings }) {
  const rest = standings.slice(LEADERS);
  const room = ROWS - LEADERS;
  const turns = Math.ceil(rest.length / room);
  if (turns > 1) redrawIn(TURN_MS - (performance.now() % TURN_MS));
  const from = Math.min(
    (Math.floor(performance.now() / TURN_MS) % turns) * room,
    Math.max(0, rest.length - room),
  );
  const lineView = (/** @type {Standing} */ line) =>
    h(
      "li",
      { key: line.id, class: from > 0 && line === rest[from] && "after-gap" },
      h("span.soft", {}, line.rank),
      h("div.what", {}, h("strong", {}, nameView(line))),
      h("b", {}, line.points),
    );
  const lines = [...standings.slice(0, LEADERS), ...rest.slice(from, from + room)];
  return h(
    "section.ranking",
    { class: lines.length <= 6 && "few" },
    h("h2", {}, "Standings"),
    h("ol", {}, lines.map(lineView)),
  );
}

/** @param {Lobby | undefined} lobby */
export function waitingView(lobby) {
  const row = (/** @type {import("../lib/dom.js").Child} */ who, /** @type {string} */ words) =>
    h("li", {}, h("div.what", {}, h("strong", {}, who), h("span.soft", {}, words)));
  const rows = [
    ...(lobby?.tournaments ?? [])
      .filter(({ status, format }) => status === "waiting" || format === "arena")
      .map(({ name, entrants }) => row(h("bdi", {}, name), `Tournament · ${counted(entrants, "player")}`)),
    ...(lobby?.seeks ?? []).map((seek) => row("Quick match", terms(seek))),
    ...(lobby?.open ?? []).map((game) => row(nameView(game.x ?? game.o ?? { name: "" }), terms(game))),
  ];
  return h(
    "section.ranking",
    {},
    h("h2", {}, "Waiting to play"),
    rows.length > 0 ? h("ul", {}, rows.slice(0, ROWS / 2)) : h("p.soft", {}, "Nobody just now."),
  );
}

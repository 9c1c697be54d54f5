// Being one player on several devices, and several players in one browser.

import { load, post } from "../lib/api.js";
import { copy } from "../lib/clipboard.js";
import { h } from "../lib/dom.js";
import { readProfile } from "../lib/lenient.js";
import { notify } from "../lib/notices.js";
import { change, redrawIn } from "../lib/redraw.js";
import { go, publicRoot, root, signInCode } from "../lib/router.js";
import { button, question, sharedLink, sshLine, textField, textForm } from "../lib/widgets.js";
import { counted, roughly } from "../lib/words.js";
import { HELLO, agreeToSignIn, changePlayer, dropSignIn, followSignIn, removeKey } from "../model/hello.js";
import { identity, keptKeys, playerOf, preferKey } from "../model/identity.js";
import { openSocket } from "../model/link.js";
import { request } from "../model/request.js";
import { state } from "../model/state.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Profile, ServerMessage } from "../protocol.js"
 * @import { Said } from "../model/state.js"
 * @typedef {object} Devices
 * @property {boolean} [showsKey]
 * @property {Said<"welcome">} [offered] The player whose key was pasted or picked.
 * @property {string} [removing] The kept key whose removal is yet to be confirmed.
 * @property {Answer<{ rows: string[] }> & { of: string }} [qr] `of` is the sign-in code.
 * @property {Record<string, Answer<Profile>>} [others] Names are not stored, so that a deleted one is gone.
 */

/** The light margin that a QR code needs, in modules. */
const QUIET_ZONE = 4;

export function copyKeyButton() {
  return button("Copy key", () => copy(identity().token ?? "", "Key"), { icon: "copy" });
}

/** @param {Devices} devices */
export function devicesView(devices) {
  return [
    h(
      "div.stack",
      {},
      h("h3", {}, "Play on another device"),
      state.several && handoverView(devices),
      h("p.soft", {}, "Your key works in the terminal too, and for good. Whoever has it can play as you."),
      devices.showsKey && h("code.key", {}, identity().token),
      h(
        "div.buttons",
        {},
        copyKeyButton(),
        button(
          devices.showsKey ? "Hide key" : "Show key",
          () => change(devices, { showsKey: !devices.showsKey }),
          {
            icon: "eye",
            key: "show",
          },
        ),
      ),
    ),
    devices.offered
      ? switchView(devices, devices.offered)
      : textForm(
          (text) => takeSignInLink(text) || tryKey(devices, text),
          { class: "joined" },
          h(
            "label.labelled",
            {},
            "Key from another device",
            textField("Key from another device", {
              required: true,
              autocapitalize: "off",
              placeholder: "Key or sign-in link",
            }),
          ),
          h("button", {}, "Use key"),
        ),
    othersView(devices),
  ];
}

/** @param {Devices} devices */
function handoverView(devices) {
  const { handover } = state;
  const left = handover ? handover.until - Date.now() : 0;
  if (!handover || left <= 0) {
    const make = () => request({ type: "handover" });
    return button("Get a sign-in link", make, { class: "primary", icon: "phone" });
  }
  redrawIn(Math.min(left, 10_000));
  const base = publicRoot(new URL("./", handover.url));
  if (devices.qr?.of !== handover.code) {
    /** @type {NonNullable<Devices["qr"]>} */
    const qr = { of: handover.code };
    devices.qr = qr;
    post("handover/qr", { base: base.href, code: handover.code }).then((answer) => change(qr, answer));
  }
  const { value, problem } = devices.qr;
  return h(
    "div.handover",
    {},
    value ? qrView(value.rows) : problem && h("p.soft", {}, `There is no QR code. ${problem}`),
    h(
      "p.soft",
      {},
      `Scan or open this on your other device. It signs in as you, once, for another ${roughly(left)}.`,
    ),
    sharedLink("Sign-in link", `${base.href}#handover=${handover.code}`, "Sign in to Noughts"),
    sshLine(state.ssh, handover.code),
  );
}

/** @param {string[]} rows */
function qrView(rows) {
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index} ${y}h${run.length}v1h-${run.length}z`),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  return h(
    "svg.qr",
    {
      role: "img",
      "aria-label": "QR code of the sign-in link",
      viewBox: [-QUIET_ZONE, -QUIET_ZONE, side, side].join(" "),
    },
    h("path", { d: runs.join("") }),
  );
}

/**
 * Follows a pasted sign-in link, and says whether the text was one.
 * @param {string} text
 */
export function takeSignInLink(text) {
  const code = signInCode(text);
  if (code === undefined) return false;
  // A code goes only to the address that issued it.
  if (text.toLowerCase().includes(root.href.toLowerCase())) followSignIn(code);
  else notify("That sign-in link is for another address. Open it in the browser’s address bar.");
  return true;
}

/** What taking another player would mean for the present one. */
function leavingWords() {
  const { me, mine } = state;
  const games = mine.size > 0 ? `, with ${counted(mine.size, "unfinished game")}` : "";
  return `You are ${me?.name} here${games}. This browser keeps that key, and your profile leads back to it.`;
}

/**
 * Stands in for the screen while a sign-in link waits for a yes or a no.
 * @param {Answer<Profile>} linked
 */
export function signInView(linked) {
  const name = linked.value?.name ?? "another player";
  return h(
    "section.card.narrow",
    { key: "sign-in" },
    h("h1", {}, "Sign in as ", h("bdi", {}, name), "?"),
    h("p", {}, leavingWords()),
    h(
      "div.buttons",
      {},
      button(`Play as ${name}`, agreeToSignIn, { class: "primary", key: "agree" }),
      button(`Stay ${state.me?.name}`, dropSignIn, { "data-focus": true }),
    ),
  );
}

/**
 * @param {Devices} devices
 * @param {Said<"welcome">} welcome
 */
function switchView(devices, { player, token }) {
  const become = () => {
    preferKey(token);
    changePlayer();
    go(`player/${player.id}`);
  };
  return question(
    `That is the key of ${player.name}. ${leavingWords()}`,
    button(`Play as ${player.name}`, become, { class: "primary" }),
    button("Cancel", () => change(devices, { offered: undefined }), { "data-focus": true }),
  );
}

/** @param {Devices} devices */
function othersView(devices) {
  const others = (devices.others ??= {});
  const row = (/** @type {string} */ key) => {
    const { value, code } = (others[key] ??= load(`players/${playerOf(key)}`, readProfile));
    const unknown = code === "no_such_player" ? "A player whom this server does not know" : "…";
    return h(
      "li",
      { key: playerOf(key) },
      h("div.what", {}, value ? h("strong", {}, h("bdi", {}, value.name)) : h("span.soft", {}, unknown)),
      value
        ? button("Switch", () => tryKey(devices, key), { "aria-label": `Switch to ${value.name}` })
        : button("Copy its key", () => copy(key, "Key")),
      code === "no_such_player" && button("Remove", () => change(devices, { removing: key })),
    );
  };
  const rows = keptKeys()
    .filter((key) => playerOf(key) !== state.me?.id)
    .map(row);
  return (
    rows.length > 0 &&
    h(
      "div.stack",
      {},
      h("h3", {}, "Other players in this browser"),
      h("ul.rows", {}, rows),
      removalView(devices),
    )
  );
}

/** @param {Devices} devices */
function removalView(devices) {
  const { removing } = devices;
  if (!removing) return undefined;
  const close = () => change(devices, { removing: undefined });
  const remove = () => {
    removeKey(removing);
    close();
  };
  return question(
    "Remove that key from this browser? If the server gets that player back, you cannot play as them without it.",
    button("Remove the key", remove, { class: "danger" }),
    button("Keep the key", close, { "data-focus": true }),
  );
}

/**
 * Tries a key on a socket of its own, so that a wrong one costs nothing.
 * @param {Devices} devices
 * @param {string} text
 */
function tryKey(devices, text) {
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
      change(devices, { offered: answer });
    else notify("That key is already in use here.");
  };
}

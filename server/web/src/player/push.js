// Asking whether the visitor wants to be told, and the switch for it.

import { h } from "../lib/dom.js";
import { aside, button } from "../lib/widgets.js";
import { mayAskAboutPush, pushStatus, turnPushOff, turnPushOn } from "../model/push.js";

const INSTALL =
  "To be told on an iPhone or iPad, first add this page to the Home Screen: tap Share, then Add to Home Screen.";

/** @param {string} question Says what this would be good for just now. */
export function pushOffer(question) {
  const status = pushStatus();
  if (!mayAskAboutPush()) return undefined;
  if (status === "install") return aside(INSTALL, button("Not now", turnPushOff));
  if (status !== "off" && status !== "busy") return undefined;
  return aside(question, turnOnButton("Notify me"), button("Not now", turnPushOff));
}

/** @param {string} event Such as "it is taken". */
export function howYouHear(event) {
  return pushStatus() === "on"
    ? `You get a notification when ${event}.`
    : `You are told when ${event} only while this page is open.`;
}

export function pushSwitch() {
  const status = pushStatus();
  if (status === "absent") return undefined;
  const off =
    "This browser can tell you of your turn, a taken invite or a challenge while the page is closed.";
  const words = {
    install: INSTALL,
    denied: "This browser blocks notifications from this page. Allow them in its site settings.",
    on: "This browser tells you when a game needs you and you are not looking.",
    off,
    busy: off,
  };
  return h(
    "div.stack",
    {},
    h("h3", {}, "Notifications"),
    h("p.soft", {}, words[status]),
    status === "on" && button("Turn notifications off", turnPushOff, { key: "push" }),
    (status === "off" || status === "busy") && turnOnButton("Turn notifications on"),
  );
}

/** @param {string} label */
function turnOnButton(label) {
  const isBusy = pushStatus() === "busy";
  return button(label, () => void turnPushOn(), { key: "push", icon: "bell", off: isBusy });
}

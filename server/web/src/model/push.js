// Being told while no tab is looking: the service worker, and this browser's Web Push subscription.

import { api } from "../lib/api.js";
import { DAY_MS } from "../lib/basics.js";
import { notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { address, go } from "../lib/router.js";
import { stored } from "../lib/storage.js";
import { isSecondPlayer } from "./identity.js";
import { ask } from "./link.js";
import { state } from "./state.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { PushKey, Subscription } from "../protocol.js"
 * @typedef {object} Choice
 * @property {boolean} [on]
 * @property {number} [noAt] When the visitor last said no.
 * @property {string} [madeFor] The player and the server's key of the browser's subscription.
 */

const ASK_AGAIN_MS = 14 * DAY_MS;

const choice = stored("localStorage", "push", /** @type {Choice} */ ({}));
/** `asked` says that the server's key has been asked for since the last welcome. */
const push = { key: "", asked: false, busy: false };
/** @type {Promise<ServiceWorkerRegistration | undefined>} */
let registered = Promise.resolve(undefined);
/** The latest change of the subscription. They go one by one. */
let changing = /** @type {Promise<unknown>} */ (Promise.resolve());

export function startWorker() {
  document.addEventListener("visibilitychange", sayWhetherLooking);
  if (!navigator.serviceWorker) return;
  navigator.serviceWorker.onmessage = ({ data }) => go(data.path);
  registered = register().catch(() => undefined);
}

async function register() {
  // The Content-Security-Policy takes a script's address only from a named policy.
  const rules = { createScriptURL: () => address("worker.js") };
  const policy = Reflect.get(window, "trustedTypes")?.createPolicy("worker", rules) ?? rules;
  await navigator.serviceWorker.register(policy.createScriptURL(""));
  return navigator.serviceWorker.ready;
}

function sayWhetherLooking() {
  if (state.link === "online" && state.several) ask({ type: "look", on: !document.hidden });
  redraw();
}

function isSupported() {
  return Boolean(navigator.serviceWorker) && "PushManager" in globalThis && "Notification" in globalThis;
}

/** `install` is an iPhone's browser, which gives push only to a page on the Home Screen. */
export function pushStatus() {
  if (!push.asked && state.link === "online") fetchKey();
  if (!push.key || isSecondPlayer()) return "absent";
  if (!isSupported()) {
    const standalone = Reflect.get(navigator, "standalone");
    return standalone === false || (!standalone && /iPhone|iPad/.test(navigator.userAgent))
      ? "install"
      : "absent";
  }
  if (push.busy) return "busy";
  if (Notification.permission === "denied") return "denied";
  return choice.get().on && Notification.permission === "granted" ? "on" : "off";
}

export function mayAskAboutPush() {
  return Date.now() - (choice.get().noAt ?? 0) > ASK_AGAIN_MS;
}

/** Runs after each welcome, since the server may have lost the subscription or changed its key. */
export async function renewPush() {
  if (document.hidden) sayWhetherLooking();
  push.asked = false;
  if (!choice.get().on) return;
  await fetchKey();
  // A failure here is tried again at the next welcome.
  if (pushStatus() === "on") await inTurn(subscribe);
}

/** The key is fetched only when needed, since the server limits each address's requests. */
async function fetchKey() {
  push.asked = true;
  if (!state.several || !globalThis.isSecureContext) return;
  /** @type {Answer<PushKey>} */
  const { value } = await api("push");
  change(push, { key: value?.key ?? "" });
}

/** Browsers ask for permission only in answer to a tap. */
export async function turnPushOn() {
  change(push, { busy: true });
  const allowed = (await Notification.requestPermission()) === "granted";
  const problem = allowed ? await inTurn(subscribe) : "This browser did not allow notifications.";
  if (!problem) choice.set({ ...choice.get(), on: true, noAt: undefined });
  change(push, { busy: false });
  notify(problem ?? "You will be told when a game needs you.", {
    topic: "push",
    holds: () => problem || choice.get().on,
  });
}

export function turnPushOff() {
  choice.set({ noAt: Date.now() });
  redraw();
  // Offline the server is not told, and learns it from the push service.
  return inTurn(async () => {
    const held = await (await registered)?.pushManager?.getSubscription();
    if (held && state.link === "online") ask({ type: "notify", endpoint: held.endpoint });
    await held?.unsubscribe();
    return undefined;
  });
}

/** @param {string} id A game that the player is looking at. */
export async function closeNotification(id) {
  if (!choice.get().on) return;
  const shown = await (await registered)?.getNotifications({ tag: `game/${id}` });
  shown?.forEach((notification) => notification.close());
}

/** @param {() => Promise<string | undefined>} work Gives what went wrong, if anything. */
function inTurn(work) {
  const done = changing.then(work).catch(() => "This browser could not reach its push service.");
  changing = done;
  return done;
}

async function subscribe() {
  const manager = (await registered)?.pushManager;
  if (!manager) return "This browser cannot show notifications for this page.";
  const madeFor = `${state.me?.id} ${push.key}`;
  // Another player's games must not be told here, so their subscription is ended and not shared.
  if (choice.get().madeFor !== madeFor) await (await manager.getSubscription())?.unsubscribe();
  const held =
    (await manager.getSubscription()) ??
    (await manager.subscribe({ userVisibleOnly: true, applicationServerKey: bytesOf(push.key) }));
  choice.set({ ...choice.get(), madeFor });
  const { endpoint, keys } = /** @type {Subscription} */ (/** @type {unknown} */ (held.toJSON()));
  const reply = await ask({ type: "notify", subscription: { endpoint, keys } });
  return reply?.type === "ok" ? undefined : (reply?.message ?? "The server cannot be reached.");
}

/** @param {string} base64url */
function bytesOf(base64url) {
  const text = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

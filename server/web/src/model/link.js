// The socket: it notices when the link is dead, and comes back by itself with jittered back-off.

import { sentence } from "../lib/api.js";
import { address } from "../lib/router.js";

/**
 * @import { ClientMessage, ServerMessage } from "../protocol.js"
 * @import { Said } from "./state.js"
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(message: ServerMessage) => void} received
 * @property {(isSilent: boolean) => void} doubted The socket is open, but may be dead.
 * @property {(hasStopped: boolean) => void} lost
 * @typedef {Said<"ok"> | Said<"error"> | undefined} Reply Undefined if the link was lost first.
 */

const QUIET_MS = 5000;
const DOUBT_MS = 2000;
const ANSWER_MS = 7000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 8000;
const SERVER_STOPS = 1012;

/** @type {Listener} */
let listener;
/** @type {WebSocket | undefined} */
let socket;
/** The one thing awaited: the next attempt, the time to ping, or the time to give up. */
let timer = 0;
let pinged = false;
let failures = 0;
let lastRef = 0;
/** @type {Map<unknown, (reply: Reply) => void>} */
const unanswered = new Map();

export function openSocket() {
  return new WebSocket(address("ws").replace(/^http/, "ws"));
}

/** @param {Listener} heard */
export function keepLinked(heard) {
  listener = heard;
  connect();
  addEventListener("online", check);
  addEventListener("offline", () => {
    listener.doubted(true);
    check();
  });
  addEventListener("pageshow", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}

/** @param {ClientMessage & { ref?: number }} message */
export function send(message) {
  const open = socket?.readyState === WebSocket.OPEN;
  if (open) socket?.send(JSON.stringify(message));
  return open;
}

/**
 * @param {ClientMessage} message
 * @returns {Promise<Reply>}
 */
export function ask(message) {
  return new Promise((resolve) => {
    if (send({ ...message, ref: ++lastRef })) unanswered.set(lastRef, resolve);
    else resolve(undefined);
  });
}

/** Gives the socket up, and tries again after a wait that grows with each failure. */
export function drop(hasStopped = false) {
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
  }
  for (const resolve of unanswered.values()) resolve(undefined);
  unanswered.clear();
  listener.lost(hasStopped);
  const longest = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
  after(longest * (0.5 + Math.random() / 2), connect);
}

/** Starts afresh at once. */
export function reconnect() {
  drop();
  connect();
}

function connect() {
  socket = openSocket();
  socket.onopen = () => listener.opened();
  socket.onclose = (event) => drop(event.code === SERVER_STOPS);
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  after(QUIET_MS + ANSWER_MS, drop);
}

/** @param {ServerMessage} message */
function receive(message) {
  pinged = false;
  after(QUIET_MS, ping);
  listener.doubted(false);
  if (message.type === "error") message.message = sentence(message);
  if (message.type === "welcome") failures = 0;
  if (message.type === "ok" || message.type === "error") {
    unanswered.get(message.ref)?.(message);
    if (unanswered.delete(message.ref)) return;
  }
  listener.received(message);
}

function ping() {
  pinged = send({ type: "ping" });
  after(DOUBT_MS, () => {
    listener.doubted(true);
    after(ANSWER_MS - DOUBT_MS, drop);
  });
}

/** A phone that wakes may hold a socket that died while it slept. */
function check() {
  if (!socket) connect();
  else if (socket.readyState === WebSocket.OPEN && !pinged) ping();
}

/**
 * @param {number} ms
 * @param {() => void} action
 */
function after(ms, action) {
  clearTimeout(timer);
  timer = setTimeout(() => action(), ms);
}

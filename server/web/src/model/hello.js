// Saying who the visitor is: with each kept key in turn, with a sign-in link's code, or as someone new.

import { load } from "../lib/api.js";
import { FEATURES, readProfile } from "../lib/lenient.js";
import { dismissAll, notify } from "../lib/notices.js";
import { change } from "../lib/redraw.js";
import { SIGN_IN_CODE_LENGTH } from "../lib/router.js";
import { readCookie, writeCookie } from "./cookie.js";
import {
  dropKey,
  identity,
  keptKeys,
  onIdentityStored,
  playerOf,
  preferKey,
  setSecondPlayer,
  useKey,
} from "./identity.js";
import { ask, drop, reconnect } from "./link.js";
import { request } from "./request.js";
import { state } from "./state.js";
import { latestTournaments } from "./tournaments.js";
import { dropWish } from "./wish.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Profile } from "../protocol.js"
 * @import { Request, Said } from "./state.js"
 */

/** @type {Request<"hello">} */
export const HELLO = { type: "hello", protocol: 1, features: FEATURES };

const DELETED = "Your player is deleted, with its ratings and history.";

/** A sign-in link that is being followed. */
export const signIn = {
  code: "",
  /** It may take the place of this browser's player. */
  agreed: false,
  /** Whose link it is, while the visitor is asked about that. */
  asking: /** @type {Answer<Profile> | undefined} */ (undefined),
};

/** The key of this tab's socket. */
let token = "";
let sockets = 0;
/** The keys that the server refused on this socket. */
let refused = /** @type {string[]} */ ([]);
/** The latest hello asks for a new player. */
let isNewcomer = false;
/** `asked` says that this tab asked for it, and `done` that the next welcome follows one. */
const deletion = { asked: false, done: false };

export async function hello() {
  const socket = ++sockets;
  await readCookie();
  if (socket !== sockets) return;
  refused = [];
  for (const proof of proofs()) {
    isNewcomer = !proof.token && !proof.handover;
    const reply = await ask({ ...HELLO, ...proof });
    if (reply?.type !== "error") return;
    if (reply.code !== "bad_token") {
      notify(reply.message);
      break;
    }
    if (proof.token) refused.push(proof.token);
    else refuseSignIn();
  }
  drop();
}

/**
 * What to try, in order. The last asks for a new player. It gives no name, since a refused player may have been deleted.
 * @returns {{ token?: string, handover?: string }[]}
 */
function proofs() {
  const keys = keptKeys().map((token) => ({ token }));
  if (!signIn.code) return [...keys, {}];
  const isSigningIn = (/** @type {{ token: string }} */ key) => playerOf(key.token) === playerOf(signIn.code);
  const code = { handover: signIn.code };
  return signIn.agreed
    ? [...keys.filter(isSigningIn), code, ...keys.filter((key) => !isSigningIn(key)), {}]
    : [...keys, code, {}];
}

function refuseSignIn() {
  dropSignIn();
  notify(
    "That sign-in link has been used or is too old: each works only once, and not for long. " +
      "Make a new one on your other device, or ask your host for one.",
    { stays: true, topic: "sign-in" },
  );
}

/** Whether another tab has stored a player while this one asked for a new one. Only one of the two is kept. */
export function isOvertaken() {
  return isNewcomer && keptKeys().some((key) => !refused.includes(key));
}

/**
 * Keeps the key that worked, and says so if the player is not the one expected.
 * @param {Said<"welcome">} welcome
 */
export function admit(welcome) {
  const { id, name } = welcome.player;
  const expected = identity().token ?? refused[0];
  const isSigningIn = playerOf(signIn.code) === id;
  const isExpected = playerOf(expected ?? "") === id;
  // The link broke before the server could say that the player is deleted.
  if (deletion.asked && refused.includes(token)) {
    dropKey(token);
    deletion.done = true;
  }
  if (state.me && state.me.id !== id) forgetPlayer();
  token = welcome.token;
  (isSigningIn ? preferKey : useKey)(token);
  writeCookie();

  if (isSigningIn) dropSignIn();
  const followsDeletion = deletion.done;
  deletion.done = false;
  const topic = "player";
  if (followsDeletion) return notify(`${DELETED} You are now ${name}.`, { topic });
  if (isExpected) return;
  if (isSigningIn) notify(`You are signed in as ${name}.`, { topic: "sign-in" });
  else if (expected && refused.includes(expected)) {
    const unknown = "This server does not know your player, who may have been deleted.";
    const kept = "Your key is kept in case it works again, and your profile can remove it.";
    const holds = () => keptKeys().includes(expected);
    notify(`${unknown} You are ${name} for now. ${kept}`, { stays: true, topic, holds });
  } else if (expected)
    notify(`The server knows your player again. Welcome back, ${name}.`, { stays: true, topic });
}

/** @param {string} code From a sign-in link. */
export function followSignIn(code) {
  if (code.length < SIGN_IN_CODE_LENGTH)
    return notify("That sign-in link is cut short. Copy all of it.", { stays: true, topic: "sign-in" });
  change(signIn, { code, agreed: false, asking: undefined });
  if (state.link === "online") weighSignIn();
}

/** Goes on with a link that waited to see who is signed in. A player who has games is asked first. */
export function weighSignIn() {
  if (!signIn.code) return;
  if (playerOf(signIn.code) === state.me?.id || signIn.agreed) dropSignIn();
  else if (state.hasPlayed || state.mine.size > 0)
    change(signIn, { asking: load(`players/${playerOf(signIn.code)}`, readProfile) });
  else agreeToSignIn();
}

export function agreeToSignIn() {
  change(signIn, { agreed: true, asking: undefined });
  changePlayer();
}

export function dropSignIn() {
  change(signIn, { code: "", agreed: false, asking: undefined });
}

/** Becomes whoever is now stored. */
export function changePlayer() {
  forgetPlayer();
  reconnect();
  change(state, { link: "connecting" });
}

export async function deletePlayer() {
  deletion.asked = true;
  await request({ type: "forget" });
  deletion.asked = false;
}

/** The server has deleted this tab's player. */
export function beForgotten() {
  removeKey(token);
  setSecondPlayer(undefined);
  latestTournaments.set([]);
  forgetPlayer();
  deletion.done = true;
  notify(DELETED, { topic: "player" });
  // The other tabs wait a moment, so that they find the next player stored and do not each make one.
  if (deletion.asked) reconnect();
  else drop();
  change(state, { link: "connecting" });
}

/** @param {string} key */
export function removeKey(key) {
  dropKey(key);
  writeCookie();
}

/** All the tabs of a browser are one player. */
export function followOtherTabs() {
  onIdentityStored(() => {
    const stored = identity().token;
    if (token && stored && playerOf(stored) !== playerOf(token)) changePlayer();
  });
}

function forgetPlayer() {
  token = "";
  dropWish();
  dismissAll();
  for (const held of [
    state.mine,
    state.ended,
    state.tables,
    state.records,
    state.tournaments,
    state.followed,
  ])
    held.clear();
  change(state, { me: undefined, seek: undefined, people: undefined, handover: undefined });
}

// A copy of the browser's keys in a cookie that the server sets, since Safari clears what scripts store.

import { post } from "../lib/api.js";
import { root } from "../lib/router.js";
import { identity, isSecondPlayer, keptKeys, remember, restoreKeys } from "./identity.js";

/** Cookies ignore ports, so the path names this page's origin. */
const PATH = `keys/${root.origin.replace(/[:/[\]]+/g, "_").replace(/_$/, "")}/cookie`;
/** The server closes a socket whose hello takes 10 s. */
const PATIENCE_MS = 5000;

/** The latest write. They go one by one, so that the last is the one that stays. */
let writing = /** @type {Promise<unknown>} */ (Promise.resolve());

/** Fetches the keys if the storage is empty. After a failure it tries again each time. */
export async function readCookie() {
  const { token, keys, cookieUnread } = identity();
  if (isSecondPlayer() || ((token || keys) && !cookieUnread)) return;
  const { value } = await post(PATH, {}, { patienceMs: PATIENCE_MS });
  if (Array.isArray(value?.keys)) restoreKeys(value.keys);
  else remember({ cookieUnread: true });
}

/** Renews the cookie, or ends it if no key is left. One that is unread may hold the only copy of a key. */
export function writeCookie() {
  if (isSecondPlayer() || identity().cookieUnread) return;
  const keys = keptKeys();
  writing = writing.then(() => post(PATH, { keys }, { keepalive: true }));
}

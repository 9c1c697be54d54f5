// Keeping the display on, where the browser allows it. A phone that sleeps drops its link, and a projector goes blank.

/** @type {Promise<WakeLockSentinel | void> | undefined} */
let lock;

/** @param {boolean} isWanted */
export function keepAwake(isWanted) {
  // The browser takes the lock from a hidden tab, so it is asked for anew afterwards.
  if (isWanted && !document.hidden) lock ??= navigator.wakeLock?.request("screen").catch(() => {});
  else {
    lock?.then((held) => held?.release());
    lock = undefined;
  }
}

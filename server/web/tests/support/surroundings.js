// As much of a browser as the page's modules need in order to run without a document.

import { setImmediate } from "node:timers/promises";

/** Lets the page finish all that it can do without time passing. */
export function settle() {
  return setImmediate();
}

/** Installs the globals. Time stands still until `pass`, and the socket's far end is the caller's. */
export function surround(url, { onSend, onFetch }) {
  const events = new EventTarget();
  const timers = new Map();
  const world = { now: 1, socket: undefined };
  let lastTimer = 0;
  const visit = (_data, _title, to) => (globalThis.location = new URL(to));

  Object.assign(globalThis, {
    location: new URL(url),
    history: { pushState: visit, replaceState: visit },
    document: { addEventListener() {} },
    addEventListener: (...listener) => events.addEventListener(...listener),
    matchMedia: () => ({ matches: false }),
    scrollTo() {},
    scrollY: 0,
    fetch: async (url) => ({ ok: true, json: async () => onFetch(new URL(url).pathname) }),
    setTimeout(action, ms) {
      timers.set(++lastTimer, { due: world.now + ms, action });
      return lastTimer;
    },
    clearTimeout: (timer) => timers.delete(timer),
    FormData: class {
      constructor(form) {
        this.get = () => form.elements[0].value;
      }
    },
    WebSocket: class {
      static OPEN = 1;
      constructor() {
        world.socket = this;
      }
      send = (frame) => onSend(JSON.parse(frame));
      close = () => (world.socket = undefined);
    },
  });
  performance.now = () => world.now;
  globalThis.navigator ??= {};

  return {
    async open() {
      events.dispatchEvent(new Event("online"));
      world.socket.readyState = WebSocket.OPEN;
      world.socket.onopen();
      await settle();
    },
    cut: () => world.socket.onclose({ code: 1006 }),
    deliver: (frame) => world.socket.onmessage({ data: JSON.stringify(frame) }),
    async pass(ms) {
      const end = world.now + ms;
      for (;;) {
        const [id, timer] = [...timers].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
        if (!timer || timer.due > end) break;
        timers.delete(id);
        world.now = timer.due;
        timer.action();
        await settle();
      }
      world.now = end;
    },
  };
}

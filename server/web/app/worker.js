// The service worker: shows what the server pushes, and leads to the game. It caches nothing.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (event) => event.waitUntil(show(read(event.data))));
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(lead(event.notification.data));
});

/** @param {PushMessageData | null} data */
function read(data) {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/**
 * A browser ends a subscription whose pushes show nothing, so one that cannot be read is shown too.
 * @param {{ game?: unknown, title?: string, body?: string }} push
 */
function show({ game, title = "Noughts", body = "One of your games has news." }) {
  const path = typeof game === "string" && /^\w+$/.test(game) ? `game/${game}` : "";
  const options = { body, data: path, tag: path || "news", renotify: true, icon: "icon-192.png" };
  return worker.registration.showNotification(title, options);
}

/** @param {string} path */
async function lead(path) {
  const { scope } = worker.registration;
  const all = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = all.filter(({ url }) => url.startsWith(scope));
  const tab = tabs.find(({ url }) => url === scope + path) ?? tabs[0];
  if (!tab) return worker.clients.openWindow(scope + path);
  tab.postMessage({ path });
  return tab.focus();
}

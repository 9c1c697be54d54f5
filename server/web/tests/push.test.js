// Installing the page, and being told by it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { LAN_HOST, PHONE, atEnd, serve, useKey, visit, visitAs } from "./support/browser.js";
import { chromiumOptions } from "./support/chromium.js";
import { nginx } from "./support/proxy.js";
import { pushService } from "./support/push.js";
import { scratchFolder } from "./support/server.js";
import { challenge, friendlyGame, wireFriends } from "./support/wire.js";

const ALLOWED = { ...PHONE, permissions: ["notifications"] };

/** Notes the requests that the server has carried out for a page. `done(type)` takes the first of a type. */
function overhear(page) {
  const carriedOut = [];
  let wake = () => {};
  page.on("websocket", (socket) => {
    const sent = [];
    socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload)));
    socket.on("framereceived", ({ payload }) => {
      const { type, ref } = JSON.parse(payload);
      if (type === "ok") carriedOut.push(sent.find((request) => request.ref === ref));
      wake();
    });
  });
  page.done = async (type) => {
    const place = () => carriedOut.findIndex((request) => request.type === type);
    while (place() < 0) await new Promise((resolve) => (wake = resolve));
    return carriedOut.splice(place(), 1)[0];
  };
}

function equipped(service) {
  return { ...ALLOWED, prepare: (page) => Promise.all([service.equip(page), overhear(page)]) };
}

/** Hands a push to the page's worker, as the browser's push service would, and waits until it is shown. */
async function deliver(page, data) {
  const scope = await page.evaluate(async () => (await navigator.serviceWorker.ready).scope);
  const session = await page.context().newCDPSession(page);
  const known = new Promise((resolve) =>
    session.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => resolve(registrations[0])),
  );
  await session.send("ServiceWorker.enable");
  const { registrationId } = await known;
  const { origin } = new URL(scope);
  const worker = page.context().serviceWorkers()[0] ?? (await page.context().waitForEvent("serviceworker"));
  // Asking for the notifications while one is on its way makes Chromium forget it.
  await worker.evaluate(() => {
    const show = self.ServiceWorkerRegistration.prototype.showNotification.bind(self.registration);
    self.shown = new Promise(
      (resolve) => (self.registration.showNotification = (...what) => show(...what).then(resolve)),
    );
  });
  await session.send("ServiceWorker.deliverPushMessage", { origin, registrationId, data });
  await worker.evaluate(() => self.shown);
}

/** Checks that exactly these notifications are shown, each as its title and body. */
async function notified(page, ...expected) {
  const read = async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map(({ title, body }) => `${title}: ${body}`).sort();
  };
  assert.deepEqual(await page.evaluate(read), expected);
}

/** Taps the one notification. Only a real tap may raise a window, so that is noted instead. */
function tap(page) {
  const [worker] = page.context().serviceWorkers();
  return worker.evaluate(async () => {
    const [notification] = await self.registration.getNotifications();
    return new Promise((resolve) => {
      self.WindowClient.prototype.focus = async () => resolve("focused");
      self.clients.openWindow = async (url) => resolve(url);
      self.ExtendableEvent.prototype.waitUntil = () => {};
      self.dispatchEvent(new self.NotificationEvent("notificationclick", { notification }));
    });
  });
}

const PATIENT = { timeout: 60_000 };

test("Chromium finds the page fit to install, also from a game under a prefix", PATIENT, async (t) => {
  const root = `http://127.0.0.1:${await nginx(t, await serve(t))}/games/ttt/`;
  // Nothing can be installed from a private window, which the other tests use.
  const options = chromiumOptions("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  const context = await chromium.launchPersistentContext(scratchFolder(), options);
  atEnd(t, () => context.close());
  const page = await context.newPage();
  await page.goto(`${root}game/000000000000`);
  await page.getByRole("link", { name: "Go to the lobby" }).click();
  assert.equal(await page.evaluate(async () => (await navigator.serviceWorker.ready).scope), root);
  const session = await context.newCDPSession(page);
  const { errors, manifest } = await session.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl, manifest.scope], [[], root, root]);
  assert.deepEqual((await session.send("Page.getInstallabilityErrors")).installabilityErrors, []);
});

test("who agrees after inviting is told while the tab is hidden, and led to the game", PATIENT, async (t) => {
  const service = await pushService(t);
  const server = await serve(t, ...service.flags);
  const [bob] = await wireFriends(server, "Bob");
  const ada = await visit(t, server.url, equipped(service));
  await ada.pick("Days");
  await ada.sees("online");
  assert.equal(await ada.button("Notify me").count(), 0);
  const invite = await ada.invite();
  await ada.push("Notify me");
  await ada.sees("You will be told");
  const { key } = await (await fetch(`${server.url}api/push`)).json();
  const used = await ada.evaluate(() => localStorage.serverKey);
  assert.equal(Buffer.from(used, "base64").toString("base64url"), key);

  await ada.menu("People");
  await ada.setHidden(true);
  assert.equal((await ada.done("look")).on, false);
  await bob.ask({ type: "join", invite: invite.slice(-9) });
  const { text } = await service.next();
  const { title, body, game } = JSON.parse(text);
  await deliver(ada, text);
  await notified(ada, `${title}: ${body}`);
  assert.equal(await tap(ada), "focused");
  await ada.heading("Your turn");
  assert.equal(ada.url(), `${server.url}game/${game}`);
  await ada.setHidden(false);
  assert.equal((await ada.done("look")).on, true);
});

test("the worker shows one notification a game, and opens it if no tab is there", PATIENT, async (t) => {
  const root = `http://127.0.0.1:${await nginx(t, await serve(t))}/games/ttt/`;
  const page = await visit(t, root, ALLOWED);
  const push = (game, body) => deliver(page, JSON.stringify({ kind: "turn", game, title: "Bob", body }));
  await push("game00000001", "first");
  await notified(page, "Bob: first");
  await push("game00000001", "second");
  await notified(page, "Bob: second");
  await page.goto(new URL("/elsewhere", root).href);
  assert.equal(await tap(page), `${root}game/game00000001`);

  await page.goto(root);
  await push("game00000002", "third");
  await deliver(page, "not JSON");
  await notified(page, "Bob: third", "Noughts: One of your games has news.");
});

test(
  "the subscription is sent at each welcome, anew for another player or key, and ends",
  PATIENT,
  async (t) => {
    const service = await pushService(t);
    const server = await serve(t, ...service.flags);
    const [ada, bob, cy] = await wireFriends(server, "Ada", "Bob", "Cy");
    const game = await friendlyGame(ada, bob, [], { days: 2 });
    const page = await visitAs(t, ada, `${server.url}game/${game}`, equipped(service));
    const subscribed = async () => (await page.done("notify")).subscription.endpoint.split("/").at(-1);
    await page.push("Notify me");
    assert.equal(await subscribed(), "1");
    await page.sees("You will be told");
    await page.reload();
    assert.equal(await subscribed(), "1");

    await useKey(page, cy.token);
    assert.equal(await subscribed(), "2");
    await page.setHidden(true);
    await page.done("look");
    await cy.ask({ type: "look", on: false });
    await challenge(bob, cy);
    assert.equal((await service.next()).subscription, 2);

    const key = Buffer.alloc(65, 4).toString("base64url");
    await page.route("**/api/push?*", (route) => route.fulfill({ json: { key } }));
    await page.reload();
    assert.equal(await subscribed(), "3");
    await page.push("Turn notifications off");
    assert.match((await page.done("notify")).endpoint, /\/3$/);
    await page.waitForFunction(() => !localStorage.serverKey);
    await page.button("Turn notifications on").waitFor();
  },
);

test("an iPhone is told to add the page to the Home Screen, until it says not now", PATIENT, async (t) => {
  const asSafari = () => {
    delete window.PushManager;
    navigator.standalone = false;
  };
  const prepare = (page) => page.addInitScript(asSafari);
  const page = await visit(t, (await serve(t)).url, { ...PHONE, prepare });
  await page.invite();
  await page.sees("first add this page to the Home Screen");
  await page.push("Not now");
  await page.getByText("Home Screen").waitFor({ state: "detached" });
  await page.getByTitle("Your profile").click();
  await page.sees("first add this page to the Home Screen");
});

test("plain http is offered nothing", PATIENT, async (t) => {
  const server = await serve(t);
  const page = await visit(t, `http://${LAN_HOST}:${server.port}/`, { ...PHONE, userAgent: "iPhone" });
  await page.invite();
  await page.getByRole("img", { name: /QR code/ }).evaluate((image) => image.decode());
  assert.doesNotMatch(await page.locator("main").innerText(), /be told|notif/i);
  await page.getByTitle("Your profile").click();
  await page.heading("Your player");
  assert.doesNotMatch(await page.locator("main").innerText(), /be told|notif/i);
});

// People with a browser. Any script error, policy violation or request elsewhere fails their test.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launchChromium } from "./chromium.js";
import { startServer } from "./server.js";

/** Leads to loopback, but to the browser it is an insecure origin like any LAN address. */
export const LAN_HOST = "noughts.test";
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1200, height: 760 } };

const browser = await launchChromium(
  `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
);
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);

after(() => {
  // Node would wait for ever for whatever a test has left open.
  setTimeout(() => {
    console.error("Still open after the last test:", process.getActiveResourcesInfo());
    process.exit(1);
  }, PATIENCE_MS).unref();
  return browser.close();
});

const scenes = new WeakMap();

/** Closes all that a test opened before it judges, since a hook that fails skips those after it. */
function sceneOf(t) {
  if (!scenes.has(t)) {
    const scene = { closers: [], faults: [] };
    scenes.set(t, scene);
    const closeAll = async () => {
      for (const close of scene.closers.reverse()) {
        try {
          await close();
        } catch (error) {
          scene.faults.push(error.stack);
        }
      }
      assert.deepEqual(scene.faults, []);
    };
    t.after(closeAll, { timeout: 120_000 });
  }
  return scenes.get(t);
}

export function atEnd(t, close) {
  sceneOf(t).closers.push(close);
}

export async function serve(t, ...flags) {
  const server = await startServer(...flags);
  atEnd(t, () => server.stop());
  return server;
}

/** Someone new opens an address. `prepare` may set their page up first, and `neighbours` may be visited too. */
export async function visit(t, url, { prepare, neighbours = [], ...device } = {}) {
  const { faults } = sceneOf(t);
  const context = await browser.newContext({ ...DESKTOP, reducedMotion: "reduce", ...device });
  atEnd(t, () => context.close());
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "console",
    (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()),
  );
  const origins = [url, ...neighbours].map((allowed) => new URL(allowed).origin);
  context.on(
    "request",
    (request) => origins.includes(new URL(request.url()).origin) || faults.push(request.url()),
  );
  return openTab(context, url, prepare);
}

export async function openTab(context, url, prepare) {
  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(url);
  const cell = (name) => page.locator(`[role=gridcell][aria-label^="${name},"]`);
  const named = (role, name) => page.getByRole(role, { name, exact: typeof name === "string" });
  return Object.assign(page, {
    cell,
    button: (name) => named("button", name),
    push: (name) => named("button", name).click(),
    follow: (name) => named("link", name).click(),
    /** Picks one of the choices, which may be folded away. */
    async pick(name) {
      const radio = page.getByRole("radio", { name, exact: true, includeHidden: true });
      await radio.waitFor({ state: "attached" });
      if (await radio.isHidden()) await page.locator("details", { has: radio }).locator("summary").click();
      await radio.check();
    },
    /** Pushes one of a table's lesser buttons, which a phone shows on request. */
    async more(name) {
      await page.locator(".table").waitFor();
      if ((await page.button("More").isVisible()) && (await page.button(name).isHidden()))
        await page.push("More");
      await page.push(name);
    },
    /** Takes an entry of the top bar's menu. */
    async menu(name) {
      await page.push("Menu");
      await page.getByRole("navigation", { name: "Site" }).getByText(name, { exact: true }).click();
      if (await page.locator(".backdrop").count()) await page.keyboard.press("Escape");
    },
    heading: (name) => named("heading", name).waitFor(),
    sees: (text) => page.locator("main, .offline, .notices").getByText(text).first().waitFor(),
    hears: (text) => named("log", "Announcements").getByText(text).first().waitFor(),
    shows: (name, mark) => page.locator(`[role=gridcell][aria-label^="${name}, ${mark}"]`).waitFor(),
    /** Clicks a cell once it may be played. */
    play: (name) => cell(name).click(),
    async enter(label, text) {
      await named("textbox", label).fill(text);
      await page.keyboard.press("Enter");
    },
    /** Waits until the page is signed in, and gives the player's id. */
    async playerId() {
      return (await page.getByTitle("Your profile").getAttribute("href")).split("/").at(-1);
    },
    async rename(name) {
      await page.getByTitle("Your profile").click();
      await page.enter("Your name", name);
      await page.sees(`You are now ${name}.`);
      await page.follow("Noughts");
    },
    /** Has the tab say that it is hidden or shown, which a browser without a window never does. */
    setHidden: (hidden) =>
      page.evaluate((hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, hidden),
    notices: () => page.locator(".notice").allTextContents(),
    /** Waits until this is the one notice. It looks once, since a notice soon goes. */
    hasOnlyNotice: (text) => page.locator(".notice:only-child", { hasText: text }).waitFor(),
    /** Waits until all of an element is in the window, without scrolling to it. */
    async hasInView(locator) {
      const isInView = (element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight + 1;
      };
      await page.waitForFunction(isInView, await locator.elementHandle());
    },
    hasFocusOn: (locator) => locator.and(page.locator(":focus")).waitFor(),
    titled: (title) => page.waitForFunction((title) => document.title === title, title),
    /** Gives the link. If the page asks for a name, it gets this one. */
    async invite(name = "") {
      const link = page.getByLabel("Invite link", { exact: true });
      await page.push(/^Invite a friend/);
      await link.or(page.button("Skip")).waitFor();
      if (await link.isHidden()) await page.enter("Your name", name);
      return link.inputValue();
    },
  });
}

/** Ada invites Bob, who sits down as O. */
export async function twoFriends(t, url, setUp) {
  const ada = await visit(t, url);
  await setUp?.(ada);
  const invite = await ada.invite("Ada");
  const bob = await visit(t, invite);
  await bob.enter("Your name", "Bob");
  await Promise.all([ada.heading("Your turn"), bob.heading("Ada to move")]);
  return { ada, bob, invite };
}

/** Opens an address in a browser that already has this player's key. */
export function visitAs(t, player, url, { prepare, ...options } = {}) {
  async function signIn(page) {
    await page.addInitScript((token) => {
      if (location.protocol !== "about:") localStorage["noughts:1:/:player"] ??= JSON.stringify({ token });
    }, player.token);
    await prepare?.(page);
  }
  return visit(t, url, { ...options, prepare: signIn });
}

/** Two pages play these cells in turn. */
export async function playOut(first, second, cells) {
  for (const [ply, cell] of cells.split(" ").entries()) await [first, second][ply % 2].play(cell);
}

/** Carries a player into this browser by their key. */
export async function useKey(page, key) {
  await page.getByTitle("Your profile").click();
  await page.enter("Key from another device", key);
  await page.push(/^Play as /);
  await page.heading("Your player");
}

/** `sent` gathers what a page sends, once `prepare` is among the options of its visit. */
export function sentMessages() {
  const sent = [];
  const prepare = (page) =>
    page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload))));
  return { sent, prepare };
}

// The page finds its way back after a reload, a broken link or a restart.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, playOut, serve, twoFriends, visit } from "./support/browser.js";
import { faultyLink } from "./support/proxy.js";
import { friendlyGame, wirePlayer } from "./support/wire.js";

/** The page plays X through a link that can fail; Bob plays O directly. Each has moved once. */
async function gameOverFaultyLink(t, server, options) {
  const link = await faultyLink(t, server);
  const bob = await wirePlayer(server, { name: "Bob" });
  const { game, invite } = await bob.create({ mark: "o" });
  const page = await visit(t, `${link.url}join/${invite}`, options);
  await page.push("Play");
  await page.play("a1");
  await bob.until(({ moves }) => moves?.length === 1);
  await bob.ask({ type: "move", game, ply: 1, cell: 4 });
  await page.shows("b2", "O");
  return { link, bob, game, invite, page };
}

test("a game goes on through a reload and a killed server", async (t) => {
  const server = await serve(t);
  const { ada, bob } = await twoFriends(t, server.url);
  await playOut(ada, bob, "a1 a2");
  await ada.shows("a2", "O");
  await bob.reload();
  await bob.shows("a2", "O");

  await server.stop();
  await ada.sees("Offline");
  await ada.play("b1");
  await ada.shows("b1", "X");
  await ada.heading("Move not sent yet");
  await server.start();
  await playOut(bob, ada, "b2 c1");
  await bob.heading("Ada wins");
  assert.equal(await ada.getByText("Offline").count(), 0);
});

test("a link that dies silently is noticed, and the move lost in it is sent again", async (t) => {
  const { link, bob, page } = await gameOverFaultyLink(t, await serve(t), {
    prepare: (page) => page.clock.install(),
  });
  link.stall();
  await page.play("c3");
  await page.shows("c3", "X");
  await page.clock.runFor(13_000);
  await bob.until(({ board }) => board === "x...o...x");
  await page.heading("Bob to move");
});

test("retries wait longer and longer, by chance, and a phone that wakes tries at once", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.url, { prepare: (page) => page.clock.install() });
  await page.sees("1 online");
  const waits = await page.evaluateHandle(() => {
    const [waits, setTimeout] = [[], window.setTimeout];
    // Retries are the only timers of no whole length. They are held, so that only waking can connect.
    window.setTimeout = (action, ms) => (Number.isInteger(ms) ? setTimeout(action, ms) : -waits.push(ms));
    return waits;
  });
  const wake = () => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await server.stop();
  for (const [failures, longest] of [400, 800, 1600, 3200, 6400, 8000, 8000].entries()) {
    if (failures > 0) await wake();
    const wait = await (
      await page.waitForFunction(([waits, failures]) => waits[failures], [waits, failures])
    ).jsonValue();
    assert.ok(wait >= longest / 2 && wait < longest, `${wait} ms after ${failures} failures`);
  }
  await server.start();
  await wake();
  await page.getByText("Offline. Retrying").waitFor({ state: "detached" });
});

test("a spectator watches again and a seeker seeks again", async (t) => {
  const server = await serve(t, "--bot-after", "10m");
  const link = await faultyLink(t, server);
  const [ada, bob, cy] = await Promise.all(["Ada", "Bob", "Cy"].map((name) => wirePlayer(server, { name })));
  const game = await friendlyGame(ada, bob, [0]);
  const page = await visit(t, link.url);
  await page.push(/^Quick match/);
  await page.heading("Looking for an opponent");
  await page.follow("Watch Ada against Bob");
  await page.shows("a1", "X");

  link.cut();
  await page.sees("Offline");
  await bob.ask({ type: "move", game, ply: 1, cell: 4 });
  link.mend();
  await page.shows("b2", "O");
  await cy.ask({ type: "seek", bot: "none" });
  await page.sees("Rated");
  await page.sees("Cy");
});

test("a game that ended meanwhile is shown with its ending", async (t) => {
  const server = await serve(t, "--grace", "200ms");
  const { link, bob, game, page } = await gameOverFaultyLink(t, server);
  await page.goto("about:blank");
  await bob.until(({ type, x }) => type === "presence" && x === "gone");
  await bob.ask({ type: "claim", game });
  await page.goto(link.url);
  await page.sees("Your game against Bob ended while you were away. Bob wins. You were away too long.");
  await page.follow("See the game");
  await page.heading("Bob wins");
});

test("a player whose seat the bot took is told, and their unsent move is taken back", async (t) => {
  const { link, bob, game, page } = await gameOverFaultyLink(t, await serve(t, "--grace", "200ms"));
  link.cut();
  await page.sees("Offline");
  await page.play("b3");
  await bob.until(({ type, x }) => type === "presence" && x === "gone");
  await bob.ask({ type: "add_bot", game, level: "easy" });
  link.mend();
  await page.sees("the bot took your seat");
  await page.shows("c3", "X");
  await page.shows("b3", "empty");
});

test("a player on a phone takes their key from an address that is gone to the server's new one", async (t) => {
  const server = await serve(t);
  const permissions = ["clipboard-read", "clipboard-write"];
  const { link, bob, invite, page } = await gameOverFaultyLink(t, server, { ...PHONE, permissions });
  link.cut();
  await page.sees("Offline");
  await page.getByTitle("Your profile").tap();
  await page.push("Copy key");
  await page.sees("Key copied.");

  const moved = await visit(t, `${server.url}join/${invite}`, PHONE);
  await moved.follow("It is my game: use my key");
  await moved.enter("Key from another device", await page.evaluate(() => navigator.clipboard.readText()));
  await moved.push(/^Play as /);
  await moved.follow(/^(Next|Your game)/);
  await moved.play("c3");
  await bob.until(({ board }) => board === "x...o...x");
});

test("a page that outlives an upgrade offers to reload", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.url);
  await page.sees("1 online");
  await page.route("**/page.js", (route) => route.fulfill({ status: 404 }));
  await server.stop();
  await server.start();
  await page.sees("Noughts has been updated.");
});

test("the page works where the browser refuses to store anything", async (t) => {
  const refuse = () => {
    for (const area of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, area, {
        get: () => {
          throw new DOMException("", "SecurityError");
        },
      });
  };
  const server = await serve(t);
  const { link, page } = await gameOverFaultyLink(t, server, {
    prepare: (page) => page.addInitScript(refuse),
  });
  link.cut();
  link.mend();
  await page.play("c3");
  await page.heading("Bob to move");
});

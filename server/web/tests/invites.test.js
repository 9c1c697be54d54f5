// From a link to a seat, wherever the page is served.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LAN_HOST, openTab, playOut, serve, twoFriends, visit } from "./support/browser.js";
import { nginx } from "./support/proxy.js";
import { wirePlayer } from "./support/wire.js";

test("opening an invite takes no seat, and one tap does", async (t) => {
  const server = await serve(t);
  const ada = await wirePlayer(server, { name: "Ada" });
  const { url, game } = await ada.create({ private: true, mark: "o" });
  const bob = await visit(t, `${url.toLowerCase()}).?utm_source=chat`);
  await bob.heading("Ada invites you to play");
  assert.equal((await (await fetch(`${server.url}api/games/${game}`)).json()).status, "waiting");

  const slow = await visit(t, server.url);
  await slow.enter(/^Have an invite/, ` <${url}>. `);
  await slow.heading("Ada invites you to play");
  await bob.push("Play");
  await bob.play("b2");
  await ada.until(({ board }) => board === "....x....");
  await slow.heading("This invite has been used");
  await slow.goto(`${server.url}join/AAAA-AAAA`);
  await slow.heading("No such invite");
});

test("one's own invite offers the other seat to a second player", async (t) => {
  const first = await visit(t, (await serve(t)).url);
  const second = await openTab(first.context(), await first.invite());
  await second.push("Sit down as a second player");
  await second.enter("Your name", "Second");
  await playOut(first, second, "a1 b2");
  await first.shows("b2", "O");
  await Promise.all([first.reload(), second.reload()]);
  await playOut(first, second, "c3 c1");
  await first.shows("c1", "O");
});

test("markup in names and chat stays text", async (t) => {
  const server = await serve(t);
  const [name, text] = ["<img src=x onerror=f()>", "<script>f()</script><b>&amp;</b>"];
  const mallory = await wirePlayer(server, { name });
  const { game } = await mallory.create();
  const page = await visit(t, server.url);
  await page.sees(name);
  await page.push(/^Play <img/);
  await page.push("Skip");
  await page.heading("<img src=x on… to move");
  await mallory.ask({ type: "chat", game, text });
  await page.sees(text);
  assert.equal(await page.locator("body img, body script, .said b").count(), 0);
  assert.equal(await page.title(), "<img src=x on… to move · Noughts");
  await page.follow(name);
  await page.heading(name);
});

test("it works behind nginx under a prefix, on plain http at a LAN address", async (t) => {
  const server = await serve(t);
  const base = `http://${LAN_HOST}:${await nginx(t, server)}/games/ttt/`;
  const ada = await visit(t, base.slice(0, -1));
  assert.deepEqual(await ada.evaluate(() => [isSecureContext, "clipboard" in navigator]), [false, false]);

  const invite = await ada.invite();
  assert.match(invite, new RegExp(`^${base}join/\\w{4}-\\w{4}$`));
  const qr = ada.getByRole("img", { name: /QR code/ });
  await qr.evaluate((image) => image.decode());
  assert.equal(new URL(await qr.getAttribute("src")).searchParams.get("base"), base);
  await ada.push("Copy link");
  await ada.sees("Link copied.");
  await ada.follow("Noughts");
  await ada.getByLabel(/^Have an invite/).press("ControlOrMeta+V");
  assert.equal(await ada.getByLabel(/^Have an invite/).inputValue(), invite);

  const bob = await visit(t, invite);
  await bob.push("Play");
  // Her cursor is still in a field, so the game does not take the screen from her.
  await ada.follow("Go to the game");
  await playOut(ada, bob, "a1 a2 b1 b2 c1");
  await ada.follow("Review");
  await ada.reload();
  await ada.sees("Judged against perfect play.");
});

test("on the server's own machine the invite carries the public address", async (t) => {
  const server = await serve(t, "--public-url", `http://${LAN_HOST}/play`);
  const page = await visit(t, server.url);
  assert.match(await page.invite(), new RegExp(`^http://${LAN_HOST}/play/join/`));
});

test("back and forward move between the lobby and the game", async (t) => {
  const { ada, bob } = await twoFriends(t, (await serve(t)).url);
  await ada.goBack();
  await ada.heading("Play someone, anywhere");
  await ada.sees("Your turn");
  await ada.goForward();
  await ada.play("b2");
  await bob.shows("b2", "X");
});

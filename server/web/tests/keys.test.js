// A player is never lost: refused keys, the cookie, and sign-in links.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { LAN_HOST, PHONE, atEnd, serve, twoFriends, visit, visitAs } from "./support/browser.js";
import { listen, nginx } from "./support/proxy.js";
import { scratchFolder } from "./support/server.js";
import { friendlyGame, wireFriends, wirePlayer } from "./support/wire.js";

/** Does this, and waits for the page to have its cookie set. */
async function withCookie(page, deed) {
  const isSet = async (response) => Boolean(await response.headerValue("set-cookie"));
  await Promise.all([page.waitForResponse(isSet), deed()]);
}

async function clearStorage(page) {
  await page.evaluate(() => localStorage.clear());
  await page.reload();
}

async function signInCode(player) {
  await player.ask({ type: "handover" });
  return (await player.until(({ type }) => type === "handover")).code;
}

test("after a start with the wrong data the player is back by themselves, with their game", async (t) => {
  const server = await serve(t);
  const { ada } = await twoFriends(t, server.url);
  const [id, right, wrong] = [await ada.playerId(), server.data, scratchFolder()];
  const restart = async (data) => {
    await server.stop();
    server.data = data;
    await server.start();
  };
  await restart(wrong);
  await ada.sees("Your key is kept");
  const standIn = await ada.playerId();
  assert.notEqual(standIn, id);
  await ada.reload();
  assert.equal(await ada.playerId(), standIn);

  await restart(right);
  await ada.sees("Welcome back, Ada.");
  await ada.play("b2");
  await ada.heading("Bob to move");
  await restart(wrong);
  await ada.sees("Your key is kept");
  assert.equal(await ada.playerId(), standIn);
});

test("a deleted player's name does not come back from a second browser", async (t) => {
  const server = await serve(t);
  const ada = await wirePlayer(server, { name: "Adalovelace" });
  const page = await visit(t, `${server.url}healthz`);
  // As the first release stored it, with the name.
  const stored = JSON.stringify({ token: ada.token, name: "Adalovelace" });
  await page.evaluate((stored) => localStorage.setItem("noughts:1:/:player", stored), stored);
  ada.ask({ type: "forget" }).catch(() => {});
  await ada.until(({ type }) => type === "forgotten");
  await page.goto(server.url);
  await page.getByTitle("Your profile").click();
  await page.sees("A player whom this server does not know");
  const held = await page.evaluate(() => document.body.innerHTML + JSON.stringify(localStorage));
  assert.doesNotMatch(held, /Adalovelace/);
});

test("the player outlives the clearing of script storage, also under a prefix on plain http", async (t) => {
  const server = await serve(t);
  const port = await nginx(t, server);
  const page = await visit(t, `http://${LAN_HOST}:${port}/games/ttt/`);
  await withCookie(page, () => page.reload());
  const id = await page.playerId();
  const [{ path, httpOnly, sameSite, secure, expires }, ...more] = await page.context().cookies();
  assert.deepEqual(
    [path, httpOnly, sameSite, secure, more],
    [`/games/ttt/api/keys/http_${LAN_HOST}_${port}`, true, "Strict", false, []],
  );
  assert.ok(expires > Date.now() / 1000 + 365 * 86_400);
  await clearStorage(page);
  assert.equal(await page.playerId(), id);
});

test("a cookie that cannot be read just now is not overwritten", async (t) => {
  const page = await visit(t, (await serve(t)).url);
  await withCookie(page, () => page.reload());
  const id = await page.playerId();
  await page.route("**/cookie?*", (route) =>
    route.request().postDataJSON().keys ? route.continue() : route.abort(),
  );
  await clearStorage(page);
  assert.notEqual(await page.playerId(), id);
  await page.unrouteAll();
  await page.reload();
  assert.equal(await page.playerId(), id);
});

test("deleting the player takes their key out of the cookie", async (t) => {
  const page = await visit(t, (await serve(t)).url);
  await withCookie(page, () => page.reload());
  const id = await page.playerId();
  const cookies = async () => JSON.stringify(await page.context().cookies());
  assert.ok((await cookies()).includes(id));
  await page.getByTitle("Your profile").click();
  await page.push("Delete my player");
  await withCookie(page, () => page.push("Delete for good"));
  assert.ok(!(await cookies()).includes(id));
});

test("another port of the host is not sent the cookie, and its page cannot read, set or play with it", async (t) => {
  const server = await serve(t);
  const sent = [];
  const neighbour = createServer((request, response) => {
    sent.push(request.headers.cookie);
    response.setHeader("content-type", "text/html").end("<title>Next door</title>");
  });
  const nextDoor = `http://127.0.0.1:${await listen(neighbour)}/`;
  atEnd(t, () => neighbour.close());
  const other = await wirePlayer(server, {});
  const page = await visit(t, server.url, { neighbours: [nextDoor] });
  await withCookie(page, () => page.reload());
  const id = await page.playerId();

  await page.goto(nextDoor);
  const route = `${server.url}api/keys/http_127.0.0.1_${server.port}/cookie`;
  const got = await page.evaluate(
    async ([route, key]) => {
      const post = (body, options) =>
        fetch(route, { method: "POST", credentials: "include", body: JSON.stringify(body), ...options }).then(
          (response) => response.text(),
          () => "",
        );
      const json = { headers: { "Content-Type": "application/json" } };
      const read = [await post({}, json), await post({}), document.cookie];
      await post({ keys: [key] }, json);
      await post({ keys: [key] }, { mode: "no-cors" });
      for (const path of ["/", new URL(".", route).pathname.slice(0, -1)])
        document.cookie = `noughts-keys=${key}; path=${path}`;
      const socket = new WebSocket(new URL("/ws", route.replace("http", "ws")));
      socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1 }));
      const { data } = await new Promise((resolve) => (socket.onmessage = resolve));
      return { read, player: JSON.parse(data).player.id };
    },
    [route, other.token],
  );
  assert.deepEqual(got.read, ["", "", ""]);
  assert.notEqual(got.player, id);
  assert.ok(sent.length > 0 && !sent.join().includes(id));
  await page.goto(`${server.url}healthz`);
  await page.evaluate(() => localStorage.clear());
  await page.goto(server.url);
  assert.equal(await page.playerId(), id);
});

test("the cookie is secure on https, and a request that is not the page's own is refused", async (t) => {
  const server = await serve(t);
  const { token } = await wirePlayer(server, {});
  const post = (body, headers) =>
    fetch(`${server.url}api/keys/https_${LAN_HOST}/cookie`, {
      method: "POST",
      headers: { origin: `https://${LAN_HOST}`, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
  const cookie = async (keys) => (await post({ keys })).headers.get("set-cookie");
  const flags = "HttpOnly; SameSite=Strict; Secure";
  assert.equal(await cookie([token]), `__Http-noughts-keys=${token}; Max-Age=34560000; ${flags}`);
  assert.equal(await cookie([]), `__Http-noughts-keys=; Max-Age=0; ${flags}`);
  const read = await post({}, { cookie: `a=caf\xe9; __Http-noughts-keys=junk.${token}` });
  assert.deepEqual([await read.json(), read.headers.get("cache-control")], [{ keys: [token] }, "no-store"]);

  for (const [status, body, headers] of [
    [403, {}, { origin: `https://${LAN_HOST}:8443` }],
    [403, {}, { origin: "null" }],
    [403, {}, { "sec-fetch-site": "same-site" }],
    [400, {}, { "content-type": "text/plain" }],
    [400, { keys: ["x; Path=/"] }],
    [400, { keys: Array(9).fill(token) }],
    [413, { keys: Array(90).fill(token) }],
  ]) {
    const response = await post(body, headers);
    assert.deepEqual([response.status, response.headers.get("set-cookie")], [status, null]);
  }
});

test("a key over a player who has games warns first, and the old player can be had back", async (t) => {
  const server = await serve(t);
  const { ada } = await twoFriends(t, server.url);
  const cy = await wirePlayer(server, { name: "Cy" });
  await ada.getByTitle("Your profile").click();
  await ada.enter("Key from another device", cy.token);
  await ada.sees("You are Ada here, with 1 unfinished game.");
  await ada.push("Play as Cy");
  await ada.heading("Cy");
  await ada.reload();
  await ada.push("Switch to Ada");
  await ada.push("Play as Ada");
  await ada.follow(/^(Next|Your game)/);
  await ada.play("b2");
  await ada.heading("Bob to move");
});

test("a sign-in link carries the player to a phone once, and its code is in no request's address", async (t) => {
  const server = await serve(t);
  const { ada } = await twoFriends(t, server.url);
  const addresses = [];
  const prepare = (page) => page.on("request", (request) => addresses.push(request.url().split("#")[0]));
  prepare(ada);
  await ada.getByTitle("Your profile").click();
  await ada.push("Get a sign-in link");
  await ada.getByRole("img", { name: "QR code of the sign-in link" }).waitFor();
  const link = await ada.getByLabel("Sign-in link", { exact: true }).inputValue();
  const [, code] = link.match(new RegExp(`^${server.url}#handover=(\\w{24})$`));

  const phone = await visit(t, `${link.toUpperCase()}).`, { ...PHONE, prepare });
  await phone.sees("You are signed in as Ada.");
  assert.equal(phone.url(), server.url);
  await phone.follow("Next game (1)");
  await phone.play("b2");
  await phone.heading("Bob to move");

  await phone.goto(link);
  await phone.sees("Their turn");
  assert.equal(await phone.locator(".notice").count(), 0);
  const late = await visit(t, link);
  await late.sees("That sign-in link has been used or is too old");
  assert.notEqual(await late.playerId(), await phone.playerId());
  await late.goto(link.slice(0, -5));
  await late.sees("That sign-in link is cut short.");
  assert.ok(addresses.length > 0 && !addresses.join().toLowerCase().includes(code));
});

test("a host's link seats a guest at their game, and asks first over a player who has games", async (t) => {
  const server = await serve(t);
  const [ada, bob, cy] = await wireFriends(server, "Ada", "Bob", "Cy");
  const game = await friendlyGame(ada, bob, [0]);
  await cy.create({ private: true });
  const link = `${server.url}game/${game}#handover=${await signInCode(bob)}`;
  const page = await visitAs(t, cy, link);
  await page.heading("Sign in as Bob?");
  await page.sees("You are Cy here, with 1 unfinished game.");
  assert.equal(page.url(), `${server.url}game/${game}`);
  await page.push("Stay Cy");
  await page.heading("Bob to move");

  await page.goto(link);
  await page.push("Play as Bob");
  await page.play("b2");
  await ada.until(({ board }) => board === "x...o....");
  await page.getByTitle("Your profile").click();
  await page.button("Switch to Cy").waitFor();
});

test("a pasted sign-in link works, unless it is for another address", async (t) => {
  const server = await serve(t);
  const [ada] = await wireFriends(server, "Ada");
  const code = await signInCode(ada);
  const page = await visit(t, server.url);
  await page.sees("online");
  await page.enter(/^Have an invite/, `http://${LAN_HOST}/#handover=${code}`);
  await page.sees("That sign-in link is for another address.");
  await page.enter(/^Have an invite/, ` <${server.url}#handover=${code}>`);
  await page.sees("You are signed in as Ada.");
});

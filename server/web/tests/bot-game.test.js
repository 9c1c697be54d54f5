// An unfinished game against the bot is not ended for a new one without a question.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visit } from "./support/browser.js";

const QUESTION = "Your game against the bot is unfinished";

/** Ada has moved against the bot, and is back in the lobby. */
async function begun(t, setUp) {
  const server = await serve(t, "--bot-after", "0s");
  const page = await visit(t, server.url, PHONE);
  await setUp?.(page);
  await page.push(/^Play the bot/);
  await page.play("b2");
  await page.hears("Medium bot played");
  const url = page.url();
  const status = async () => (await (await fetch(url.replace("/game/", "/api/games/"))).json()).status;
  await page.follow("Noughts");
  return { page, url, status };
}

test("the lobby asks, and the game can be gone back to or given up", async (t) => {
  const { page, url, status } = await begun(t);
  await page.push(/^Play the bot/);
  await page.heading(QUESTION);
  await page.hasInView(page.button("Start a new one"));
  await page.follow("Go back to it");
  await page.shows("b2", "X");
  assert.deepEqual([page.url(), await status()], [url, "playing"]);

  await page.follow("Noughts");
  await page.push(/^Play the bot/);
  await page.push("Start a new one");
  await page.shows("b2", "empty");
  assert.equal(await status(), "over");

  // This one has no move of hers.
  const unmoved = page.url();
  await page.follow("Noughts");
  await page.push(/^Play the bot/);
  await page.heading("Your turn");
  assert.notEqual(page.url(), unmoved);
});

test("a quick match, an invite's seat and a rematch ask too", async (t) => {
  let earlier;
  const { page, status } = await begun(t, async (page) => {
    await page.push(/^Play the bot/);
    await page.push("Abort");
    await page.push("Yes, abort");
    await page.heading("Game aborted");
    earlier = page.url();
    await page.follow("Lobby");
  });
  const refuse = async (label) => {
    await page.push(label);
    await page.heading(QUESTION);
    await page.push("Cancel");
    assert.equal(await status(), "playing");
  };
  await refuse(/^Quick match/);
  await page.invite();
  await refuse("Give the bot the seat");
  await page.follow("Play meanwhile");
  await refuse(/^Play the bot/);
  await page.goto(earlier);
  await refuse(/^(Rematch|Play again)$/);
  await page.push("Other terms");
  await refuse("Play");
});

test("a tap before the page has its list of games asks too", async (t) => {
  const { page, status } = await begun(t);
  let greet;
  const greeting = new Promise((resolve) => (greet = resolve));
  await page.routeWebSocket(/ws$/, (socket) =>
    socket.onMessage((hello) => greet(() => socket.connectToServer().send(hello))),
  );
  await page.reload();
  const letThrough = await greeting;
  await page.push(/^Play the bot/);
  letThrough();
  await page.heading(QUESTION);
  assert.equal(await status(), "playing");
});

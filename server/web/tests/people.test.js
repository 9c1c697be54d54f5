// What the page says of other players is true, and tells namesakes apart.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, sentMessages, serve, visitAs } from "./support/browser.js";
import { X_WINS, challenge, friendlyGame, wireFriends } from "./support/wire.js";

const tagged = (name, { id }) => `${name} #${id.slice(0, 4)}`;

for (const name of ["Bob", "b\u043eb."]) {
  test(`a stranger called ${name} is told from the friend Bob in the list, the challenge and the game`, async (t) => {
    const server = await serve(t);
    const [ada, bob, stranger, cy] = await wireFriends(server, "Ada", "Bob", name, "Cy");
    await friendlyGame(ada, bob, [], { days: 1 });
    await friendlyGame(ada, cy, [], { days: 2 });
    await friendlyGame(ada, cy, [], { days: 3 });
    const page = await visitAs(t, ada, server.url, PHONE);
    await page.titled("(3) Your turn · Noughts");
    const names = () => page.locator(".yours strong").allTextContents();
    assert.deepEqual(await names(), ["Bob", "Cy", "Cy"]);

    const game = await challenge(stranger, ada);
    const shown = tagged(name, stranger);
    await page.sees(`${shown} challenges you.`);
    assert.deepEqual(await names(), [shown, tagged("Bob", bob), "Cy", "Cy"]);
    await page.goto(`${server.url}game/${game}`);
    await page.heading(`${shown} challenges you`);
    await page.sees(`You have never finished a game with this ${shown}.`);
    await page.push("Accept");
    await page.heading(`${shown} to move`);
    await stranger.ask({ type: "chat", game, text: "It is me" });
    await page.sees(`${shown}: It is me`);
    await page.follow(shown);
    await page.heading(shown);
  });
}

test("a profile owns up to leaving private games out, and counts no game under way", async (t) => {
  const server = await serve(t);
  const [ada, bob, cy] = await wireFriends(server, "Ada", "Bob", "Cy");
  await friendlyGame(ada, bob, X_WINS, { private: true });
  await friendlyGame(ada, cy, [0, 4], { days: 1 });
  const page = await visitAs(t, ada, `${server.url}player/${bob.id}`, PHONE);
  await page.sees("1 win");
  await page.sees("Private games are not listed.");
  assert.doesNotMatch(await page.locator("main").innerText(), /No finished games/);
  await page.goto(`${server.url}player/${cy.id}`);
  await page.sees("No game has finished yet.");
});

test("blocking and hiding claim no more than they do", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  await friendlyGame(ada, bob, [0], { days: 1 });
  const page = await visitAs(t, ada, `${server.url}player/${bob.id}`, PHONE);
  await page.push("Block Bob");
  await page.sees(/no new games.*A game in play goes on/);
  await page.push("Unblock Bob");
  await page.sees("no longer blocked");
  assert.equal((await page.notices()).length, 1);
  await page.menu("People");
  await page.push("Hide me");
  await page.sees("Your profile and public games still show");
});

test("a double tap sends one report", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, []);
  const { sent, prepare } = sentMessages();
  const page = await visitAs(t, ada, `${server.url}game/${game}`, { ...PHONE, prepare });
  await page.more("Report");
  await page.button("Send the report").evaluate((button) => [button.click(), button.click()]);
  await page.sees("Your report is with the server’s operator.");
  assert.equal(sent.filter(({ type }) => type === "report").length, 1);
});

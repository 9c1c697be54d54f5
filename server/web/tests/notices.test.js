// A notice says whom it is about, and goes once it is no longer true.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visitAs } from "./support/browser.js";
import { X_WINS, challenge, friendlyGame, wireFriends } from "./support/wire.js";

/** Ada's page, whose notices do not time out. */
async function atLobby(t) {
  const server = await serve(t);
  const [ada, bob, cy] = await wireFriends(server, "Ada", "Bob", "Cy");
  const prepare = (page) =>
    page.addInitScript(() => {
      const { setTimeout } = window;
      window.setTimeout = (action, ms) => (ms === 5000 ? 0 : setTimeout(action, ms));
    });
  const page = await visitAs(t, ada, server.url, { ...PHONE, prepare });
  await page.sees("online");
  return { server, ada, bob, cy, page };
}

async function assertOnly(page, words) {
  await page.locator(".notice").getByText(words).waitFor();
  assert.equal((await page.notices()).length, 1);
}

test("a withdrawn challenge takes its call with it, and a new one the news of that", async (t) => {
  const { ada, bob, page } = await atLobby(t);
  const game = await challenge(bob, ada);
  await assertOnly(page, "Bob challenges you.");
  await bob.ask({ type: "resign", game });
  await assertOnly(page, "The challenge from Bob is off.");
  await challenge(bob, ada);
  await assertOnly(page, "Bob challenges you.");
  await page.follow("Next game (1)");
  await page.heading("Bob challenges you");
  assert.deepEqual(await page.notices(), []);
});

test("a game has one call, which goes when the move is made elsewhere", async (t) => {
  const { ada, bob, page } = await atLobby(t);
  const game = await friendlyGame(ada, bob, [0, 4], { days: 1 });
  await assertOnly(page, "Your turn against Bob.");
  await ada.ask({ type: "move", game, ply: 2, cell: 8 });
  await page.sees("Their turn · 1 day left");
  assert.deepEqual(await page.notices(), []);
});

test("games that ended meanwhile share a notice that names the opponents, until one is dismissed", async (t) => {
  const { server, ada, bob, cy, page } = await atLobby(t);
  const games = [];
  for (const other of [bob, cy]) games.push([other, await friendlyGame(ada, other, [0, 4], { days: 1 })]);
  await page.titled("(2) Your turn · Noughts");
  await page.goto("about:blank");
  for (const [other, game] of games) await other.ask({ type: "resign", game });
  await page.goto(server.url);
  await assertOnly(page, /^Your games against (Bob and Cy|Cy and Bob) ended while you were away/);
  await page.push("Dismiss the game against Bob");
  assert.deepEqual(await page.notices(), []);
});

test("an ended game's row has its result and no chat", async (t) => {
  const { ada, bob, page } = await atLobby(t);
  const game = await friendlyGame(ada, bob, [0, 4], { days: 1 });
  await bob.ask({ type: "chat", game, text: "Your go" });
  await page.sees("“Your go”");
  await bob.ask({ type: "resign", game });
  await page.locator(".yours").getByText("You win. Bob resigned.").waitFor();
  assert.doesNotMatch(await page.locator(".yours").innerText(), /Your go/);
});

test("a challenge that was declined meanwhile is reported by name, until there is a new one", async (t) => {
  const { server, ada, bob, page } = await atLobby(t);
  const game = await challenge(ada, bob, { variant: "gomoku" });
  await page.sees("Has not answered your challenge");
  await page.goto("about:blank");
  await bob.ask({ type: "turn_down", game });
  await page.goto(server.url);
  await assertOnly(page, "Bob did not accept your challenge (Gomoku · No clock).");
  await challenge(ada, bob);
  await page.sees("Has not answered your challenge");
  assert.deepEqual(await page.notices(), []);
});

test("a proposal's end says whose doing it was, the form keeps its choices, and Back leads to the game", async (t) => {
  const { server, ada, bob, page } = await atLobby(t);
  const game = await friendlyGame(ada, bob, X_WINS, { days: 1 });
  await page.goto(`${server.url}game/${game}`);
  await page.push("Other terms");
  await page.pick("Gomoku");
  await page.evaluate(() => history.back());
  await page.heading("You win");
  await page.push("Other terms");
  await page.push("Propose");
  await page.sees("You have proposed Gomoku");
  await bob.ask({ type: "turn_down", game });
  await assertOnly(page, "Bob did not accept your proposal of Gomoku");

  await page.push("Other terms");
  assert.ok(await page.getByRole("radio", { name: "Gomoku" }).isChecked());
  await page.button("Propose").press("Enter");
  await page.sees("You have proposed Gomoku");
  assert.deepEqual(await page.notices(), []);
  await page.push("Withdraw");
  await assertOnly(page, "You have withdrawn your proposal.");
  await page.button("Other terms").dispatchEvent("click");
  await page.button("Back").dispatchEvent("click");
  await page.waitForFunction(() => history.state === null);
  await page.goBack();
  await page.heading("Play someone, anywhere");
});

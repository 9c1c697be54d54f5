// On a phone, what is asked or said does not stay below the fold.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visit, visitAs } from "./support/browser.js";
import { X_WINS, friendlyGame, wireFriends } from "./support/wire.js";

async function table(t, options, cells = [0, 4]) {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, cells, options);
  const page = await visitAs(t, ada, `${server.url}game/${game}`, PHONE);
  await page.cell("a1").waitFor();
  return { ada, bob, game, page };
}

test("new chat is counted above the board until it has been seen", async (t) => {
  const { bob, game, page } = await table(t);
  const box = await page.cell("a1").boundingBox();
  for (const text of ["one", "two"]) await bob.ask({ type: "chat", game, text });
  await page.hasInView(page.button("2 new lines of chat"));
  assert.deepEqual(await page.cell("a1").boundingBox(), box);
  await page.push("2 new lines of chat");
  await page.hasInView(page.getByText("Bob two"));
  await page.button(/of chat$/).waitFor({ state: "detached" });

  await page.evaluate(() => scrollTo(0, 0));
  await page.reload();
  await bob.ask({ type: "chat", game, text: "three" });
  await page.hasInView(page.button("1 new line of chat"));
});

test("a draw offer comes into view without moving the board, and no stray key accepts it", async (t) => {
  const { bob, game, page } = await table(t);
  const box = await page.cell("a1").boundingBox();
  await bob.ask({ type: "offer", game, what: "draw" });
  const offer = page.getByRole("group", { name: "Bob offers a draw." });
  await page.hasInView(offer);
  await page.hasFocusOn(offer);
  assert.deepEqual(await page.cell("a1").boundingBox(), box);
});

test("an offer does not take the keys from someone who is typing", async (t) => {
  const { bob, game, page } = await table(t);
  await page.getByLabel("Chat line", { exact: true }).fill("I thi");
  await bob.ask({ type: "offer", game, what: "draw" });
  await page.sees("Bob offers a draw.");
  await page.keyboard.type("nk not\n");
  assert.equal((await bob.until(({ type }) => type === "chat")).text, "I think not");
});

test("the questions before resigning and deleting are in view, with the focus on no", async (t) => {
  const { page } = await table(t);
  await page.button("Resign").dispatchEvent("click");
  await page.hasInView(page.getByRole("group", { name: "Resign this game?" }));
  await page.hasFocusOn(page.button("Keep playing"));

  await page.getByTitle("Your profile").click();
  await page.push("Get a sign-in link");
  await page.getByRole("img", { name: /QR code/ }).waitFor();
  await page.button("Delete my player").dispatchEvent("click");
  await page.hasInView(page.getByRole("group", { name: /^Delete this player/ }));
  await page.hasFocusOn(page.button("Keep it"));
});

test("an invite shows the way on without scrolling, and promises no call", async (t) => {
  const page = await visit(t, (await serve(t)).url, PHONE);
  await page.invite();
  await page.hasInView(page.getByRole("link", { name: "Play meanwhile" }));
  assert.match(await page.locator("main").innerText(), /only while this page is open/);
});

test("aborting a later game of a match asks first, and the result says what it cost", async (t) => {
  const { bob, page } = await table(t, { best_of: 3 }, X_WINS);
  await page.follow("The game after");
  await page.push("Abort");
  await page.hasInView(page.getByRole("group", { name: /You lose the whole match/ }));
  await page.push("Yes, lose the match");
  await page.heading("Bob wins the match");
  await page.sees("You gave it up by not playing game 2.");
  await page.sees("Game 2, best of 3 · You led 1–0");
  assert.equal((await bob.until(({ series }) => series?.over)).series.winner, bob.id);
});

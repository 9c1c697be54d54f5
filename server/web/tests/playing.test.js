// Whole games: browser against browser, against the terminal client and against the bot.

import assert from "node:assert/strict";
import { test } from "node:test";
import { atEnd, playOut, serve, twoFriends, visit } from "./support/browser.js";
import { noughts } from "./support/server.js";
import { friendlyGame, wirePlayer } from "./support/wire.js";

test("two browsers play, chat and rematch before a spectator", async (t) => {
  const server = await serve(t);
  const { ada, bob, invite } = await twoFriends(t, server.url);
  assert.equal(await ada.title(), "● Your turn · Noughts");
  assert.equal(await bob.title(), "Ada to move · Noughts");
  await playOut(ada, bob, "a1 b2");

  const eve = await visit(t, invite);
  await eve.heading("This invite has been used");
  await eve.follow("Watch the game");
  await eve.shows("b2", "O, last move");
  await ada.sees("1 watching");
  await eve.cell("c3").click({ force: true });
  await eve.enter("Chat line", "for spectators");
  await eve.sees("for spectators");
  await eve.sees("Only spectators read what you say.");
  await ada.enter("Chat line", "for everyone");
  await Promise.all([bob.sees("for everyone"), eve.sees("for everyone")]);
  assert.equal(await bob.getByText("for spectators").count(), 0);
  await bob.more("Mute chat");
  assert.equal(await bob.getByText("for everyone").count(), 0);

  await playOut(ada, bob, "c3 b1 c1 b3");
  await Promise.all([bob.heading("You win"), ada.heading("Bob wins"), eve.shows("b1", "O, in the line")]);
  assert.equal(await eve.locator(".strike").getAttribute("d"), "M1.5 0.25L1.5 2.75");
  await ada.push("Rematch");
  await bob.push("Accept");
  await bob.play("a3");
  await eve.shows("a3", "X");
  assert.equal(eve.url(), bob.url());
  assert.equal(await eve.locator(".seat.x .score").textContent(), "Games won: 1");
});

test("offers are declined and accepted, and resigning asks first", async (t) => {
  const server = await serve(t);
  const { ada, bob } = await twoFriends(t, server.url);
  await playOut(ada, bob, "a1 b2 c3");
  await ada.push("Take back");
  await bob.hears("Ada asks to take back a move.");
  await bob.push("Accept");
  await ada.shows("c3", "empty");
  await ada.push("Offer draw");
  await bob.push("Decline");
  await ada.sees("The draw offer is off.");
  await ada.push("Resign");
  await ada.keyboard.press("Enter");
  await ada.play("c1");
  await bob.push("Resign");
  await bob.push("Yes, resign");
  await ada.sees("Bob resigned.");
});

test("a browser plays the terminal client", async (t) => {
  const server = await serve(t);
  const ada = await visit(t, server.url);
  const terminal = noughts("join", await ada.invite(), "--name", "Tim", "--plain");
  atEnd(t, () => terminal.stop());
  for (const move of ["a2", "b2", "c2"]) terminal.type(move);
  for (const cell of ["a1", "b1", "c3"]) await ada.play(cell);
  await ada.heading("Tim wins");
  await terminal.says(/you w[io]n/i);
});

test("following hints holds the master to a draw", async (t) => {
  const page = await visit(t, (await serve(t)).url);
  await page.pick("Master");
  await page.push(/^Play the bot/);
  await page.play("a1");
  await page.hears("Master bot played b2.");
  await page.push("Take back");
  await page.shows("b2", "empty");
  for (let move = 0; move < 5; move++) {
    await page.heading("Your turn");
    await page.keyboard.press("h");
    await page.getByRole("gridcell", { name: /suggested/ }).click();
  }
  await page.heading("Draw");
});

test("the bot fills a seat, and its opponent is told when a person seeks the same game", async (t) => {
  const server = await serve(t, "--bot-after", "10m");
  const ada = await visit(t, server.url);
  await ada.pick("Adaptive");
  await ada.push(/^Quick match/);
  await ada.sees(/the bot sits down in 5\d\d s/);
  await ada.push("Keep waiting");
  await ada.sees("Waiting for a person");
  await ada.push("Bot now");
  await ada.sees("Adaptive bot");

  const bob = await wirePlayer(server, { name: "Bob" });
  await bob.ask({ type: "seek", bot: "none" });
  await ada.hears("A person is now looking for this game.");
  await ada.push("Play them instead");
  await ada.sees("Rated");
  assert.equal(ada.url(), `${server.url}game/${(await bob.seated()).game}`);
});

test("an open game is joined from the lobby, and its clock runs out", async (t) => {
  const server = await serve(t);
  const ada = await wirePlayer(server, { name: "Ada" });
  const { game } = await ada.create({ variant: "4x5x4", clock: { initial_ms: 2000 } });
  const bob = await visit(t, server.url);
  await bob.push(/^Play Ada: 4×5, 4 in a row/);
  await bob.push("Skip");
  await ada.seated();
  await ada.ask({ type: "move", game, ply: 0, cell: 19 });
  await bob.shows("e4", "X");
  await bob.play("a1");
  await bob.sees("Ada ran out of time.");
  assert.deepEqual(await bob.getByRole("timer").allTextContents(), ["0:00.0", "0:02.0"]);
});

test("an opponent who has gone can be replaced by the bot, or claimed against", async (t) => {
  const server = await serve(t, "--grace", "200ms");
  const ada = await visit(t, server.url);
  for (const [choice, outcome] of [
    ["Claim the win", "You win"],
    ["Let the bot play on", "Medium bot"],
  ]) {
    const bob = await wirePlayer(server, { name: "Bob" });
    await ada.follow("Noughts");
    await bob.ask({ type: "join", invite: (await ada.invite()).slice(-9) });
    await ada.play("a1");
    const { game } = await bob.until(({ moves }) => moves?.length === 1);
    await bob.ask({ type: "move", game, ply: 1, cell: 4 });
    bob.close();
    // The second Bob is another player, so he has a tag.
    await ada.sees(/^Bob( #\w{4})? has left the game\./);
    await ada.push(choice);
    await ada.sees(outcome);
  }
});

test("the channel moves on to the next game", async (t) => {
  const server = await serve(t);
  const [ada, bob, cy, di] = await Promise.all(
    ["Ada", "Bob", "Cy", "Di"].map((name) => wirePlayer(server, { name })),
  );
  const game = await friendlyGame(ada, bob, [0, 1]);
  const page = await visit(t, server.url, { prepare: (page) => page.clock.install() });
  await page.follow("Watch them all");
  await page.heading("Ada to move");
  await friendlyGame(cy, di, [4]);
  await ada.ask({ type: "resign", game });
  await page.heading("Bob wins");
  await page.clock.fastForward(6000);
  await page.heading("Di to move");
});

test("two people share one screen, through a reload", async (t) => {
  const page = await visit(t, (await serve(t)).url);
  await page.pick("Misère");
  await page.push(/^Two at one screen/);
  await playOut(page, page, "a1 a2 b1 c3");
  await page.heading("Player 1 to move");
  await page.push("Take back");
  await page.play("b2");
  await page.heading("Player 1 to move");
  await page.reload();
  await page.play("c1");
  await page.sees("Player 1 made three in a row.");
  await page.push("Play again");
  await page.heading("Player 2 to move");
  assert.equal(await page.locator(".seat.x .score").textContent(), "Games won: 1");
});

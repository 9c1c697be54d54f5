// Ratings, history, replay, review, records and the player's identity.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { serve, useKey, visit } from "./support/browser.js";
import { friendlyGame, ratedGames, wirePlayer } from "./support/wire.js";

async function twoPlayers(t) {
  const server = await serve(t);
  return {
    server,
    ada: await wirePlayer(server, { name: "Ada" }),
    bob: await wirePlayer(server, { name: "Bob" }),
  };
}

test("a rated game shows its change, and history is paged and keeps private games private", async (t) => {
  const { server, ada, bob } = await twoPlayers(t);
  await ratedGames(ada, bob, 12);
  await friendlyGame(ada, bob, [0, 3, 1, 4, 2], { private: true });
  const page = await visit(t, `${server.url}player/${ada.id}`);
  const games = page.locator(".rows li:has(.outcome)");
  const countAll = async () => {
    await page.button("Older games").waitFor();
    assert.equal(await games.count(), 10);
    await page.push("Older games");
    await games.nth(10).waitFor();
    assert.equal(await page.button("Older games").count(), 0);
    return games.count();
  };
  assert.equal(await countAll(), 12);
  await useKey(page, ` ${ada.token.toUpperCase()}\n`);
  await page.heading("Ada");
  assert.equal(await countAll(), 13);

  const rating = async () =>
    (await (await fetch(`${server.url}api/players/${ada.id}`)).json()).ratings[0].rating;
  const before = await rating();
  await page.follow("Noughts");
  await ratedGames(ada, bob, 1);
  await page.heading("You win");
  await page.locator(".seat.near").getByText(String(before)).waitFor();
  assert.equal(await page.locator(".seat.near .change").textContent(), `+${(await rating()) - before}`);
});

test("the leaderboard tells equal names apart and marks programs", async (t) => {
  const server = await serve(t);
  const [one, other] = await Promise.all(
    [false, true].map((program) => wirePlayer(server, { name: "Ada", program })),
  );
  await ratedGames(one, other, 24);
  const page = await visit(t, `${server.url}leaderboard`);
  await page.sees("program");
  const names = await page.locator("tbody td:nth-child(2)").allTextContents();
  assert.match(names[0], new RegExp(`^Ada #${one.id.slice(0, 2)}\\w*$`));
  assert.match(names[1], new RegExp(`^Ada #${other.id.slice(0, 2)}\\w*program$`));
  await page.follow("Gomoku");
  await page.sees("Nobody has a settled rating");
});

test("a review shows its progress, the turning point and the better move", async (t) => {
  const { server, ada, bob } = await twoPlayers(t);
  const game = await friendlyGame(ada, bob, [0, 1, 4, 8, 6, 3, 2]);
  const page = await visit(t, `${server.url}replay/${game}`);
  await page.shows("c1", "X, last move, in the line");
  await page.keyboard.press("ArrowLeft");
  await page.shows("c1", "empty");
  await page.push("Start");
  await page.push("Next move");
  await page.hears("Move 1 of 7: X played a1.");

  // A 3x3 game is judged too quickly to be caught at it.
  await page.route("**/review?*", (route) => route.fulfill({ status: 202, json: { done: 2, total: 7 } }));
  await page.push("Review");
  await page.sees("Reviewing move 3 of 7");
  await page.unrouteAll();
  await page.sees(/^b1 lost/);
  await page.push("Turning point");
  await page.sees("Move 2 of 7: b1 was a blunder. Better: b2.");
  await page.shows("b2", "empty, suggested");
});

test("a downloaded record opens again, with ultimate's boards at each step", async (t) => {
  const { server, ada, bob } = await twoPlayers(t);
  const game = await friendlyGame(ada, bob, [40, 30, 10, 31, 13, 39, 37, 32, 16], { variant: "ultimate" });
  await bob.ask({ type: "resign", game });
  const page = await visit(t, `${server.url}replay/${game}`);
  const download = async (what) => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.follow(`Download the ${what}`)]);
    return {
      name: file.suggestedFilename(),
      mimeType: "text/plain",
      buffer: readFileSync(await file.path()),
    };
  };
  assert.match(String((await download("picture")).buffer), /<svg/);
  const record = await download("record");
  assert.equal(record.name, `noughts-${game}.txt`);

  await page.push("Menu");
  const open = (file) => page.getByLabel("Open a game record").setInputFiles({ ...record, ...file });
  await open({ name: "bad.txt", buffer: Buffer.from("a1\nb2\na1\n") });
  await page.sees(/^bad\.txt: .*line 3/i);
  await open({ name: "big.txt", buffer: Buffer.alloc(1024 * 1024 + 1) });
  await page.sees("big.txt: A game record is at most 1 MiB.");
  await open({});
  await page.sees("Bob resigned.");
  await page.reload();
  // No position needs the server, so none can be drawn falsely for want of it.
  await page.route("**/api/**", (route) => route.abort());
  await page.push("Previous move");
  await page.shows("e5", "X, board won by O");
  await page.push("Previous move");
  await page.locator('[aria-label="e5, X"]').waitFor();
});

test("a wrong key changes nothing, and a deleted player is gone", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.url);
  await page.getByTitle("Your profile").click();
  const profile = page.url();
  await page.enter("Key from another device", "0".repeat(36));
  await page.sees("This server knows no player with that key.");
  await page.reload();
  await page.push("Show key");
  const elsewhere = await wirePlayer(server, { token: await page.locator(".key").textContent() });
  assert.equal(profile, `${server.url}player/${elsewhere.id}`);

  await page.push("Delete my player");
  await page.push("Delete for good");
  await page.sees("Your player is deleted");
  await page.sees("1 online");
  await page.goto(profile);
  await page.heading("No such player");
});

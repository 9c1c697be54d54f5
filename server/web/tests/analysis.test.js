// The analysis board, trying a mistake again, swap2, and the files that people bring.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, playOut, serve, visit } from "./support/browser.js";
import { friendlyGame, wirePlayer } from "./support/wire.js";

/** O's c1 loses to a fork. */
async function lostGame(t, query = "", device = {}) {
  const server = await serve(t);
  const players = await Promise.all(["Ada", "Bob"].map((name) => wirePlayer(server, { name })));
  const game = await friendlyGame(...players, [0, 4, 8, 2, 6, 3, 7]);
  return { server, page: await visit(t, `${server.url}replay/${game.game ?? game}${query}`, device) };
}

test("a side line is played from a replay, has a link, and leads back to the game", async (t) => {
  const { page } = await lostGame(t, "?ply=3");
  await page.sees("Move 3 of 7");
  await page.play("b1");
  await page.sees("For X: b3 draws");
  await page.shows("a2", "empty, loses");
  await page.waitForURL(/ply=3&line=1$/);
  const other = await visit(t, page.url());
  await other.sees("Side line after move 3: b1");

  await page.push("Play bot");
  await page.play("b3");
  await page.shows("a3", "O");
  await page.push("Undo");
  await page.shows("b3", "empty");
  await page.push("To game");
  await page.sees("Move 3 of 7");
  await page.shows("b1", "empty");
});

test("the coach shows what was missed, and a second try is judged", async (t) => {
  const { page } = await lostGame(t, "?review", PHONE);
  await page.sees("c1 lost");
  await page.getByRole("img", { name: /How the game swung/ }).waitFor();
  await page.push("Previous move");
  await page.sees("Already lost");
  await page.push("Turning point");
  await page.sees("It misses X's threat to fork with a3");
  await page.shows("a3", "empty, X could play here, 1");
  await page.push("Try again");
  await page.sees("Find a better move for O than c1.");
  await page.play("a3");
  await page.sees("a3 does not hold.");
  await page.push("Try again");
  await page.play("a2");
  await page.sees("a2 holds!");
});

test("an empty board marks estimates, and takes pasted moves and a file of many games", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.url);
  await page.push("Analysis board");
  await page.sees("Exact: W wins");
  await page.push("Load a game");
  await page.getByLabel("Moves or a record").fill("h8i9z10");
  await page.push("Open");
  await page.sees("What you pasted");
  await page.getByLabel("Moves or a record").fill("h8i9j10");
  await page.push("Open");
  await page.shows("j6", "X");
  await page.sees("Rows count from the top here.");
  assert.equal(await page.getByText("What you pasted").count(), 0);
  await page.push("Menu");
  await page.push("Count rows from the bottom");
  await page.keyboard.press("Escape");
  await page.shows("j10", "X");
  await page.push("Review");
  await page.sees("Neither side made a clear error.");
  await page.push("Explore");
  await page.sees("Numbers are estimates");

  await page.goto(server.url);
  await page.push("Menu");
  const buffer = Buffer.from("(;GM[4]PB[Ada]RE[B+];B[hh])(;GM[4]RU[Renju];B[aa])");
  await page
    .getByLabel("Open a game record")
    .setInputFiles({ name: "cup.sgf", mimeType: "text/plain", buffer });
  await page.push(/^1\. Ada v O/);
  await page.sees("The record does not say how.");
  await page.goBack();
  await page.push(/^2\. /);
  await page.sees("Renju is not judged here");
  assert.equal(await page.button("Review").count(), 0);
});

test("two friends are talked through swap2, and no analysis is in reach meanwhile", async (t) => {
  const server = await serve(t);
  const ada = await visit(t, server.url);
  for (const choice of ["Gomoku", "Exactly five", "Swap2"])
    await ada.getByText(choice, { exact: true }).click();
  const bob = await visit(t, await ada.invite("Ada"));
  await bob.sees("They lay three stones, and you pick a side");
  await bob.enter("Your name", "Bob");
  for (const [cell, mark] of [
    ["h8", "X"],
    ["h9", "O"],
    ["i10", "X"],
  ]) {
    await ada.heading(`Your turn: lay an ${mark}`);
    await ada.play(cell);
    await bob.shows(cell, mark);
  }
  await bob.push("Take X");
  await ada.sees("The sides are chosen: you play O.");
  await playOut(ada, bob, "a1 b2");
  await ada.shows("b2", "X");

  await bob.goto(`${bob.url().replace("/game/", "/replay/")}?ply=2&line=`);
  await bob.waitForURL(/\/game\//);
  await bob.push("Menu");
  assert.equal(await bob.getByText(/Analysis|Explore/).count(), 0);
});

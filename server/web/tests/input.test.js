// Playing by thumb, by keyboard and by ear.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visit } from "./support/browser.js";
import { wirePlayer } from "./support/wire.js";

/** Bob waits as O. `answer` plays his reply once the page's move has come, and gives the moves before it. */
async function againstBob(t, variant, device) {
  const bob = await wirePlayer(await serve(t), { name: "Bob" });
  const { game, url } = await bob.create({ variant, mark: "o" });
  const page = await visit(t, url, device);
  const answer = async (ply, cell) => {
    const { moves } = await bob.until(({ moves }) => moves?.length === ply);
    await bob.ask({ type: "move", game, ply, cell });
    return moves;
  };
  return { page, answer };
}

test("on a phone, a tap on gomoku only aims", async (t) => {
  const { page, answer } = await againstBob(t, "gomoku", PHONE);
  await page.button("Play").tap();
  await page.cell("g8").tap();
  await page.cell("h7").tap();
  await page.button("Aim down").tap();
  const { y, height } = await page.button("Play h8").boundingBox();
  assert.ok(height >= 44 && y + height <= PHONE.viewport.height, "the button is large and in view");
  await page.button("Play h8").tap();
  assert.deepEqual(await answer(1, 0), [112]);
  await page.shows("a1", "O");
  await page.cell("o15").tap();
  await page.cell("o15").tap();
  assert.deepEqual(await answer(3, 1), [112, 0, 224]);
});

test("on a phone, one tap plays a large cell", async (t) => {
  const { page, answer } = await againstBob(t, "classic", PHONE);
  await page.button("Play").tap();
  await page.cell("c1").tap();
  assert.deepEqual(await answer(1, 0), [2]);
});

test("a game is joined and played by keys alone, and each move is announced", async (t) => {
  const { page, answer } = await againstBob(t, "classic");
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await page.heading("Bob invites you to play");
  await page.getByRole("button", { name: "Menu" }).focus();
  await press("Tab K i m Enter");
  await page.hears("You play X against Bob.");
  await page.getByRole("grid", { name: "Classic board" }).waitFor();
  await press("ArrowUp ArrowUp ArrowUp Home Enter");
  await answer(1, 4);
  await page.hears("Bob played b2.");
  await press("End Space");
  await answer(3, 8);
  await page.hears("Bob played c3.");
  await press("2");
  await page.hears("You win. Three in a row.");
  await page.sees("Kim");
});

test("in ultimate the board to play is named, also after a tap on another", async (t) => {
  const { page, answer } = await againstBob(t, "ultimate");
  await page.push("Play");
  await page.play("e5");
  await answer(1, 30);
  await page.hears("Your turn. Play in the top left board.");
  assert.equal(await page.getByRole("gridcell", { disabled: false }).count(), 9);
  await page.cell("i9").dispatchEvent("click");
  await page.locator(".notice").getByText("Play in the top left board.").waitFor();
  await page.shows("i9", "empty");
  await page.play("a1");
  assert.deepEqual(await answer(3, 1), [40, 30, 0]);
});

test("sound, theme and motion follow the visitor's wishes", async (t) => {
  const countTones = () => {
    window.tones = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      window.tones++;
      start.call(this, when);
    };
  };
  const page = await visit(t, `${(await serve(t)).url}local`, {
    colorScheme: "dark",
    prepare: (page) => page.addInitScript(countTones),
  });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const animation = () =>
    page
      .locator(".newest path")
      .first()
      .evaluate((path) => getComputedStyle(path).animationName);
  await page.play("a1");
  await page.heading("Player 2 to move");
  assert.equal(await page.evaluate("tones"), 1);
  assert.equal(await animation(), "none");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  assert.equal(await animation(), "draw");
  assert.equal(await background(), "rgb(20, 23, 28)");

  await page.menu("Turn sound off");
  await page.menu("Light theme");
  await page.reload();
  await page.play("b2");
  await page.heading("Player 1 to move");
  assert.equal(await page.evaluate("tones"), 0);
  assert.equal(await background(), "rgb(244, 240, 232)");
});

// One wish is one action: input neither lands on what has just changed, nor is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, openTab, sentMessages, serve, visit } from "./support/browser.js";
import { atTable, doubleTap } from "./support/table.js";
import { X_WINS, playMoves, wireFriends } from "./support/wire.js";

const withClock = (page) => page.clock.install();

/** The guards last a moment by the page's clock. Once that stands still, no test races them. */
async function stopTime(page) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 3000);
}

function recording() {
  const { sent, prepare } = sentMessages();
  return { sent, prepare: (page) => Promise.all([prepare(page), withClock(page)]) };
}

test("chat that is typed as a rematch starts stays chat", async (t) => {
  const { ada, bob, game, page, asked } = await atTable(t, { cells: X_WINS, device: DESKTOP });
  await ada.ask({ type: "offer", game, what: "rematch" });
  await page.getByLabel("Chat line", { exact: true }).pressSequentially("see you at ");
  await bob.ask({ type: "accept", game, what: "rematch" });
  await page.heading("Your turn");
  await page.keyboard.type("5 or 6\n");
  assert.equal((await bob.until(({ type }) => type === "chat")).text, "see you at 5 or 6");
  assert.deepEqual(asked("move"), []);
});

test("what is typed after its field has gone plays nothing", async (t) => {
  const server = await serve(t);
  const [bob] = await wireFriends(server, "Bob");
  const { url } = await bob.create({ mark: "o" });
  const { sent, prepare } = recording();
  const page = await visit(t, url, { prepare });
  await page.getByRole("textbox", { name: "Your name" }).waitFor();
  await stopTime(page);
  await page.getByRole("textbox", { name: "Your name" }).pressSequentially("Kim");
  await page.button("Play").dispatchEvent("click");
  await page.heading("Your turn");
  await page.keyboard.type("1 9\n");
  await page.clock.runFor(1500);
  await page.keyboard.press("5");
  assert.deepEqual((await bob.until(({ moves }) => moves?.length > 0)).moves, [4]);
  // Bob may hear of that move before the browser reports having sent it.
  const played = sent.filter(({ type }) => type === "move");
  assert.ok(played.length <= 1 && played.every(({ cell }) => cell === 4));
});

test("a second Enter neither plays a move nor answers a question", async (t) => {
  const { bob, game, page, sent } = await atTable(t, { device: DESKTOP });
  const before = sent.length;
  await page.button("Offer draw").press("Enter");
  await page.sees("You have offered a draw.");
  await page.hasFocusOn(page.button("Offer draw"));
  await page.keyboard.press("Enter");
  await bob.ask({ type: "decline", game, what: "draw" });
  await bob.ask({ type: "offer", game, what: "takeback" });
  await page.button("Decline").focus();
  await page.keyboard.press("Shift");
  await page.keyboard.press("Enter");
  await page.hasFocusOn(page.locator(".status"));
  await page.keyboard.type(" \n");
  await page.button("Resign").press("Shift");
  await page.keyboard.press("Enter");
  await page.hasFocusOn(page.button("Keep playing"));
  const types = sent.slice(before).map(({ type }) => type);
  assert.deepEqual(
    types.filter((type) => type !== "ping"),
    ["offer", "decline"],
  );
});

test("a double tap makes one game against the bot, and takes back one move", async (t) => {
  const { sent, prepare } = recording();
  const page = await visit(t, (await serve(t)).url, { ...PHONE, prepare });
  await page.sees("1 online");
  await stopTime(page);
  await doubleTap(page, page.button(/^Play the bot/), () => page.heading("Your turn"));
  for (const moves of [2, 4]) {
    await page.clock.runFor(500);
    await page.locator(".grid .open").first().tap();
    await page.locator(`.moves li:nth-child(${moves})`).waitFor({ state: "attached" });
  }
  const tookBack = () => page.locator(".moves li:nth-child(3)").waitFor({ state: "detached" });
  await doubleTap(page, page.button("Take back"), tookBack);
  await page.push("Hint");
  await page.hears(/^Try/);
  const types = sent.map(({ type }) => type).filter((type) => !["hello", "lobby", "ping"].includes(type));
  assert.deepEqual(types, ["create", "move", "move", "offer", "hint"]);
});

test("a button that takes another's place takes no tap at first", async (t) => {
  const { bob, game, page, asked } = await atTable(t, { prepare: withClock });
  await page.push("Offer draw");
  await page.button("Withdraw").waitFor();
  await stopTime(page);
  await page.clock.runFor(500);
  await bob.ask({ type: "offer", game, what: "takeback" });
  const { x, y } = await page.button("Accept").boundingBox();
  await page.touchscreen.tap(x + 20, y + 20);
  await page.clock.runFor(500);
  await page.push("Decline");
  await page.button("Withdraw").waitFor();
  assert.deepEqual(asked("accept"), []);
});

test("aborting asks first, and in a match says what it costs", async (t) => {
  const { bob, page } = await atTable(t, { cells: X_WINS, terms: { best_of: 3 } });
  await page.follow("The game after");
  await page.push("Abort");
  await page.hasInView(page.getByRole("group", { name: /You lose the whole match/ }));
  await page.push("Yes, lose the match");
  await page.heading("Bob wins the match");
  await page.sees("You gave it up by not playing game 2.");
  await page.sees("Game 2, best of 3 · You led 1–0");
  assert.equal((await bob.until(({ series }) => series?.over)).series.winner, bob.id);
});

test("a tab that only looked on does not get its player up from the table", async (t) => {
  const { bob, game, page, link } = await atTable(t, { cells: X_WINS.slice(0, 4), device: DESKTOP });
  const other = await openTab(page.context(), `${link.url}game/${game}`);
  await other.heading("Your turn");
  await page.play("c1");
  await other.follow("Lobby");
  await other.sees("online");
  await page.push("Rematch");
  await bob.until(({ offers }) => offers?.rematch === "x");
});

test("a capital H, and the same key on a Cyrillic layout, ask for a hint", async (t) => {
  const page = await visit(t, (await serve(t)).url);
  await page.push(/^Play the bot/);
  const press = (key, code) => page.locator(".status").dispatchEvent("keydown", { key, code, bubbles: true });
  for (const [moves, key] of ["H", "р"].entries()) {
    await page.locator(`.moves li:nth-child(${2 * moves}), .table:not(:has(.moves))`).waitFor();
    await page.heading("Your turn");
    await press(key, "KeyH");
    await page.getByRole("gridcell", { name: /suggested/ }).click();
  }
});

test("two at one screen get their clock and mark, and every quick tap", async (t) => {
  const page = await visit(t, (await serve(t)).url, { prepare: withClock });
  for (const choice of ["1+2", "O"]) await page.pick(choice);
  await page.push("Two at one screen");
  await page.heading("Player 2 to move");
  await stopTime(page);
  const judged = page.waitForResponse(/moves=0,4,1,8&/);
  const cells = await Promise.all(["a1", "b2", "b1", "c3"].map((name) => page.cell(name).elementHandle()));
  await page.evaluate((cells) => cells.forEach((cell) => cell.click()), cells);
  await judged;
  assert.deepEqual(await page.locator(".moves b").allTextContents(), ["a1", "b2", "b1", "c3"]);
  assert.deepEqual(await page.getByRole("timer").allTextContents(), ["1:02", "1:02"]);
  await page.clock.runFor(63_000);
  await page.heading("Player 1 wins");
  await page.sees("Player 2 ran out of time.");
});

test("once a question is answered, its other answer does not pretend to take that back", async (t) => {
  const { page, link } = await atTable(t, { device: DESKTOP });
  await page.push("Resign");
  await page.keyboard.press("Escape");
  await page.button("Keep playing").waitFor({ state: "detached" });
  await page.push("Resign");
  link.stall();
  await page.push("Yes, resign");
  await page.push("Keep playing");
  await page.sees("No answer from the server yet.");
  assert.equal(await page.button("Yes, resign").getAttribute("aria-busy"), "true");
});

test("a question that waits its turn is named, and a resignation says that it decides a match", async (t) => {
  const { ada, bob, game: first, page } = await atTable(t, { terms: { best_of: 3 } });
  await ada.ask({ type: "resign", game: first });
  const { game } = await bob.seated();
  await playMoves(game, bob, ada, [0]);
  await page.hears("You play O against Bob.");
  await page.play("b2");
  await page.push("Resign");
  await bob.ask({ type: "offer", game, what: "draw" });
  for (const words of ["Resign this game? You lose the match.", "Bob offers a draw."])
    await page.hasInView(page.locator("main").getByText(words));
  await page.goto(page.url().replace(game, first));
  await page.button("Latest game").waitFor();
  assert.deepEqual(await page.locator(".seat .badge").allTextContents(), ["you"]);
});

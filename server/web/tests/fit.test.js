// On any phone the board, the clocks, the state and the question are in view together, and stay put.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visit } from "./support/browser.js";
import { CLOCK, atTable } from "./support/table.js";
import { X_WINS, challenge, wireFriends, wirePlayer } from "./support/wire.js";

const WINDOWS = [
  { width: 320, height: 568 },
  { width: 360, height: 640 },
  { width: 568, height: 320 },
  { width: 768, height: 1024 },
  { width: 1200, height: 760 },
  { width: 320, height: 568, text: "200%" },
  { width: 568, height: 320, text: "200%" },
  { width: 360, height: 330, keyboard: true },
  { width: 320, height: 280, keyboard: true, text: "200%" },
  { width: 320, height: 220, keyboard: true },
  { width: 568, height: 150, keyboard: true },
];

/** The selectors that match nothing, or something that is cut off or covered. */
function hidden(selectors) {
  // A control that takes no tap for a moment is in view, but no point would find it.
  for (const control of document.querySelectorAll("[data-fresh]")) control.removeAttribute("data-fresh");
  const isWhole = (element) => {
    const { left, top, right, bottom, height } = element.getClientRects()[0] ?? {};
    const isAt = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
    const fits = element.scrollHeight <= element.clientHeight + 1 || element.clientHeight === 0;
    return height > 8 && left >= 0 && right <= innerWidth && isAt(top + 3) && isAt(bottom - 3) && fits;
  };
  return selectors.filter((selector) => {
    const elements = [...document.querySelectorAll(selector)];
    return elements.length === 0 || !elements.every(isWhole);
  });
}

async function checkEveryWindow(page, selectors, windows = WINDOWS) {
  const faults = [];
  for (const { text = "", keyboard, ...size } of windows) {
    await page.evaluate((text) => (document.documentElement.style.fontSize = text), text);
    await page.locator(keyboard ? ".say input" : ".status").focus();
    await page.setViewportSize(size);
    // The board follows its room by an observer, which runs after the next frame's layout.
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    const missing = await page.evaluate(hidden, [".field", ".status h1", ...selectors]);
    faults.push(...missing.map((selector) => `${selector} at ${size.width}x${size.height} ${text}`));
  }
  assert.deepEqual(faults, []);
}

function controlsAt(page) {
  const boxes = (controls) =>
    controls.map((control) => JSON.stringify([control.ariaLabel, control.getBoundingClientRect()]));
  return page
    .locator(".top .me, .menu button, .grid, .bar :is(button, input), .setup :is(button, label)")
    .evaluateAll(boxes);
}

const QUESTION = [".clock", ".talk .prompt p", ".talk .prompt button"];

test("an offer is in view with the board and both clocks", async (t) => {
  const { bob, game, page } = await atTable(t, { terms: { variant: "gomoku", clock: CLOCK } });
  await bob.ask({ type: "offer", game, what: "draw" });
  await page.button("Accept").hover();
  await checkEveryWindow(page, QUESTION);
  await bob.ask({ type: "chat", game, text: "Well?" });
  await page.sees("Well?");
  const roomy = WINDOWS.filter(({ text }) => !text);
  await checkEveryWindow(page, [...QUESTION, ".said p"], roomy);
});

test("so is the claim", async (t) => {
  const { bob, page } = await atTable(t, { terms: { clock: CLOCK }, flags: ["--grace", "100ms"] });
  bob.close();
  await page.sees("Bob has left the game.");
  await checkEveryWindow(page, QUESTION);
});

test("so is the coach's verdict", async (t) => {
  const { page } = await atTable(t, { cells: X_WINS });
  await page.follow("Review");
  await page.push("Turning point");
  await page.sees("was a blunder");
  await checkEveryWindow(page, [".caption", ".stepper button"], WINDOWS.slice(0, 5));
});

test("an iPhone's keyboard, which leaves the window its size, makes room too", async (t) => {
  const { page } = await atTable(t, { terms: { clock: CLOCK } });
  await page.locator(".say input").focus();
  await page.evaluate(() => {
    Object.defineProperties(visualViewport, { height: { value: 300 }, offsetTop: { value: 200 } });
    visualViewport.dispatchEvent(new Event("resize"));
  });
  for (const part of [".grid", ".far .clock", ".near .clock", ".say input"]) {
    const { y, height } = await page.locator(part).boundingBox();
    assert.ok(y >= 200 && y + height <= 500, part);
  }
});

test("at a table nothing that can be tapped moves, whatever arrives", async (t) => {
  const { server, ada, bob, game, page, link } = await atTable(t, { terms: { clock: CLOCK } });
  const places = await controlsAt(page);
  const arrivals = {
    "A long line": () => bob.ask({ type: "chat", game, text: "A long line. ".repeat(10) }),
    "Bob offers a draw.": () => bob.ask({ type: "offer", game, what: "draw" }),
    "Cy challenges you.": async () => challenge((await wireFriends(server, "Cy"))[0], ada),
    "Offline. Retrying": () => link.cut(),
  };
  for (const [words, arrive] of Object.entries(arrivals)) {
    await arrive();
    await page.sees(words);
    assert.deepEqual(await controlsAt(page), places, words);
  }
});

test("in the lobby the ways to play are in view, and stay put as games arrive", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.url, { ...PHONE, viewport: { width: 320, height: 568 } });
  await page.sees("1 online");
  await page.hasInView(page.button(/^Play the bot/));
  assert.equal(await page.locator("main .primary").count(), 1);
  const places = await controlsAt(page);
  const cy = await wirePlayer(server, { name: "Cy", features: ["games"] });
  await cy.create();
  await challenge(cy, { id: await page.playerId() });
  await page.sees("Challenges you");
  await page.button(/^Play Cy/).waitFor();
  assert.deepEqual(await controlsAt(page), places);
});

test("the question before deleting is in view, with the focus on no", async (t) => {
  const page = await visit(t, (await serve(t)).url, PHONE);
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

test("a rematch is accepted where it would have been offered", async (t) => {
  const { bob, game, page } = await atTable(t, { cells: X_WINS });
  const { x, y, width, height } = await page.button("Rematch").boundingBox();
  await bob.ask({ type: "offer", game, what: "rematch" });
  await page.button("Accept").hover();
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await bob.seated();
});

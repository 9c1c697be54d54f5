// Every screen passes axe-core and fits the window. With SCREENSHOTS=FOLDER it is also photographed.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, serve, useKey, visit } from "./support/browser.js";
import { friendlyGame, ratedGames, wirePlayer } from "./support/wire.js";

const ULTIMATE = [40, 30, 10, 31, 13, 39, 37, 32, 16, 0, 20, 70, 12, 28, 14, 43, 60];
const GOMOKU = [112, 113, 98, 126, 128, 96, 97, 127, 99, 100, 84, 70, 114, 129, 69, 54];
const photographs = process.env.SCREENSHOTS;

/** What is wrong with the screen. */
async function inspect(page, name, themes) {
  const faults = [];
  for (const colorScheme of themes) {
    await page.emulateMedia({ colorScheme });
    const { width } = page.viewportSize();
    if (photographs)
      await page.screenshot({ path: `${photographs}/${width}-${colorScheme}-${name}.png`, fullPage: true });
    if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"], preload: false }),
    );
    for (const { id, nodes } of violations)
      faults.push(`${name}, ${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width)
      faults.push(`${name} overflows`);
  }
  return faults;
}

async function tour(t, device, theme) {
  const server = await serve(t, "--bot-after", "10m");
  const names = ["Ada", "Grace", "Grace", "Wolfeschlegelsteinhausen", "Emmy"];
  const [ada, grace, namesake, wolf, emmy] = await Promise.all(
    names.map((name, index) => wirePlayer(server, { name, program: index === 3 })),
  );
  const page = await visit(t, server.url, device);
  const faults = [];
  const look = async (name) =>
    faults.push(...(await inspect(page, name, photographs ? ["light", "dark"] : [theme])));

  await ratedGames(ada, grace, 24);
  await ratedGames(wolf, namesake, 24);
  const watched = await friendlyGame(wolf, namesake, GOMOKU, { variant: "gomoku" });
  const { invite } = await emmy.create({
    variant: "ultimate",
    clock: { initial_ms: 180_000, increment_ms: 2000 },
  });
  await page.sees("Emmy");
  await look("lobby");
  await page.follow(/^Watch Wolf/);
  await page.shows("h8", "X");
  await look("watching");
  await page.goto(`${server.url}join/${invite}`);
  await page.heading("Emmy invites you to play");
  await look("invitation");
  await page.goto(`${server.url}game/000000000000`);
  await page.heading("No such game");
  await look("missing");
  await page.follow("Leaderboard");
  await page.sees("Ada");
  await look("leaderboard");
  await useKey(page, ada.token);
  await page.push("Show key");
  await page.sees("Older games");
  await look("profile");

  await page.follow("Noughts");
  await page.pick("Custom");
  await page.pick("Other");
  await page.getByText("Sides and rematches").click();
  await look("custom");
  await page.push(/^Quick match/);
  await page.heading("Looking for an opponent");
  await look("seeking");
  await page.push("Cancel");
  await page.invite();
  await page.waitForFunction(() => document.querySelector("img").naturalWidth > 0);
  await look("invite");
  await page.push("Cancel");
  await page.heading("Play someone, anywhere");

  const game = await friendlyGame(grace, ada, ULTIMATE, {
    variant: "ultimate",
    clock: { initial_ms: 600_000, increment_ms: 5000 },
  });
  await grace.ask({ type: "chat", game, text: "Good luck, have fun!" });
  await ada.ask({ type: "chat", game, text: "You too. I want the centre back." });
  await page.sees("the centre back");
  await look("ultimate");
  await grace.ask({ type: "offer", game, what: "draw" });
  await page.sees("Grace offers a draw.");
  await page.push("Resign");
  await look("offer");
  await page.push("Yes, resign");
  await page.follow("Lobby");
  await ratedGames(ada, grace, 1);
  await page.heading("You win");
  await look("won");
  await page.follow("Review");
  await page.push("Show the turning point");
  await look("review");

  await wolf.ask({ type: "resign", game: watched });
  await page.goto(`${server.url}local?variant=gomoku`);
  await page.cell("h8")[device.hasTouch ? "tap" : "click"]();
  await server.stop();
  await page.sees("Offline");
  await look("local-offline");
  await page.getByTitle("Your profile").click();
  await page.heading("Not right now");
  await look("profile-offline");
  assert.deepEqual(faults, []);
}

test("every screen on a desktop, in the light theme", (t) => tour(t, DESKTOP, "light"));
test("every screen on a phone, in the dark theme", (t) => tour(t, PHONE, "dark"));

// Spectators: stepping back through a game in play, the channel, and the wall.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, visit, visitAs } from "./support/browser.js";
import { faultyLink } from "./support/proxy.js";
import { organise, pairings, winFor } from "./support/tournament.js";
import { friendlyGame, wireFriends } from "./support/wire.js";

const withClock = { prepare: (page) => page.clock.install() };
const PROJECTORS = [
  { width: 1920, height: 1080 },
  { width: 1280, height: 720 },
  { width: 1024, height: 768 },
];

/** Waits until the wall's places hold these games, each as "X against O" or empty. */
function hasPlaces(page, places) {
  const fits = (places) =>
    String([...document.querySelectorAll(".tile")].map((tile) => tile.ariaLabel ?? "")) === String(places);
  return page.waitForFunction(fits, places, { polling: "raf" });
}

const placesOf = (page) =>
  page.locator(".tile").evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel ?? ""));

/** On each projector nothing is cut off, and no name is smaller than a fiftieth of the height. */
async function assertFitsProjectors(page) {
  for (const size of PROJECTORS) {
    await page.setViewportSize(size);
    const faults = await page.evaluate(() => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      const isOutside = (element) => {
        const { right, bottom } = element.getBoundingClientRect();
        return right > innerWidth || bottom > innerHeight;
      };
      return [
        ...all(".wall :is(.tile, img, code, li)").filter(isOutside),
        ...all("html, .wall, .ranking, .entrants").filter((box) => box.scrollHeight > box.clientHeight + 1),
        ...all(".wall bdi").filter((name) => parseFloat(getComputedStyle(name).fontSize) < innerHeight / 50),
      ].map((element) => element.outerHTML.slice(0, 80));
    });
    assert.deepEqual(faults, [], `at ${size.width}x${size.height}`);
  }
}

test("a spectator steps back while moves arrive, and returns to live", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, [0, 4, 8]);
  const page = await visit(t, `${server.url}game/${game}`);
  await page.push("Previous move");
  await page.shows("c3", "empty");
  await page.keyboard.press("ArrowLeft");
  await page.shows("b2", "empty");
  await bob.ask({ type: "move", game, ply: 3, cell: 2 });
  await page.sees("Move 1 of 4: X played a1.");
  await page.shows("c1", "empty");
  await page.keyboard.press("ArrowRight");
  await page.shows("b2", "O, last move");
  await page.push("Back to live");
  await page.shows("c1", "O");
  await ada.ask({ type: "move", game, ply: 4, cell: 6 });
  await page.shows("a3", "X");
  await page.keyboard.press("Home");
  await page.sees("Before the first move.");
  await page.keyboard.press("End");
  await page.shows("a3", "X");
});

// A lone server gives both signs at once, so each run is spared the other.
for (const [why, spare] of [
  ["A player has left.", (frame) => frame.replaceAll('"stalled":true', '"stalled":false')],
  ["This game has stalled.", (frame) => frame.replaceAll('"gone"', '"here"')],
]) {
  test(`the channel says “${why}” and moves on once there is another game`, async (t) => {
    const server = await serve(t, "--grace", "100ms");
    const [ada, bob, cy, di] = await wireFriends(server, "Ada", "Bob", "Cy", "Di");
    await friendlyGame(ada, bob, [0, 1]);
    async function prepare(page) {
      await page.clock.install();
      await page.routeWebSocket(/\/ws$/, (near) =>
        near.connectToServer().onMessage((frame) => near.send(spare(frame))),
      );
    }
    const page = await visit(t, server.url, { prepare });
    await page.follow("Watch them all");
    await page.heading("Ada to move");
    ada.close();
    await page.sees(`${why} The next game to begin is shown here.`);
    await friendlyGame(cy, di, [4]);
    await page.sees(`${why} Next: Cy v Di.`);
    await page.clock.fastForward(6000);
    await page.heading("Di to move");
    assert.equal(await page.getByText("Next: Ada").count(), 0);
  });
}

test("the public wall keeps boards in their places, fills a finished one's, and drops a stalled game", async (t) => {
  const server = await serve(t, "--grace", "100ms");
  const link = await faultyLink(t, server);
  const players = await wireFriends(server, ..."ABCDEFGHJKLMNP");
  const page = await visit(t, `${link.url}wall`, withClock);
  await page.sees("Scan to play");
  await page.waitForFunction(() => document.querySelector("img").naturalWidth > 0);
  const places = ["A against B", "C against D", "E against F", "G against H", "J against K", "L against M"];
  const games = [];
  for (let pair = 0; pair < 7; pair++) {
    games.push(await friendlyGame(players[2 * pair], players[2 * pair + 1], [0, 4]));
    if (places[pair]) await page.getByRole("group", { name: places[pair] }).waitFor();
  }
  await players[0].create({ variant: "gomoku" });
  await page.sees("Gomoku · No clock");
  await hasPlaces(page, places);
  await assertFitsProjectors(page);

  await players[2].ask({ type: "resign", game: games[1] });
  await page.locator(".seat", { hasText: /^O: DWins$/ }).waitFor();
  await page.clock.fastForward(4000);
  places[1] = "N against P";
  await hasPlaces(page, places);
  players[6].close();
  places[3] = "";
  await hasPlaces(page, places);

  link.cut();
  await page.sees("Reconnecting…");
  await players[0].ask({ type: "move", game: games[0], ply: 2, cell: 8 });
  link.mend();
  await page.locator(".tile:first-child .mark").nth(2).waitFor();
  await hasPlaces(page, places);
});

test("a tournament's wall goes from the QR code to the podium, and never to its own player's game", async (t) => {
  const server = await serve(t);
  const names = Array.from({ length: 26 }, (_, index) => `Wolfeschlegelsteinhau ${index + 2}`);
  const players = await wireFriends(server, ...names);
  const [host] = players;
  const tournament = await organise(host, players);
  const page = await visitAs(t, host, `${server.url}wall/${tournament}`, withClock);
  await page.heading("26 players so far");
  await page.sees(`127.0.0.1:${server.port}/tournament/${tournament}`);
  await assertFitsProjectors(page);

  await page.setViewportSize(PROJECTORS[1]);
  await host.ask({ type: "begin", tournament });
  const games = await pairings(players);
  await page.locator(".tile .clock").nth(23).waitFor();
  const places = await placesOf(page);
  const nameOf = (player) => names[players.indexOf(player)];
  const labelOf = ({ x, o }) => `${nameOf(x)} against ${nameOf(o)}`;
  const ending = games.find((game) => labelOf(game) === places[2]);
  await ending.o.ask({ type: "withdraw", tournament });
  await winFor(ending.x, ending);
  await page.sees("Wins");
  await page.clock.fastForward(4000);
  places[2] = games.map(labelOf).find((label) => !places.includes(label));
  await hasPlaces(page, places);
  const leader = new RegExp(`^1${nameOf(ending.x)}2$`);
  await page.locator(".ranking li").first().filter({ hasText: leader }).waitFor();
  await assertFitsProjectors(page);

  await host.ask({ type: "finish", tournament });
  await page.sees("Aborted");
  await page.clock.fastForward(4000);
  await page.getByRole("list", { name: "Podium" }).getByText(nameOf(ending.x)).waitFor();
  await assertFitsProjectors(page);
});

// What is not known is shown as unknown and then settled, and no screen stays behind the truth.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visit, visitAs } from "./support/browser.js";
import { faultyLink } from "./support/proxy.js";
import { CLOCK, atTable } from "./support/table.js";
import { X_WINS, friendlyGame, playMoves, ratedGames, wireFriends } from "./support/wire.js";

test("offline the clocks stand with a question mark, and an unsent move does not look made", async (t) => {
  const { page, link, mend } = await atTable(t, {
    terms: { clock: CLOCK },
    prepare: (page) => page.clock.install(),
  });
  const clocks = () => page.getByRole("timer").allTextContents();
  link.cut();
  await page.heading("Offline");
  await page.sees("Last heard: your turn.");
  const lastKnown = await clocks();
  assert.match(String(lastKnown), /^Last known: 10:00\?,Last known: 9:\d\d\?$/);
  await page.clock.fastForward("11:00");
  await page.play("c3");
  await page.shows("c3", "X, not confirmed");
  assert.deepEqual(await clocks(), lastKnown);
  await mend();
  await page.shows("c3", "X, last move");
  assert.doesNotMatch(String(await clocks()), /\?/);
});

test("a silent link is doubted before it is given up", async (t) => {
  const { page, link } = await atTable(t, { prepare: (page) => page.clock.install() });
  link.stall();
  await page.clock.runFor(7500);
  await page.heading("No word from the server");
});

test("a request whose answer is cut off is settled from the server's state", async (t) => {
  const { bob, page, link, mend, asked } = await atTable(t);
  async function cutAfter(deed, isHeard) {
    link.deafen();
    await deed();
    await bob.until(isHeard);
    await page.locator("[aria-busy]").waitFor();
    link.cut();
    await page.heading("Offline");
    await mend();
    await page.locator("[aria-busy]").waitFor({ state: "detached" });
    assert.deepEqual(await page.notices(), []);
  }
  await cutAfter(
    () => page.enter("Chat line", "Once"),
    ({ text }) => text === "Once",
  );
  assert.equal(await page.getByLabel("Chat line", { exact: true }).inputValue(), "");
  await cutAfter(
    () => page.push("Offer draw"),
    ({ offers }) => offers?.draw,
  );

  link.stall();
  await page.push("Resign");
  await page.push("Yes, resign");
  link.cut();
  await page.heading("Offline");
  await mend();
  await page.sees("The server has no sign of your resignation.");
  await page.heading("Your turn");
  assert.deepEqual(
    ["chat", "offer", "resign"].map((type) => asked(type).length),
    [1, 1, 1],
  );
});

test("a join and a deletion that the link cut off are reported as done", async (t) => {
  const server = await serve(t);
  const link = await faultyLink(t, server);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const { invite, game } = await bob.create({ private: true });
  const page = await visitAs(t, ada, `${link.url}join/${invite}`);
  async function cutAfter(label, isDone) {
    await page.button(label).hover();
    link.deafen();
    await page.push(label);
    await isDone();
    link.cut();
    link.mend();
  }
  await cutAfter("Play", () => bob.seated());
  await page.heading("Bob to move");
  assert.deepEqual(await page.notices(), []);

  await bob.ask({ type: "resign", game });
  await page.getByTitle("Your profile").click();
  await page.push("Delete my player");
  await cutAfter("Delete for good", () => ada.until(({ type }) => type === "forgotten"));
  await page.hasOnlyNotice("Your player is deleted");
});

test("a guest is told that the host's server has stopped", async (t) => {
  const { server, page } = await atTable(t, { terms: { clock: CLOCK } });
  await server.stop("SIGTERM");
  await page.sees("The server has stopped.");
  await page.sees("The clocks wait.");
  await server.start();
  await page.heading("Your turn");
  assert.deepEqual(await page.notices(), []);
});

test("an invitation follows its host's name and its withdrawal", async (t) => {
  const server = await serve(t);
  const [ada] = await wireFriends(server, "Ada");
  const { url, game } = await ada.create({ private: true, rated: true, mark: "o" });
  const page = await visit(t, url, PHONE);
  await page.sees("Classic · No clock · Rated · You play X and start");
  await ada.ask({ type: "rename", name: "Augusta" });
  await page.heading("Augusta invites you to play");
  await ada.ask({ type: "resign", game });
  await page.heading("This invite was withdrawn");
});

test("a seek outlasts a reload, and takes the seat of an open game", async (t) => {
  const server = await serve(t, "--bot-after", "10m");
  const [bob] = await wireFriends(server, "Bob");
  const page = await visit(t, server.url);
  await page.push(/^Quick match/);
  await page.heading("Looking for an opponent");
  await page.reload();
  await page.sees("2 online");
  await page.heading("Looking for an opponent");
  await bob.ask({ type: "create" });
  await page.heading("Bob to move");
  await page.sees("This is Bob’s open game, which is not rated.");
  await page.reload();
  await page.follow("Noughts");
  await page.heading("Play someone, anywhere");
});

test("an old link shows its own game, and leads to the latest", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const { game: first, invite } = await ada.create();
  await bob.ask({ type: "join", invite });
  let { game } = await ada.seated();
  for (let played = 0; played < 2; played++) {
    await playMoves(game, ada, bob, X_WINS);
    for (const player of [ada, bob]) await player.ask({ type: "offer", game, what: "rematch" });
    ({ game } = await ada.seated());
  }
  const stranger = await visit(t, `${server.url}join/${invite}`);
  await stranger.follow("See the game");
  await stranger.waitForURL(`**/replay/${first}`);
  await stranger.push("Latest game");
  await stranger.waitForURL(`**/game/${game}`);

  const own = await visitAs(t, ada, `${server.url}game/${first}`);
  await own.push("Latest game");
  await own.waitForURL(`**/game/${game}`);
  await own.goto(`${server.url}join/${invite}`);
  await own.waitForURL(`**/game/${game}`);
});

test("going back finds the place in a history again", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  await ratedGames(ada, bob, 14);
  const page = await visit(t, `${server.url}player/${ada.id}`, PHONE);
  await page.push("Older games");
  const row = page.locator(".rows a").nth(12);
  await row.scrollIntoViewIfNeeded();
  const box = await row.boundingBox();
  await row.click();
  await page.button("Previous move").waitFor();
  await page.goBack();
  await row.waitFor();
  assert.deepEqual(await row.boundingBox(), box);
});

test("a wrong address or size gets its cause, and the leaderboard says why one is missing", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const page = await visitAs(t, ada, server.url);
  const causes = {
    "join/": "This link is cut short",
    "no/such/place": "No such page",
    "local?variant=3x3x9": "No such board",
    "local?clock=0": "No such clock",
    leaderboard: "You have no rating here yet.",
  };
  for (const [path, words] of Object.entries(causes)) {
    await page.goto(server.url + path);
    await page.sees(words);
  }
  await friendlyGame(ada, bob, X_WINS, { rated: true });
  await page.reload();
  await page.sees("since your rating is provisional");
});

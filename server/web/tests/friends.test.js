// Several games at once, with people who are not always there.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, playOut, sentMessages, serve, twoFriends, visit, visitAs } from "./support/browser.js";
import { faultyLink } from "./support/proxy.js";
import { X_WINS, challenge, friendlyGame, playMoves, wireFriends, wirePlayer } from "./support/wire.js";

const yourGames = (page) => page.getByRole("region", { name: "Your games" }).getByRole("listitem");
const chatOf = (page) => page.getByRole("log", { name: "Chat lines" }).locator("p").allTextContents();

test("two friends play over days, devices and restarts, and keep score", async (t) => {
  const server = await serve(t);
  const restart = async () => {
    await server.stop();
    await server.start();
  };
  const laptop = await visit(t, server.url);
  await laptop.rename("Ada");
  await laptop.pick("Days");
  await laptop.pick("O");
  const invite = await laptop.invite();
  await laptop.follow("Play meanwhile");
  await laptop.push(/^Play the bot/);
  await laptop.heading("Your turn");
  await laptop.getByTitle("Your profile").click();
  await laptop.push("Get a sign-in link");
  const signIn = await laptop.getByLabel("Sign-in link", { exact: true }).inputValue();
  await laptop.close();
  await restart();

  const bob = await visit(t, invite, PHONE);
  await bob.sees("3 days a move");
  await bob.enter("Your name", "Bob");
  await bob.sees("Ada is away, and will be called only if they have notifications on.");
  await bob.play("a1");
  await bob.enter("Chat line", "Your go");
  await bob.sees("Ada is away, and gets this on return.");
  await restart();

  const ada = await visit(t, signIn, PHONE);
  await ada.sees("“Your go”");
  await ada.sees("Your turn · 3 days left");
  await ada.follow("Next game (2)");
  await playOut(ada, bob, "a2 b1 b2 c1");
  await ada.heading("Bob wins");
  assert.deepEqual(await chatOf(ada), ["X, Bob: Your go"]);
  await ada.push("Other terms");
  for (const choice of ["Misère", "None", "Best of 3"]) await ada.pick(choice);
  await ada.push("Propose");
  await ada.sees("You have proposed Misère · No clock · Best of 3");
  await restart();

  await bob.goto(server.url);
  await bob.follow(/Ada.*Proposes Misère/);
  await bob.push("Accept");
  await bob.sees("Game 1, best of 3 · Level at 0–0");
  await ada.sees("Game 1, best of 3");
  const adaWins = async () =>
    (await ada.locator(".seat.near.x").count())
      ? playOut(ada, bob, "a1 a2 b1 b2 c3 c2")
      : playOut(bob, ada, "a1 a2 b1 b2 c1");
  await adaWins();
  await ada.sees("You lead 1–0. The next game follows.");
  await Promise.all([ada, bob].map((page) => page.sees("Game 2, best of 3")));
  await adaWins();
  await Promise.all([ada.heading("You win the match"), bob.heading("Ada wins the match")]);
  await restart();

  await bob.goto(`${server.url}people`);
  await bob.follow("Challenge Ada");
  await bob.sees("You against Ada: 1 win, 0 draws, 2 losses");
  await bob.push("Send the challenge");
  await bob.heading("Waiting for Ada");
  await ada.goto(server.url);
  await ada.sees("You against Bob: 2 wins, 0 draws, 1 loss");
  await ada.push("Accept");
  await bob.heading("Your turn");
  await ada.heading("Bob to move");
  await ada.push("More");
  await ada.sees("You against Bob: 2 wins, 0 draws, 1 loss");
});

test("the list puts what is due first, and one tap leads from each such game to the next", async (t) => {
  const server = await serve(t);
  const [ada, bob, cy, di] = await wireFriends(server, "Ada", "Bob", "Cy", "Di");
  await friendlyGame(ada, di, [4], { days: 1 });
  await friendlyGame(bob, ada, [4], { days: 7 });
  await friendlyGame(cy, ada, [4], { days: 2 });
  await ada.create({ private: true });
  const page = await visitAs(t, ada, server.url, PHONE);
  await yourGames(page).nth(3).waitFor();
  const rows = await yourGames(page).locator("strong, .standing").allTextContents();
  assert.deepEqual(rows.slice(0, 4), ["Cy", "Your turn · 2 days left", "Bob", "Your turn · 7 days left"]);
  assert.equal(await page.title(), "(2) Your turn · Noughts");

  await page.follow("Next game (2)");
  await page.play("a1");
  await cy.until(({ board }) => board === "o...x....");
  await page.follow(/^Next \(1\)/);
  await page.play("c3");
  await bob.until(({ board }) => board === "....x...o");
  await page.titled("Bob to move · Noughts");
  assert.equal(await page.getByRole("link", { name: /^Next/ }).count(), 0);
});

test("fifty games are all held, and one more is refused in the server's words", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  for (let made = 0; made < 50; made++) await friendlyGame(ada, bob, [], { days: 1 });
  const page = await visitAs(t, ada, server.url, PHONE);
  await page.titled("(50) Your turn · Noughts");
  assert.equal(await yourGames(page).count(), 50);
  await page.push(/^Invite a friend/);
  await page.locator(".notice").getByText("50").waitFor();
  await page.follow("Next game (50)");
  await page.getByRole("link", { name: /^Next \(49\)/ }).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("an invite stands while its sender plays the bot, and calls without moving the board", async (t) => {
  const server = await serve(t);
  const [bob] = await wireFriends(server, "Bob");
  const ada = await visit(t, server.url, PHONE);
  await ada.pick("O");
  const invite = await ada.invite();
  await ada.follow("Play meanwhile");
  await ada.push(/^Play the bot/);
  await ada.heading("Your turn");
  const [url, box] = [ada.url(), await ada.cell("a1").boundingBox()];

  await bob.ask({ type: "join", invite: invite.slice(-9) });
  await ada.sees("Bob took your invite.");
  await ada.titled("(2) Your turn · Noughts");
  await bob.ask({ type: "move", game: (await bob.seated()).game, ply: 0, cell: 4 });
  await ada.sees("Your turn against Bob.");
  assert.deepEqual([ada.url(), await ada.cell("a1").boundingBox()], [url, box]);
  await ada.follow(/^Next \(1\)/);
  await ada.heading("Your turn");
  await ada.locator(".seat.far").getByText("Bob").waitFor();
});

test("a double tap makes one invite, and one that the link cut off is not made twice", async (t) => {
  const server = await serve(t);
  const link = await faultyLink(t, server);
  const page = await visit(t, link.url);
  await page.rename("Ada");
  await page.button(/^Invite a friend/).evaluate((button) => [button.click(), button.click()]);
  await page.follow("Play meanwhile");

  const watcher = await wirePlayer(server, {});
  await watcher.ask({ type: "lobby" });
  link.deafen();
  await page.push("Open a game");
  await watcher.until(({ open }) => open?.length === 1);
  link.cut();
  link.mend();
  await page.heading("Your game is in the lobby");
  await page.follow("Play meanwhile");
  await page.reload();
  await page.sees("Your open game");
  await page.sees("Your invite");
  assert.equal(await yourGames(page).count(), 2);
});

test("a friend who comes while the host is away is told so, and is not urged to claim", async (t) => {
  const server = await serve(t, "--grace", "200ms");
  const [ada, eve] = await wireFriends(server, "Ada", "Eve");
  const { url, game } = await ada.create({ private: true });
  await eve.ask({ type: "watch", game });
  ada.close();
  const bob = await visit(t, url, PHONE);
  await bob.push("Play");
  await eve.until(({ type, x }) => type === "presence" && x === "gone");
  await bob.reload();
  await bob.sees("Ada is away, and will be called only if they have notifications on.");
  assert.doesNotMatch(await bob.locator("main").innerText(), /claim|left/i);
});

test("in a rated game an absent opponent can be claimed against only after one's own move", async (t) => {
  const server = await serve(t, "--grace", "200ms");
  const [bob] = await wireFriends(server, "Bob");
  const ada = await visit(t, server.url);
  await ada.pick("Rated, no takebacks");
  await bob.ask({ type: "join", invite: (await ada.invite()).slice(-9) });
  await ada.play("a1");
  const { game, rated } = await bob.until(({ moves }) => moves?.length === 1);
  assert.equal(rated, true);
  await bob.ask({ type: "move", game, ply: 1, cell: 4 });
  bob.close();
  await ada.locator(".seat.far .badge").waitFor();
  assert.equal(await ada.button("Claim the win").count(), 0);
  await ada.play("c3");
  await ada.push("Claim the win");
  await ada.heading("You win");
});

test("playing them instead, too late, loses nothing", async (t) => {
  const server = await serve(t, "--bot-after", "0s");
  const [bob] = await wireFriends(server, "Bob");
  const link = await faultyLink(t, server);
  const ada = await visit(t, link.url);
  await ada.push(/^Quick match/);
  await ada.heading("Your turn");
  const url = ada.url();
  await bob.ask({ type: "seek", bot: "none" });
  await ada.button("Play them instead").waitFor();
  link.deafen();
  await bob.ask({ type: "cancel" });
  await ada.push("Play them instead");
  link.cut();
  link.mend();
  await ada.sees("Waiting for a person");
  await ada.push("Cancel");
  await ada.follow("Next game (1)");
  await ada.heading("Your turn");
  assert.equal(ada.url(), url);
});

test("a visit to a profile or the lobby ends no rematch offer", async (t) => {
  const { ada, bob } = await twoFriends(t, (await serve(t)).url);
  await playOut(ada, bob, "a1 a2 b1 b2 c1");
  await ada.push("Rematch");
  await ada.sees("You have offered a rematch.");
  await ada.follow("Bob");
  await ada.sees("1 win, 0 draws, 0 losses");
  await ada.follow("Noughts");
  await ada.sees("You have asked to play again.");
  await bob.follow("Ada");
  await bob.follow(/^(Next|Your game)/);
  await bob.push("Accept");
  await ada.heading("Your turn");
});

test("an opponent who has left the table is challenged in place of a rematch", async (t) => {
  const { ada, bob } = await twoFriends(t, (await serve(t)).url);
  await playOut(ada, bob, "a1 a2 b1 b2 c1");
  await bob.follow("Lobby");
  await ada.push("Challenge again");
  await ada.heading("Waiting for Bob");
  await bob.sees("Ada challenges you.");
  await bob.push("Decline");
  await ada.sees("Bob declined your challenge.");
  await ada.heading("Play someone, anywhere");
});

test("a table that has closed offers a challenge too", async (t) => {
  const { ada, bob } = await twoFriends(t, (await serve(t)).url, async (page) => page.clock.install());
  await playOut(ada, bob, "a1 a2 b1 b2 c1");
  await ada.button("Rematch").waitFor();
  await ada.clock.fastForward("05:01");
  await ada.push("Other terms");
  await ada.pick("Gomoku");
  await ada.push("Send the challenge");
  await bob.follow(/^Next \(1\)/);
  await bob.heading("Ada challenges you");
  await bob.sees("Gomoku · No clock");
});

test("the loser of a game that ended in their absence is told on any device, until they have looked", async (t) => {
  const server = await serve(t, "--grace", "200ms");
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(bob, ada, [0, 4, 8], { private: true });
  await bob.ask({ type: "chat", game, text: "Still there?" });
  ada.close();
  await bob.until(({ type, o }) => type === "presence" && o === "gone");
  await bob.ask({ type: "claim", game });

  const page = await visitAs(t, ada, server.url, PHONE);
  await page.follow(/Bob wins\. You were away too long\./);
  await page.sees("Still there?");
  await page.follow("Noughts");
  await page.heading("Play someone, anywhere");
  assert.equal(await yourGames(page).count(), 0);
});

test("an earlier game of a match stays when it is opened, and leads on", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(bob, ada, X_WINS, { days: 1, best_of: 3 });
  const page = await visitAs(t, ada, `${server.url}game/${game}`);
  await page.heading("Bob wins");
  await page.follow("The game after");
  await page.sees("Game 2, best of 3 · Bob leads 1–0");
  await page.heading("Your turn");
});

test("chat is there after a reload, and once only after a broken link", async (t) => {
  const server = await serve(t);
  const link = await faultyLink(t, server);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, [], { days: 1 });
  await bob.ask({ type: "chat", game, text: "one" });
  const page = await visitAs(t, ada, `${link.url}game/${game}`);
  await page.sees("one");
  link.cut();
  await bob.ask({ type: "chat", game, text: "two" });
  link.mend();
  await page.sees("Bob: two");
  assert.deepEqual(await chatOf(page), ["O, Bob: one", "O, Bob: two"]);
  await page.reload();
  await page.sees("Bob: two");
  assert.deepEqual(await chatOf(page), ["O, Bob: one", "O, Bob: two"]);
});

test("people are found by name, told apart by tags, blocked and unblocked", async (t) => {
  const server = await serve(t);
  const [ada, bob, twin] = await wireFriends(server, "Ada", "Bob", "Bob", "Cy");
  await friendlyGame(ada, bob, X_WINS, { private: true });
  bob.close();
  const page = await visitAs(t, ada, `${server.url}people`, PHONE);
  await page.sees("Cy");
  await page.getByRole("searchbox").fill(" bO ");
  await page.getByText("Cy").waitFor({ state: "detached" });
  const tagged = ({ id }) => new RegExp(`^Bob #${id.slice(0, 2)}`);
  const names = await page.locator(".rows .name").allTextContents();
  assert.equal(names.length, 2);
  [bob, twin].forEach((player, index) => assert.match(names[index], tagged(player)));

  await page.locator(".rows .name").last().click();
  await page.push("Block Bob");
  await page.sees("Bob is blocked");
  await assert.rejects(challenge(twin, ada));
  await page.goto(`${server.url}people`);
  await page.push(/^Unblock Bob/);
  await page.sees("is no longer blocked");
  await challenge(twin, ada);
  await page.follow(/^Next/);
  await page.push("Accept");
  await twin.seated();
});

test("a hidden player is in no stranger's list, also after a reload", async (t) => {
  const server = await serve(t);
  const [stranger] = await wireFriends(server, "Stranger");
  const page = await visit(t, `${server.url}people`);
  const id = await page.playerId();
  const isListed = async () => {
    await stranger.ask({ type: "who" });
    return (await stranger.until(({ type }) => type === "players")).players.some((one) => one.id === id);
  };
  assert.equal(await isListed(), true);
  await page.push("Hide me");
  await page.button("Show me").waitFor();
  await page.reload();
  await page.button("Show me").waitFor();
  assert.equal(await isListed(), false);
});

test("a game is reported with the player's own words", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, []);
  const { sent, prepare } = sentMessages();
  const page = await visitAs(t, ada, `${server.url}game/${game}`, { ...PHONE, prepare });
  await page.more("Report");
  await page.keyboard.type("Rude at move 1\n");
  await page.sees("Your report is with the server’s operator.");
  const deeds = sent.filter(({ type }) => type === "report" || type === "move");
  assert.deepEqual(deeds, [{ type: "report", game, text: "Rude at move 1", ref: deeds[0].ref }]);
});

test("a small server's leaderboard shows its provisional players apart", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await challenge(ada, bob, { rated: true });
  await bob.ask({ type: "join", game });
  await playMoves(game, ada, bob, X_WINS);
  const page = await visit(t, `${server.url}leaderboard`);
  await page.heading("Provisional");
  await page.sees("Nobody has a settled rating");
  assert.deepEqual(await page.locator("tbody .name").allTextContents(), ["Ada", "Bob"]);
});

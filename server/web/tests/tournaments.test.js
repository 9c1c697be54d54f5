// Organising a tournament, being taken through one, and reading its results.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { PHONE, sentMessages, serve, visit, visitAs } from "./support/browser.js";
import { faultyLink } from "./support/proxy.js";
import { organise, pairings, tournamentAt, winFor } from "./support/tournament.js";
import { friendlyGame, wireFriends, wirePlayer } from "./support/wire.js";

const atGame = (page, game) => page.waitForURL(`**/game/${game}`);
const rowsOf = (page, table) =>
  page
    .locator(`${table} tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join("|")));

async function resign(page) {
  await page.push("Resign");
  await page.push("Yes, resign");
}

// These mostly wait for the server's timers.
describe("tournaments", { concurrency: 2 }, () => {
  test("whoever makes no first move loses, and is paused until they are back", async (t) => {
    const server = await serve(t);
    const [ada, bob] = await wireFriends(server, "Ada", "Bob");
    const tournament = await organise(bob, [ada, bob]);
    const page = await visitAs(t, ada, `${server.url}tournament/${tournament}`, PHONE);
    await page.heading("You are in. Waiting for the start");
    await bob.ask({ type: "begin", tournament });
    const { game, x } = await bob.seated();
    if (x.id === bob.id) await bob.ask({ type: "move", game, ply: 0, cell: 4 });
    await page.sees(/Move within 1\d seconds, or you lose/);
    await page.getByText("You made no first move in time.").first().waitFor({ timeout: 60_000 });
    await page.heading("You are paused");
    await page.push("I’m back");
    await atGame(page, (await bob.seated()).game);
  });

  test("a round robin, from the organiser's form to its results", async (t) => {
    const server = await serve(t);
    const teacher = await visit(t, server.url);
    await teacher.menu("Organise a tournament");
    await teacher.pick("Round robin");
    await teacher.enter("Name", "<b>7B</b> cup");
    const url = await teacher.getByLabel("Tournament link", { exact: true }).inputValue();
    const id = url.split("/").at(-1);
    await teacher.waitForFunction(() => document.querySelector("img").naturalWidth > 0);

    const ada = await visit(t, url, PHONE);
    await ada.heading("<b>7B</b> cup");
    await ada.sees("Round robin · Classic · 1+2 · Private");
    await ada.sees("Three in a row wins");
    await ada.enter("Your name", "Ada");
    await ada.heading("You are in. Waiting for the start");
    assert.equal(await ada.button("Begin").count(), 0);
    await teacher.sees("The number is odd");
    const [bob] = await wireFriends(server, "=Bob");
    await bob.ask({ type: "enter", tournament: id });
    await teacher.sees(/Each of the 2 plays 2 games.*At worst that takes \d+ minutes/);
    await teacher.push("Begin");

    const first = await bob.seated();
    await atGame(ada, first.game);
    await ada.sees("<b>7B</b> cup");
    await ada.sees(/within \d+ seconds/);
    assert.deepEqual(await ada.locator(".tools > *").allTextContents(), ["Offer draw", "Resign"]);
    await resign(ada);
    await ada.heading("=Bob wins");
    assert.deepEqual(await ada.locator(".tools > *, .again > *").allTextContents(), ["Standings"]);

    const second = await bob.seated();
    await atGame(ada, second.game);
    await bob.ask({ type: "offer", game: second.game, what: "draw" });
    await ada.push("Accept");
    await ada.heading("Draw");
    await ada.sees("You came 2nd of 2, with 1 point.");

    const podium = await teacher.getByRole("list", { name: "Podium" }).locator("li").allTextContents();
    assert.deepEqual(podium, ["=Bob1st 3 points", "Ada2nd 1 point"]);
    assert.deepEqual(await rowsOf(teacher, ".standings"), ["1|=Bob|2|3|3", "2|Ada|2|3|1"]);
    const [file] = await Promise.all([teacher.waitForEvent("download"), teacher.follow("Download as CSV")]);
    assert.match(readFileSync(await file.path(), "utf8"), /'=Bob[^]*Ada/);
    const bobsMark = first.x.id === bob.id ? "X" : "O";
    await teacher.getByRole("link", { name: /^1: Ada drew/ }).waitFor();
    assert.equal((await rowsOf(teacher, ".cross"))[0], `1. =Bob||${bobsMark === "X" ? 21 : 12}`);
    await teacher.follow(`2: =Bob won as ${bobsMark} against Ada`);
    await teacher.waitForURL(`**/replay/${first.game}`);
    await teacher.sees("Ada resigned.");

    await teacher.goto(server.url);
    await teacher.follow("<b>7B</b> cup See the results");
    await teacher.getByRole("list", { name: "Podium" }).waitFor();
  });

  test("namesakes are told apart everywhere, and a withdrawal leaves the game in play", async (t) => {
    const server = await serve(t);
    const [host, sam, twin, bob, cy] = await wireFriends(server, "Host", "Sam", "Sam", "Bob", "Cy");
    const tournament = await organise(host, [sam, twin, bob, cy]);
    const page = await visitAs(t, sam, `${server.url}tournament/${tournament}`, PHONE);
    await page.sees(/Another player has your name, so you are Sam #/);
    const wall = await visit(t, `${server.url}wall/${tournament}`);
    await host.ask({ type: "begin", tournament });
    await atGame(page, (await sam.seated()).game);
    await wall.locator(".tile .name", { hasText: "Sam #" }).nth(1).waitFor();
    const csv = await (await fetch(`${server.url}api/tournaments/${tournament}.csv`)).text();
    assert.equal(new Set(csv.match(/"Sam #\w+"/g)).size, 2);
    await page.follow("Class cup");
    await page.push("Withdraw");
    await page.sees("Your game in play goes on, and counts.");
  });

  test("an entrant is fetched from any screen, but not from a person or in mid-sentence", async (t) => {
    const server = await serve(t);
    const link = await faultyLink(t, server);
    const [host, ada, bob, cy] = await wireFriends(server, "Host", "Ada", "Bob", "Cy");
    const tournament = await organise(host, [ada, bob]);
    const friendly = await friendlyGame(ada, cy, [0, 4]);
    let beforeWatching = Promise.resolve();
    const prepare = (page) =>
      page.routeWebSocket(/\/ws$/, (near) => {
        const far = near.connectToServer();
        near.onMessage(async (message) => {
          if (JSON.parse(message).type === "watch") await beforeWatching;
          far.send(message);
        });
      });
    const page = await visitAs(t, ada, `${link.url}game/${friendly}`, { prepare });
    await page.heading("Your turn");
    await host.ask({ type: "begin", tournament });
    const first = await bob.seated();
    await page.sees("Your game against Bob has begun.");
    await page.getByRole("textbox", { name: "Chat line" }).fill("I must go");
    await cy.ask({ type: "resign", game: friendly });
    await page.heading("You win");
    assert.ok(page.url().endsWith(friendly));
    await page.keyboard.press("Enter");
    await atGame(page, first.game);

    // She may look elsewhere, until a reload.
    await page.follow("Class cup");
    await page.heading("Your game is in play");
    await page.reload();
    await atGame(page, first.game);

    // Her game ends, and the next begins, while her link is down. Her other socket keeps her present.
    link.cut();
    await bob.ask({ type: "resign", game: first.game });
    const second = await bob.seated();
    // Her history may tell of the ending before the socket does.
    beforeWatching = page
      .waitForEvent("requestfinished", (request) => /players\/\w+\/games/.test(request.url()))
      .then(() => page.evaluate(() => new Promise((drawn) => requestIdleCallback(drawn))));
    link.mend();
    await page.evaluate(() => dispatchEvent(new Event("online")));
    await page.heading("You win");
    await atGame(page, second.game);
    await page.sees("You are 1st of 2, with 2 points");

    await page.menu("Leaderboard");
    await server.stop();
    await server.start();
    const bobAgain = await wirePlayer(server, { token: bob.token, features: ["games"] });
    await bobAgain.seated();
    await bobAgain.ask({ type: "resign", game: second.game });
    await atGame(page, (await bobAgain.seated()).game);
  });

  test("an entrant is told of their withdrawal, their wait and their removal", async (t) => {
    const server = await serve(t, "--grace", "100ms");
    const [host, ada, bob] = await wireFriends(server, "Host", "Ada", "Bob");
    const tournament = await organise(host, [ada, bob]);
    const page = await visitAs(t, ada, server.url, PHONE);
    await page.follow(/^Class cup You are in/);
    await page.push("Withdraw");
    await page.heading("You have withdrawn");
    await page.push("Enter again");
    await page.heading("You are in. Waiting for the start");
    await host.ask({ type: "begin", tournament });
    const [{ game, x, o }] = await pairings([ada, bob]);
    await bob.ask({ type: "withdraw", tournament });
    await atGame(page, game);
    await x.ask({ type: "move", game, ply: 0, cell: 0 });
    await o.ask({ type: "move", game, ply: 1, cell: 4 });
    bob.close();
    await page.sees("Bob has left the game.");
    assert.equal(await page.button("Let the bot play on").count(), 0);
    await page.push("Claim the win");
    await page.heading("You win");
    await page.heading("Waiting for an opponent");
    await page.push("Withdraw");
    await page.heading("You have withdrawn");
    await page.push("Enter again");
    await page.heading("Waiting for an opponent");

    const desk = await visitAs(t, host, `${server.url}tournament/${tournament}`);
    await desk.push("Ada");
    await desk.getByRole("link", { name: /^Won as . against Bob$/ }).waitFor();
    await desk.push("Remove");
    await desk.push("Yes, remove");
    await page.heading("The organiser has removed you");
    assert.equal(await page.locator(".entry button").count(), 0);
  });

  test("a game against an entered bot gives no help, and finishing early aborts it", async (t) => {
    const server = await serve(t);
    const { sent, prepare } = sentMessages();
    const page = await visit(t, server.url, { prepare });
    await page.follow("Organise one");
    await page.pick("Public");
    await page.push("Create the tournament");
    await page.push("Enter the easy bot");
    await page.push("Play too");
    const stranger = await visit(t, server.url);
    await stranger.follow(/^Noughts Cup Not begun · 2 players Arena, 20 minutes/);
    await page.push("Begin");
    await page.heading("Your turn");
    await page.sees(/Move within \d+ seconds, or you lose/);
    await page.keyboard.press("h");
    assert.deepEqual(await page.locator(".tools > *").allTextContents(), ["Resign"]);
    const { pathname } = new URL(page.url());
    await page.follow("Noughts Cup");
    await page.push("Finish early");
    await page.sees("Games in play are aborted");
    await page.push("Yes, finish");
    await stranger.sees("It ended before any game had a result.");
    const { result } = await (await fetch(`${server.url}api${pathname.replace("game", "games")}`)).json();
    assert.equal(result.reason, "aborted");
    assert.ok(!sent.some(({ type }) => type === "hint"));
  });

  test("an open lobby lists what its player organises on another device", async (t) => {
    const server = await serve(t);
    const [ada] = await wireFriends(server, "Ada", "Bob");
    const page = await visitAs(t, ada, server.url, PHONE);
    await page.playerId();
    const tournament = await organise(ada, [], { private: true });
    await page.locator(`a[href$="tournament/${tournament}"]`).click();
    await page.heading("Class cup");
  });

  test("a wish for a tournament that the link cuts off makes one, or is known to have made none", async (t) => {
    const server = await serve(t);
    const link = await faultyLink(t, server);
    const [ada, bob] = await wireFriends(server, "Ada", "Bob");
    const { sent, prepare } = sentMessages();
    const page = await visitAs(t, ada, `${link.url}organise`, { prepare });
    async function cutAndMend() {
      link.cut();
      await page.sees("Offline");
      link.mend();
      await page.evaluate(() => dispatchEvent(new Event("online")));
    }
    await page.playerId();
    await page.pick("Public");
    link.stall();
    await page.push("Create the tournament");
    await cutAndMend();
    await page.sees("The server has no sign of your tournament.");

    await bob.ask({ type: "lobby" });
    link.deafen();
    await page.push("Create the tournament");
    const { tournaments } = await bob.until((lobby) => lobby.tournaments);
    await cutAndMend();
    await page.waitForURL(`**/tournament/${tournaments[0].tournament}`);
    await page.heading("Ada’s tournament");
    assert.equal(sent.filter(({ type }) => type === "organise").length, 2);
  });

  test("the standings reach beyond what a socket is sent, and a long round robin points to an arena", async (t) => {
    const server = await serve(t);
    const names = Array.from({ length: 56 }, (_, index) => `Pupil ${index + 2}`);
    const [host, ...pupils] = await wireFriends(server, "Host", ...names);
    const league = await organise(host, pupils.slice(0, 25), { name: "League", format: "round_robin" });
    const page = await visitAs(t, host, `${server.url}tournament/${league}`);
    await page.sees("Each of the 25 plays 48 games");
    await page.getByRole("link", { name: /^organise an arena/ }).waitFor();
    const pupil = await visitAs(t, pupils[0], page.url());
    await pupil.heading("You are in. Waiting for the start");
    await page.push("Remove Pupil 2");
    await page.push("Yes, remove");
    await pupil.heading("The organiser has removed you");
    await page.sees("Each of the 24 plays 46 games");
    await page.push("Call it off");
    await page.push("Yes, call it off");

    const tournament = await organise(host, pupils);
    await host.ask({ type: "begin", tournament });
    const games = await pairings(pupils);
    for (const game of games) await winFor(game.x, game);
    await host.ask({ type: "finish", tournament });
    await page.goto(`${server.url}tournament/${tournament}`);
    await page.push("Show all 56");
    const { id, name } = (await tournamentAt(server, tournament)).standings[55];
    await page.push(name);
    await page.follow(/^Lost as O against Pupil/);
    await page.waitForURL(`**/replay/${games.find(({ o }) => o.id === id).game}`);
  });
});

// Every screen passes axe-core and fits the window. With SCREENSHOTS=FOLDER it is also photographed.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, serve, useKey, visit, visitAs } from "./support/browser.js";
import { organise, pairings, winFor } from "./support/tournament.js";
import { challenge, friendlyGame, playMoves, ratedGames, wireFriends, wirePlayer } from "./support/wire.js";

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
  }
  const { width } = page.viewportSize();
  for (const size of ["200%", ""]) {
    const widest = await page.evaluate((size) => {
      document.documentElement.style.fontSize = size;
      const scrollers = [document.documentElement, ...document.querySelectorAll(".at-table")];
      return Math.max(...scrollers.map((scroller) => scroller.scrollWidth));
    }, size);
    if (widest > width) faults.push(`${name} scrolls sideways ${size && `with text at ${size}`}`);
    if (size && photographs && width < 500)
      await page.screenshot({ path: `${photographs}/${width}-large-${name}.png`, fullPage: true });
  }
  return faults;
}

/** `look(name)` adds to `faults` what is wrong with the page's screen. */
function inspector(page, theme) {
  const faults = [];
  const look = async (name) =>
    faults.push(...(await inspect(page, name, photographs ? ["light", "dark"] : [theme])));
  return { faults, look };
}

async function tour(t, device, theme) {
  const server = await serve(t, "--bot-after", "10m");
  const names = ["Ada", "Grace", "Grace", "Wolfeschlegelsteinhausen", "Emmy"];
  const [ada, grace, namesake, wolf, emmy] = await Promise.all(
    names.map((name, index) => wirePlayer(server, { name, program: index === 3 })),
  );
  const page = await visit(t, server.url, device);
  const { faults, look } = inspector(page, theme);

  await ratedGames(ada, grace, 24);
  await ratedGames(wolf, namesake, 24);
  const watched = await friendlyGame(wolf, namesake, GOMOKU, { variant: "gomoku" });
  const { invite } = await emmy.create({
    variant: "ultimate",
    clock: { initial_ms: 180_000, increment_ms: 2000 },
  });
  await page.sees("Emmy");
  await look("lobby");
  await page.push("Menu");
  await look("menu");
  await page.keyboard.press("Escape");
  await page.push(/^Invite a friend/);
  await page.heading("What should they call you?");
  await look("name");
  await page.follow("Noughts");
  await page.follow(/^Watch Wolf/);
  await page.shows("h8", "X");
  await look("watching");
  await page.goto(`${server.url}join/${invite}`);
  await page.heading("Emmy invites you to play");
  await look("invitation");
  await page.goto(`${server.url}game/000000000000`);
  await page.heading("No such game");
  await look("missing");
  await page.menu("Leaderboard");
  await page.sees("Ada");
  await look("leaderboard");
  await useKey(page, ada.token);
  await page.push("Show key");
  await page.sees("Older games");
  await look("profile");

  await page.follow("Noughts");
  await page.pick("Custom");
  await page.pick("Other");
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
  await page.more("Rules");
  await look("rules");
  await page.push("Close");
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
  await page.push("Turning point");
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

async function friendsTour(t, device, theme) {
  const server = await serve(t, "--grace", "200ms");
  const names = ["Ada", "Grace", "Grace", "Wolfeschlegelsteinhausen", "Emmy"];
  const [ada, grace, namesake, wolf, emmy] = await wireFriends(server, ...names);
  await friendlyGame(ada, wolf, [0, 3, 1, 4, 2], { rated: true });
  const ended = await friendlyGame(grace, ada, [0, 3, 1, 4, 2], { days: 3 });
  const slow = await friendlyGame(emmy, ada, ULTIMATE, { variant: "ultimate", days: 3, private: true });
  await emmy.ask({
    type: "chat",
    game: slow,
    text: "Take your time, I am off to the mountains until Sunday.",
  });
  await friendlyGame(wolf, namesake, [4]);
  const received = await challenge(wolf, ada, { variant: "gomoku", days: 7, best_of: 3, rated: true });
  const { url } = await emmy.create({ private: true });
  emmy.close();
  const page = await visitAs(t, ada, server.url, { ...device, permissions: ["notifications"] });
  const { faults, look } = inspector(page, theme);
  const open = async (path, words) => {
    await page.goto(server.url + path);
    await page.sees(words);
  };

  await page.sees("Grace wins.");
  await page.sees("You against Wolf");
  await look("your-games");
  await open(`game/${slow}`, "Be told when it is your turn?");
  await page.enter("Chat line", "Enjoy!");
  await page.sees("gets this on return");
  await page.more("Report");
  await look("slow-game");
  await open(`game/${received}`, "You against Wolf");
  await look("challenged");
  await open("people", "Here now");
  await look("people");
  await open(`player/${wolf.id}`, "1 win");
  await look("opponent");
  await page.follow(/^Challenge Wolf/);
  await page.pick("Days");
  await look("challenge");
  await page.push("Send the challenge");
  await page.sees("Be told when");
  await look("challenge-sent");
  await page.follow("Go to the lobby");
  await page.invite();
  await page.sees("Be told when");
  await look("slow-invite");
  await open(url.slice(server.url.length), "invites you");
  await page.push("Play");
  await page.sees("will be called");
  await look("host-away");

  await open(`game/${ended}`, "Other terms");
  await look("ended");
  await page.push("Other terms");
  await look("other-terms");
  await page.push("Back");
  await grace.ask({ type: "propose", game: ended, best_of: 3 });
  await page.sees("Grace proposes");
  await look("proposal");
  await page.push("Accept");
  const { game: first, x } = await grace.seated();
  await playMoves(first, ...(x.id === ada.id ? [ada, grace] : [grace, ada]), [0, 3, 1, 4, 2]);
  await page.sees("Game 2, best of 3");
  await look("match");
  await open("leaderboard", "Provisional");
  await look("provisional");

  await page.getByTitle("Your profile").click();
  await page.push("Get a sign-in link");
  await page.getByRole("img", { name: /QR code/ }).waitFor();
  await look("sign-in-link");
  await grace.ask({ type: "handover" });
  const { code } = await grace.until(({ type }) => type === "handover");
  await open(`#handover=${code}`, "Sign in as Grace?");
  await look("sign-in");
  assert.deepEqual(faults, []);
}

async function tournamentTour(t, device, theme) {
  const server = await serve(t);
  const names = ["Ada", "Grace", "Grace", "Wolfeschlegelsteinhausen", "Emmy", "Alan"];
  const players = await wireFriends(server, ...names);
  const [ada, ...others] = players;
  const name = "Year 7’s end-of-term championship";
  const tournament = await organise(ada, others, { name, format: "round_robin" });
  const page = await visit(t, `${server.url}tournament/${tournament}`, device);
  const { faults, look } = inspector(page, theme);
  const open = async (path, words) => {
    await page.goto(server.url + path);
    await page.sees(words);
  };

  await page.sees("Your name");
  await look("tournament-entry");
  await useKey(page, ada.token);
  await open("organise", "Format");
  await look("organise");
  await open(`wall/${tournament}`, "so far");
  await look("wall-waiting");
  await open(`tournament/${tournament}`, "The number is odd");
  await page.push("Remove Emmy");
  await look("tournament-organiser");
  await page.push("Play too");
  await page.push("Begin");
  const [own, ...games] = await pairings(players);
  await page.sees(/within \d+ seconds/);
  await look("tournament-game");
  await winFor(ada, own);
  await winFor(games[0].o, games[0]);
  await playMoves(games[1].game, games[1].x, games[1].o, [4, 0, 2]);
  await ada.ask({ type: "withdraw", tournament });
  await open(`game/${games[1].game}`, "to move");
  await page.push("Previous move");
  await look("rewound");
  await open(`wall/${tournament}`, "Standings");
  await page.locator(".tile .mark").first().waitFor();
  await look("wall");
  await open(`tournament/${tournament}`, "You have withdrawn");
  await page.push("Wolfeschlegelsteinhausen");
  await look("tournament-standings");
  await page.follow("Noughts");
  await page.sees("You have withdrawn");
  await look("lobby-tournament");
  await ada.ask({ type: "finish", tournament });
  await open(`tournament/${tournament}`, "A figure opens");
  await page.locator(".cross").waitFor();
  await look("tournament-results");
  await open(`wall/${tournament}`, "1st");
  await look("wall-podium");
  assert.deepEqual(faults, []);
}

test("a tournament's screens on a desktop, in the light theme", (t) => tournamentTour(t, DESKTOP, "light"));
test("a tournament's screens on a phone, in the dark theme", (t) =>
  tournamentTour(t, { ...PHONE, viewport: { width: 320, height: 568 } }, "dark"));
test("the screens for friends on a desktop, in the dark theme", (t) => friendsTour(t, DESKTOP, "dark"));
test("the screens for friends on a phone, in the light theme", (t) => friendsTour(t, PHONE, "light"));
test("every screen on a desktop, in the light theme", (t) => tour(t, DESKTOP, "light"));
test("every screen on a phone, in the dark theme", (t) => tour(t, PHONE, "dark"));

// Eight entrants, in browsers, in terminals and as a bot, play both formats to the end. One leaves, and the server is killed.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { PHONE, atEnd, serve, visit } from "./support/browser.js";
import { noughts } from "./support/server.js";
import { tournamentAt } from "./support/tournament.js";
import { wirePlayer } from "./support/wire.js";

const nameOf = (cell) => "abc"[cell % 3] + (Math.floor(cell / 3) + 1);

async function inBrowser(t, url, name) {
  const page = await visit(t, url, PHONE);
  await page.enter("Your name", name);
  await page.heading("You are in. Waiting for the start");
  return {
    name,
    async move(game, cell) {
      await page.waitForURL(`**/game/${game}`);
      await page.play(cell);
    },
    seesTheEnd: () => page.getByRole("list", { name: "Podium" }).waitFor(),
  };
}

async function inTerminal(t, url, name) {
  const terminal = noughts("join", url, "--name", name);
  atEnd(t, () => terminal.stop());
  await terminal.says(/You are in/);
  return {
    name,
    move: async (_, cell) => terminal.type(cell),
    withdraw: () => terminal.type("withdraw"),
    seesTheEnd: () => terminal.says(/The tournament is over/),
  };
}

/** Watches all the games, and tells each entrant what to play, until the standings are as asked. */
async function prompt(server, tournament, entrants, prompted, isEnough) {
  const eyes = await wirePlayer(server, { features: ["games"] });
  const moves = [];
  let failure;
  await eyes.ask({ type: "follow", tournament });
  for (;;) {
    const news = await eyes
      .until(({ type }) => type === "tournament" || type === "game")
      .catch((silence) => Promise.reject(failure ?? silence));
    if (news.type === "tournament") {
      if (isEnough(news)) break;
      await eyes.ask({ type: "wall", games: news.games });
      continue;
    }
    const seat = entrants.findIndex(({ name }) => name === news[news.turn]?.name);
    const turn = `${news.game} ${news.moves.length}`;
    if (seat < 0 || prompted.has(turn)) continue;
    prompted.add(turn);
    // Each has a taste of their own, so that the results differ.
    const free = [...news.board].flatMap((mark, cell) => (mark === "." ? [cell] : []));
    const move = entrants[seat].move(news.game, nameOf(free[seat % free.length]));
    moves.push(move.catch((error) => (failure ??= error)));
  }
  eyes.close();
  await Promise.all(moves);
  assert.ifError(failure);
}

async function playOut(t, flags, isHalfway) {
  const server = await serve(t);
  const organiser = noughts("organise", "Class 7b", "--clock", "5+0", "--server", server.url, ...flags);
  atEnd(t, () => organiser.stop());
  const [url, id] = await organiser.says(/http\S+\/tournament\/(\w{12})/);
  const entrants = await Promise.all([
    ...["Ada", "Bob"].map((name) => inBrowser(t, url, name)),
    ...["Cy", "Dee", "Eve", "Fay", "Gus"].map((name) => inTerminal(t, url, name)),
  ]);
  organiser.type("bot easy");
  await organiser.says(/Easy bot/);
  organiser.type("begin");

  const prompted = new Set();
  await prompt(server, id, entrants, prompted, isHalfway);
  await organiser.stop();
  await server.stop();
  await server.start();
  const leaver = entrants.at(-1);
  const isIdle = ({ standings }) => !standings.find(({ name }) => name === leaver.name).game;
  await prompt(server, id, entrants, prompted, isIdle);
  leaver.withdraw();
  await prompt(server, id, entrants, prompted, ({ status }) => status === "over");
  await Promise.all(entrants.slice(0, -1).map((entrant) => entrant.seesTheEnd()));

  const read = async (path) => (await fetch(`${server.url}api/${path}`)).json();
  const { standings } = await tournamentAt(server, id);
  // Every game has a move of a person, who was prompted to make it.
  const people = standings.filter(({ bot }) => !bot);
  const watched = new Set([...prompted].map((turn) => turn.split(" ")[0]));
  const games = await Promise.all([...watched].map((game) => read(`games/${game}`)));
  const pointsIn = ({ x, result: { winner } }, id) =>
    !winner ? 1 : (winner === "x") === (x.id === id) ? 2 : 0;
  for (const line of standings) {
    const own = games.filter(({ x, o }) => [x.id, o.id].includes(line.id));
    const points = own.reduce((sum, game) => sum + pointsIn(game, line.id), 0);
    assert.deepEqual([line.name, line.games, line.points], [line.name, own.length, points]);
  }
  assert.deepEqual([people.length, standings.length], [7, 8]);
  for (const { result } of games) assert.match(result.reason, /^(line|full)$/);
  assert.equal(standings.find(({ name }) => name === leaver.name).out, "withdrawn");
  return { games, stayers: standings.filter(({ out }) => !out) };
}

// Both mostly wait for the rest between games.
describe("a class", { concurrency: 2, timeout: 400_000 }, () => {
  test("finishes a round robin", async (t) => {
    const { games, stayers } = await playOut(t, ["--format", "round-robin"], ({ played }) => played >= 24);
    const pairs = games.map(({ x, o }) => `${x.id} ${o.id}`);
    assert.equal(new Set(pairs).size, pairs.length);
    for (const x of stayers)
      for (const o of stayers)
        assert.equal(pairs.includes(`${x.id} ${o.id}`), x !== o, `${x.name} v ${o.name}`);
  });

  test("finishes an arena", async (t) => {
    const { stayers } = await playOut(t, ["--minutes", "1"], ({ played }) => played >= 12);
    for (const { name, games } of stayers) assert.ok(games >= 2, `${name} had ${games} games`);
  });
});

// The page's main journeys in the engines other than Chromium. Any script error or policy violation fails one.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startServer } from "../support/server.js";
import { wireFriends } from "../support/wire.js";
import { ENGINES, PHONE } from "./drivers.js";
import { linkTo } from "./link.js";
import { pageIn } from "./page.js";
import { tabOf } from "./tab.js";

/** Classic's cells, by their numbers. */
const CELLS = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];

const afterMoves = (player, count) => player.until(({ moves }) => moves?.length === count);

/** The page, and then Ada on her bare socket, each make one move. */
async function exchange({ page, ada }, game, ply, own, hers) {
  await page.play(CELLS[own]);
  assert.equal((await afterMoves(ada, ply + 1)).moves[ply], own);
  await ada.ask({ type: "move", game, ply: ply + 1, cell: hers });
}

/** The page follows Ada's invite, and sits down as X under the name Bob. */
async function joinAda({ tab, page, ada, link }) {
  const { invite } = await ada.create({ mark: "o", private: true });
  await tab.open(`${link.url}join/${invite}`);
  await page.isInvitedBy("Ada");
  await page.joinAs("Bob");
  const { game, x } = await ada.seated();
  assert.equal(x.name, "Bob");
  await page.hasTurn();
  return game;
}

const JOURNEYS = {
  async "a game against the bot is played to its end, and again"({ tab, page, ada, link }) {
    await tab.open(link.url);
    await page.playBot();
    await page.hasTurn();
    const game = (await tab.address()).split("/").at(-1);
    await ada.ask({ type: "watch", game });
    let state = await afterMoves(ada, 0);
    while (!state.result) {
      const ply = state.moves.length;
      await page.play(CELLS[state.board.indexOf(".")]);
      state = await ada.until(({ moves, result }) => result || moves?.length === ply + 2);
    }
    const { winner } = state.result;
    await (winner === "x" ? page.hasWon() : winner ? page.hasLostTo(state.o.name) : page.isDrawn());
    await page.rematch();
    const rematch = await ada.until((next) => next.status === "playing" && next.game !== game);
    await page.hasTurn();
    assert.ok((await tab.address()).endsWith(rematch.game));
  },

  async "an invited friend gives a name, chats, and accepts a draw"(scene) {
    const { page, ada } = scene;
    const game = await joinAda(scene);
    await exchange(scene, game, 0, 4, 0);
    await page.say("Good luck");
    const { from, text } = await ada.until(({ type }) => type === "chat");
    assert.deepEqual([from.name, text], ["Bob", "Good luck"]);
    await ada.ask({ type: "chat", game, text: "And you" });
    await page.hears("Ada", "And you");
    await ada.ask({ type: "offer", game, what: "draw" });
    await page.isOffered();
    assert.deepEqual(await page.outOfView(), []);
    await page.accept();
    assert.deepEqual((await ada.until(({ result }) => result)).result, { reason: "agreed" });
    await page.isDrawn();
  },

  async "a host gets a link that seats a friend, and offers them a draw"(scene) {
    const { tab, page, ada, link } = scene;
    await tab.open(link.url);
    const invite = await page.invite();
    assert.ok(invite.startsWith(`${link.url}join/`), invite);
    await ada.ask({ type: "join", invite: invite.split("/").at(-1) });
    const { game } = await ada.seated();
    await exchange(scene, game, 0, 4, 0);
    await page.shows(CELLS[0], "O");
    await page.offerDraw();
    await ada.until(({ offers }) => offers?.draw === "x");
    await ada.ask({ type: "accept", game, what: "draw" });
    await page.isDrawn();
  },

  async "a quick match finds a person"({ tab, page, ada, link }) {
    await tab.open(link.url);
    await page.quickMatch();
    await page.isSeeking();
    await ada.ask({ type: "seek", bot: "none" });
    const { game, quick, x } = await ada.seated();
    assert.ok(quick);
    const adaStarts = x.id === ada.id;
    if (adaStarts) await ada.ask({ type: "move", game, ply: 0, cell: 0 });
    await page.play(CELLS[4]);
    assert.equal((await afterMoves(ada, adaStarts ? 2 : 1)).moves.at(-1), 4);
    await page.shows(CELLS[4], adaStarts ? "O" : "X");
  },

  async "a game outlasts a reload and a cut link, and is replayed"(scene) {
    const { tab, page, ada, link } = scene;
    const game = await joinAda(scene);
    await exchange(scene, game, 0, 0, 3);
    await tab.reload();
    await page.shows(CELLS[3], "O");

    await page.play(CELLS[1]);
    await page.shows(CELLS[1], "X");
    await afterMoves(ada, 3);
    link.cut();
    await page.isOffline();
    await ada.ask({ type: "move", game, ply: 3, cell: 4 });
    link.mend();
    await page.shows(CELLS[4], "O");
    await page.play(CELLS[2]);
    await page.hasWon();
    assert.ok((await page.lineWidth()) < 0.1);

    await page.review();
    await page.stepBack();
    await page.shows(CELLS[2], "empty");
    await page.shows(CELLS[4], "O");
    await page.stepOn();
    await page.shows(CELLS[2], "X");
  },

  async "the window is a phone's, and faults in it are noticed"({ tab, link }) {
    await tab.open(link.url);
    assert.deepEqual(await tab.evaluate(() => ({ width: innerWidth, height: innerHeight })), PHONE);
    await tab.evaluate(() => {
      const violated = new Promise((done) => addEventListener("securitypolicyviolation", () => done()));
      document.head.append(Object.assign(document.createElement("style"), { textContent: "p {}" }));
      reportError(new Error("planted"));
      return violated;
    });
    const faults = await tab.takeFaults();
    assert.ok(
      faults.some((fault) => fault.startsWith("violates style-src")),
      faults.join(),
    );
    assert.ok(
      faults.some((fault) => /planted|Script error/.test(fault)),
      faults.join(),
    );
  },
};

describe("the journeys", { concurrency: true }, () => {
  for (const [engine, launch] of Object.entries(ENGINES)) {
    describe(`in ${engine}`, { concurrency: false }, () => {
      const closers = [];
      let tab;
      before(async () => (tab = tabOf(await launch((close) => closers.unshift(close)))));
      after(async () => {
        // One that fails must not leave the others running.
        for (const close of closers) await Promise.resolve(close()).catch(console.error);
      });

      for (const [name, journey] of Object.entries(JOURNEYS)) {
        test(name, async (t) => {
          const server = await startServer("--bot-after", "10min");
          t.after(() => server.stop());
          const [link, [ada]] = await Promise.all([linkTo(server), wireFriends(server, "Ada")]);
          t.after(link.close);
          try {
            await journey({ tab, page: pageIn(tab), ada, link });
            assert.deepEqual(await tab.takeFaults(), []);
          } finally {
            await tab.clear();
          }
        });
      }
    });
  }
});

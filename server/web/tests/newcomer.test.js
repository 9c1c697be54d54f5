// Someone who is new: their name, the rules, the terms, and an older phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, playOut, serve, visit } from "./support/browser.js";
import { atTable } from "./support/table.js";
import { wireFriends, wirePlayer } from "./support/wire.js";

const NAME_QUESTION = "What should they call you?";

test("the name is asked before a friend could see one, and then never again", async (t) => {
  const server = await serve(t);
  const watcher = await wirePlayer(server, {});
  await watcher.ask({ type: "lobby" });
  for (const name of ["Ada", undefined]) {
    const page = await visit(t, server.url, PHONE);
    await page.push("Open a game");
    await page.heading(NAME_QUESTION);
    await page.goBack();
    await page.push("Open a game");
    await (name ? page.enter("Your name", name) : page.push("Skip"));
    const id = await page.playerId();
    const { open } = await watcher.until(({ open }) => open?.some(({ x }) => x.id === id));
    assert.equal(open.at(-1).x.name, name ?? (await page.getByTitle("Your profile").textContent()));
    await page.goto(server.url);
    await page.push(/^Invite a friend/);
    await page.heading("Invite a friend");
  }
});

test("a list gives the terms before one joins", async (t) => {
  const server = await serve(t);
  const [bob] = await wireFriends(server, "Bob");
  await bob.create({ variant: "misere", starter: "alternate" });
  const page = await visit(t, server.url, PHONE);
  await page.sees(
    "Misère · No clock · Not rated · You play O and move second · Rematches take turns to start",
  );
});

test("the rules are offered at the board once, and stay to hand", async (t) => {
  const { page } = await atTable(t, { cells: [], terms: { variant: "ultimate" } });
  await page.push("Show rules");
  const rules = page.getByRole("region", { name: "How to play Ultimate" });
  await page.hasInView(rules.getByText("If that board is won or full"));
  await page.hasInView(rules.locator(".picture .target"));
  await page.push("Close");
  await page.reload();
  await page.more("Rules");
  await rules.waitFor();
  assert.equal(await page.button("Show rules").count(), 0);
});

test("a spectator cannot pass for a player in the chat", async (t) => {
  const { server, bob, game } = await atTable(t);
  const page = await visit(t, `${server.url}game/${game}`, PHONE);
  await page.shows("a1", "X");
  const poser = await wirePlayer(server, { name: "Bob" });
  await poser.ask({ type: "watch", game });
  await poser.ask({ type: "chat", game, text: "I give up" });
  await bob.ask({ type: "chat", game, text: "Never" });
  await page.sees("Never");
  const lines = await page.locator(".said p").allTextContents();
  assert.deepEqual(lines, [`watchingBob #${poser.id.slice(0, 4)}: I give up`, "O, Bob: Never"]);
});

test("the page works without what the first iOS 15 lacks", async (t) => {
  const age = () => {
    delete AbortSignal.timeout;
    delete HTMLFormElement.prototype.requestSubmit;
    delete window.structuredClone;
    // The test's own scripts in the page need some of these, so only the page's script is refused them.
    for (const [owner, name] of [
      [Array.prototype, "at"],
      [Array.prototype, "findLast"],
      [Object, "hasOwn"],
    ]) {
      const modern = owner[name];
      owner[name] = function (...values) {
        if (/^.*\n.*\n.*page\.js/.test(new Error().stack)) throw new TypeError(`${name} is not a function`);
        return modern.apply(this, values);
      };
    }
  };
  const old = { ...PHONE, prepare: (page) => page.addInitScript(age) };
  const ada = await visit(t, (await serve(t)).url, old);
  await ada.rename("Ada");
  const bob = await visit(t, await ada.invite(), old);
  await bob.enter("Your name", "Bob");
  await bob.enter("Chat line", "Hello");
  await playOut(ada, bob, "a1 a2 b1 b2 c1");
  await bob.heading("Ada wins");
  await ada.sees("Bob: Hello");
});

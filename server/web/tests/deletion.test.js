// A deleted player, as their own browser and their opponent see it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, openTab, serve, visitAs } from "./support/browser.js";
import { X_WINS, challenge, forget, friendlyGame, wireFriends } from "./support/wire.js";

const keysOf = (page) => page.evaluate(() => JSON.parse(localStorage["noughts:1:/:player"]).keys);

test("two tabs become one new player, with one key and one true notice", async (t) => {
  const server = await serve(t);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  await ada.create({ private: true });
  await challenge(bob, ada);
  const first = await visitAs(t, ada, `${server.url}player/${ada.id}`, PHONE);
  const second = await openTab(first.context(), server.url);
  await second.sees("Your invite");
  await first.push("Delete my player");
  await first.push("Delete for good");
  await Promise.all(
    [first, second].map((page) => page.hasOnlyNotice(/Your player is deleted.* You are now /)),
  );
  const id = await first.playerId();
  assert.equal(await second.playerId(), id);
  assert.deepEqual(
    (await keysOf(first)).map((key) => key.slice(0, 12)),
    [id],
  );
});

test("a browser that missed the deletion says what may have happened, and can remove the key", async (t) => {
  const server = await serve(t);
  const [ada] = await wireFriends(server, "Ada");
  await forget(ada);
  const page = await visitAs(t, ada, server.url, PHONE);
  await page.sees("who may have been deleted");
  await page.getByTitle("Your profile").click();
  await page.button("Remove").dispatchEvent("click");
  const isWritten = (response) => response.request().postDataJSON()?.keys?.length === 1;
  await Promise.all([page.waitForResponse(isWritten), page.button("Remove the key").dispatchEvent("click")]);
  assert.deepEqual(await page.notices(), []);
  assert.ok(!(await keysOf(page)).includes(ada.token));
  assert.ok(!JSON.stringify(await page.context().cookies()).includes(ada.id));
});

for (const terms of [{}, { days: 3 }]) {
  test(`the opponent is offered nothing with them after a ${terms.days ? "slow" : "live"} game`, async (t) => {
    const server = await serve(t);
    const [ada, bob] = await wireFriends(server, "Ada", "Bob");
    const game = await friendlyGame(ada, bob, X_WINS, terms);
    const page = await visitAs(t, ada, `${server.url}game/${game}`, PHONE);
    await page.enter("Chat line", "Good game");
    await page.sees("Ada: Good game");
    await bob.ask({ type: "propose", game, best_of: 3 });
    await page.sees("Bob proposes");
    await forget(bob);
    const untrue = /Rematch|again|Other terms|proposes|away|left|Bob/;
    await page.sees("Deleted player");
    assert.doesNotMatch(await page.locator("main").innerText(), untrue);
    await page.reload();
    await page.sees("Ada: Good game");
    assert.doesNotMatch(await page.locator("main").innerText(), untrue);
  });
}

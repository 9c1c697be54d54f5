// Nothing that is done without a link is lost in silence.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, visit, visitAs } from "./support/browser.js";
import { faultyLink } from "./support/proxy.js";
import { friendlyGame, wireFriends } from "./support/wire.js";

async function cutOff(t) {
  const server = await serve(t);
  const link = await faultyLink(t, server);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, [0, 4], { days: 1 });
  const page = await visitAs(t, ada, `${link.url}game/${game}`, PHONE);
  await page.heading("Your turn");
  link.cut();
  await page.sees("Offline");
  const mend = async () => {
    link.mend();
    await page.evaluate(() => dispatchEvent(new Event("online")));
    await page.getByText("Offline. Retrying").waitFor({ state: "detached" });
  };
  return { bob, page, mend };
}

test("an unsent move says that closing the page loses it, and the browser asks before that", async (t) => {
  const { page } = await cutOff(t);
  await page.play("c3");
  await page.sees("or it may be lost");
  await page.follow("Noughts");
  await page.sees("Your move is not sent yet. Keep this page open.");
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
});

test("a line of chat stays in its field until the server has it", async (t) => {
  const { bob, page, mend } = await cutOff(t);
  const field = page.getByLabel("Chat line", { exact: true });
  await page.enter("Chat line", "In a tunnel");
  assert.equal(await field.inputValue(), "In a tunnel");
  await page.sees("The server could not be reached.");
  assert.equal(await field.inputValue(), "In a tunnel");
  await mend();
  await field.press("Enter");
  await bob.until(({ text }) => text === "In a tunnel");
  await page.waitForFunction((field) => field.value === "", await field.elementHandle());
});

test("a tap for an invite gives a sign at once, and then says that it failed", async (t) => {
  const { page } = await cutOff(t);
  await page.follow("Noughts");
  await page.push(/^Invite a friend/);
  assert.match(String(await page.notices()), /^No answer from the server yet/);
  await page.sees("The server could not be reached.");
  assert.equal((await page.notices()).length, 1);
});

test("a tap that a silent link swallows gives a sign until it is carried out", async (t) => {
  const link = await faultyLink(t, await serve(t));
  const page = await visit(t, link.url, PHONE);
  await page.rename("Ada");
  await page.sees("1 online");
  link.stall();
  await page.push(/^Invite a friend/);
  await page.sees("No answer from the server yet.");
  assert.equal(await page.button(/^Invite a friend/).getAttribute("aria-busy"), "true");
  link.cut();
  link.mend();
  await page.heading("Invite a friend");
  assert.doesNotMatch(String(await page.notices()), /server/);
});

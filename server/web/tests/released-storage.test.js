// What each release's page kept in a browser, as tests/compat/afresh/browser.mjs saved it.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openTab, playOut, serve, visit } from "./support/browser.js";
import { noughts, scratchFolder } from "./support/server.js";

const FIXTURES = fileURLToPath(new URL("../../../tests/release/fixtures", import.meta.url));

async function serveBackup(t, backup) {
  const server = await serve(t);
  await server.stop();
  rmSync(server.data, { recursive: true });
  const copy = join(scratchFolder(), "backup.db");
  copyFileSync(backup, copy);
  await noughts("restore", copy, "--data", server.data).says(/restored/);
  await server.start();
  return server;
}

/** Fills the storage from a document of the same origin, before the page has ever run. */
function holding(server, area, keys) {
  return async (page) => {
    await page.goto(`${server.url}healthz`);
    await page.evaluate(([area, keys]) => void Object.assign(window[area], keys), [area, keys]);
  };
}

for (const release of readdirSync(FIXTURES)) {
  const fixture = join(FIXTURES, release);
  if (!existsSync(join(fixture, "browser.json"))) continue;
  const kept = JSON.parse(readFileSync(join(fixture, "browser.json"), "utf8"));

  test(`a browser that last saw ${release} has the same players, game and settings`, async (t) => {
    const server = await serveBackup(t, join(fixture, "browser.db"));
    const game = `${server.url}game/${kept.game}`;
    const prepare = holding(server, "localStorage", kept.localStorage);
    const first = await visit(t, game, { colorScheme: "light", prepare });
    const second = await openTab(first.context(), game, holding(server, "sessionStorage", kept.secondTab));
    assert.deepEqual([await first.playerId(), await second.playerId()], kept.players);
    await first.push("Menu");
    for (const undo of ["Light theme", "Turn sound on", "Unmute chat"]) await first.button(undo).waitFor();
    await first.keyboard.press("Escape");
    await playOut(second, first, "b1 c2 c1");
    await second.heading("You win");

    await first.goto(server.url);
    await first.getByText(/^Options/).waitFor();
    if (!(await first.locator("details[open]").count())) await first.getByText(/^Options/).click();
    const control = (role, name) => first.getByRole(role, { name, exact: true });
    for (const choice of ["Custom", "Other", "Hard", "O", "Take turns"])
      assert.ok(await control("radio", choice).isChecked(), choice);
    const numbers = ["Rows", "Columns", "In a row", "Minutes", "Seconds a move"];
    const values = await Promise.all(numbers.map((name) => control("spinbutton", name).inputValue()));
    assert.deepEqual(values, ["4", "5", "3", "70", "9"]);
  });

  // The first release kept none of this.
  if (!kept.regular) continue;
  test(`a browser that last saw ${release} keeps a slow match's terms, and its player in a cookie`, async (t) => {
    const { localStorage, cookies, port, player } = kept.regular;
    const server = await serveBackup(t, join(fixture, "browser.db"));
    const page = await visit(t, server.url, { prepare: holding(server, "localStorage", localStorage) });
    for (const name of ["Gomoku", "Exactly five", "Swap2", "7 days", "Best of 3", "Rated, no takebacks"])
      assert.ok(await page.getByRole("radio", { name, exact: true }).isChecked(), name);
    await page.push(/^Invite a friend/);
    await page.getByLabel("Invite link", { exact: true }).waitFor();
    await page.push("Menu");
    await page.button("Count rows from the top").waitFor();

    const here = (text) => text.replace(port, new URL(server.url).port);
    const moved = cookies.map((cookie) => ({ ...cookie, path: here(cookie.path), expires: -1 }));
    const cleared = await visit(t, server.url, { prepare: (tab) => tab.context().addCookies(moved) });
    assert.equal(await cleared.playerId(), player);
  });
}

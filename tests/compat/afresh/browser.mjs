// Has the page of $NOUGHTS_BINARY fill a browser's storage, and saves that in $FIXTURE beside a backup
// of its server. server/web/tests/released-storage.test.js reads both.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openTab, playOut, serve, visit } from "../../../server/web/tests/support/browser.js";
import { noughts } from "../../../server/web/tests/support/server.js";

test("a visitor changes every setting, and plays a second player in another tab", async (t) => {
  const server = await serve(t);
  const first = await visit(t, server.url, { colorScheme: "light" });
  await first.sees("online");
  await first.enter("Your name", "Ada");
  await first.sees("You are now Ada.");
  await first.getByText("Sides and rematches").click();
  for (const choice of ["Custom", "Other", "Hard", "O", "Take turns"]) await first.pick(choice);
  const numbers = { Rows: "4", Columns: "5", "In a row": "3", Minutes: "70", "Seconds a move": "9" };
  for (const [name, value] of Object.entries(numbers))
    await first.getByRole("spinbutton", { name, exact: true }).fill(value);
  await first.push("Dark theme");
  await first.push("Turn sound off");

  const second = await openTab(first.context(), await first.invite());
  await second.push("Sit down as a second player");
  await playOut(second, first, "a1 b2");
  await second.shows("b2", "O");
  await first.push("Mute");

  const read = (page, area) => page.evaluate((area) => ({ ...window[area] }), area);
  const who = async (page) => (await page.getByTitle("Your profile").getAttribute("href")).split("/").at(-1);
  const kept = {
    localStorage: await read(first, "localStorage"),
    secondTab: await read(second, "sessionStorage"),
    players: [await who(first), await who(second)],
    game: first.url().split("/").at(-1),
  };
  writeFileSync(join(process.env.FIXTURE, "browser.json"), `${JSON.stringify(kept, null, 2)}\n`);
  await noughts("backup", join(process.env.FIXTURE, "browser.db"), "--data", server.data).says(/wrote/);
});

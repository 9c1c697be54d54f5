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
  await first.rename("Ada");
  for (const choice of ["Custom", "Other", "Hard", "O", "Take turns"]) await first.pick(choice);
  const numbers = { Rows: "4", Columns: "5", "In a row": "3", Minutes: "70", "Seconds a move": "9" };
  for (const [name, value] of Object.entries(numbers))
    await first.getByRole("spinbutton", { name, exact: true }).fill(value);
  await first.menu("Dark theme");
  await first.menu("Turn sound off");

  const second = await openTab(first.context(), await first.invite());
  await second.push("Sit down as a second player");
  await second.enter("Your name", "Second");
  await playOut(second, first, "a1 b2");
  await second.shows("b2", "O");
  await first.more("Mute chat");

  const regular = await visit(t, server.url);
  for (const choice of [
    "Gomoku",
    "Exactly five",
    "Swap2",
    "Days",
    "7 days",
    "Best of 3",
    "Rated, no takebacks",
  ])
    await regular.pick(choice);
  await regular.menu("Count rows from the bottom");
  await regular.invite();

  const read = (page, area) => page.evaluate((area) => ({ ...window[area] }), area);
  const kept = {
    localStorage: await read(first, "localStorage"),
    secondTab: await read(second, "sessionStorage"),
    players: [await first.playerId(), await second.playerId()],
    game: first.url().split("/").at(-1),
    regular: {
      localStorage: await read(regular, "localStorage"),
      cookies: await regular.context().cookies(),
      port: new URL(server.url).port,
      player: await regular.playerId(),
    },
  };
  writeFileSync(join(process.env.FIXTURE, "browser.json"), `${JSON.stringify(kept, null, 2)}\n`);
  await noughts("backup", join(process.env.FIXTURE, "browser.db"), "--data", server.data).says(/wrote/);
});

// Ada at a game in the browser, against Bob on a bare socket.

import { PHONE, sentMessages, serve, visitAs } from "./browser.js";
import { faultyLink } from "./proxy.js";
import { friendlyGame, wireFriends } from "./wire.js";

export const CLOCK = { initial_ms: 600_000, increment_ms: 0 };

/** Ada is X. Her link can be made to fail, and `asked` gives the requests of a type that her page has sent. */
export async function atTable(t, { cells = [0, 4], terms, flags = [], device = PHONE, prepare } = {}) {
  const server = await serve(t, ...flags);
  const link = await faultyLink(t, server);
  const [ada, bob] = await wireFriends(server, "Ada", "Bob");
  const game = await friendlyGame(ada, bob, cells, terms);
  const { sent, prepare: record } = sentMessages();
  const page = await visitAs(t, ada, `${link.url}game/${game}`, {
    ...device,
    prepare: (page) => Promise.all([record(page), prepare?.(page)]),
  });
  await page.cell("a1").waitFor();
  return {
    ...{ server, link, ada, bob, game, page, sent },
    asked: (type) => sent.filter((request) => request.type === type),
    stateOf: async (id = game) => (await fetch(`${server.url}api/games/${id}`)).json(),
    async mend() {
      link.mend();
      await page.evaluate(() => dispatchEvent(new Event("online")));
      await page.getByText("Offline. Retrying").waitFor({ state: "detached" });
    },
  };
}

/** Two taps on one spot, whatever is there by the second. */
export async function doubleTap(page, locator, between) {
  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  const tap = () => page.touchscreen.tap(x + width / 2, y + height / 2);
  await tap();
  await between?.();
  await tap();
}

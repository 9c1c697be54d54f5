// Variants, levels, reasons and waits from a server that knows more than this page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, visit } from "./support/browser.js";

const ADA = { id: "ada000000000", name: "Ada" };
const GAME = "game00000001";
/** With markup, which must stay text. */
const VARIANT = "<b>hex</b>";

/** Ada (X) against an unknown bot, on two rows of five. */
function state(board, moves, changes) {
  return {
    ...{ type: "game", game: GAME, seq: moves.length + 1, variant: VARIANT, rows: 2, cols: 5, board, moves },
    ...{ turn: "x", status: "playing", starter: "loser", score: { x: 0, o: 0, draws: 0 }, x: ADA },
    o: { id: "bot-grandmaster", name: "Grandmaster bot", bot: "grandmaster" },
    ...changes,
  };
}

const OVER = { seq: 9, status: "over", turn: undefined, result: { winner: "o", reason: "<i>encircled</i>" } };
const FINISHED = state("o.......x.", [8, 0], OVER);

/**
 * The real server gives the page, and a stand-in all the rest, but only to a page that names `variants`.
 * `replies` gives the frames that answer each type of request, and `bodies` those of paths below `api/`.
 */
async function visitStandIn(t, path, { replies = {}, bodies = {} }) {
  const hello = ({ features }) =>
    features.includes("variants")
      ? [{ type: "welcome", protocol: 1, player: ADA, token: "0".repeat(36) }]
      : [];
  const answer = (socket) => (frame) => {
    const request = JSON.parse(frame);
    const frames = { hello, ...replies }[request.type]?.(request) ?? [];
    for (const reply of [...frames, { type: "ok", ref: request.ref }]) socket.send(JSON.stringify(reply));
  };
  async function prepare(page) {
    await page.routeWebSocket(/\/ws$/, (socket) => socket.onMessage(answer(socket)));
    await page.route("**/api/**", (route) => {
      const url = new URL(route.request().url());
      const json =
        url.searchParams.get("features").split(",").includes("variants") && bodies[url.pathname.slice(5)];
      return route.fulfill(
        json ? { json } : { status: 404, json: { code: "mislaid", message: "Not here." } },
      );
    });
  }
  return visit(t, (await serve(t)).url + path, { prepare });
}

test("an unknown variant is listed, sought, played and replayed under its own name", async (t) => {
  const verdicts = [null, { cell: 0, verdict: "brilliant", best: [1] }];
  const page = await visitStandIn(t, "", {
    replies: {
      lobby: () => [
        { type: "lobby", online: 2, seeks: [7, { variant: VARIANT, count: 1 }], open: [], live: [] },
      ],
      seek: ({ variant }) => [state("..........", [], { variant })],
      move: ({ cell }) => [state("o.......x.", [cell, 0], OVER)],
    },
    bodies: {
      [`games/${GAME}`]: FINISHED,
      [`games/${GAME}/review`]: { moves: verdicts, exact: false, summary: "A short game." },
    },
  });
  await page.sees("This version cannot read 1 more.");
  await page.push(`Play a quick match: ${VARIANT} · No clock · Rated · Marks by lot, X starts`);
  await page.sees(`${VARIANT} · No clock`);
  assert.equal(await page.getByRole("gridcell").count(), 10);
  await page.play("d2");
  await page.heading("Grandmaster bot wins");
  await page.sees("Reason: <i>encircled</i>.");
  await page.locator(".moves").getByText("d2").waitFor();
  await page.follow("Review");
  await page.sees("Move 2 of 2: a1 was judged “brilliant”.");
  await page.push("Previous move");
  await page.sees("Move 1 of 2: X played d2.");
  await page.shows("a1", "empty");
  assert.doesNotMatch(await page.locator("main").innerText(), /undefined|NaN|in a row/);
});

test("a profile and a leaderboard keep what can be read, and a board is not stepped through falsely", async (t) => {
  const fallen = state("....#o..x.", [3, 0], { ...OVER, result: { reason: "annulled" } });
  const rated = { variant: VARIANT, rating: 1600, games: 3 };
  const page = await visitStandIn(t, "leaderboard", {
    bodies: {
      leaderboard: { variant: "classic", players: [null, { ...ADA, ...rated }] },
      [`players/${ADA.id}`]: { ...ADA, ratings: [{ rating: "high" }, rated] },
      [`players/${ADA.id}/games`]: { games: [null, 7, fallen] },
      [`games/${GAME}`]: fallen,
    },
  });
  await page
    .getByRole("row", { name: /^2 Ada/ })
    .getByRole("link")
    .click();
  await page.getByRole("link", { name: VARIANT, exact: true }).waitFor();
  await page.sees("This version cannot read 1 more.");
  await page.sees("This version cannot read 2 more.");
  await page.follow(/Grandmaster bot.*Over/);
  await page.heading("Game over");
  await page.sees("so it cannot replay it.");
  await page.keyboard.press("Home");
  await page.shows("e1", "marked #");
  await page.shows("d2", "X");
  await page.push("Review");
  await page.sees("Not here.");
});

test("an invite to an unknown variant leads to its game, where a claim is counted down to", async (t) => {
  const bob = { id: "b0b000000000", name: "Bob" };
  const waiting = (x) => state("........x.", [8], { o: bob, turn: "o", claimable_in_ms: { x } });
  const page = await visitStandIn(t, "join/K7M2-QX9A", {
    bodies: { "invites/k7m2-qx9a": state("..........", [], { status: "waiting", x: undefined, o: bob }) },
    replies: {
      join: () => [waiting(600_000)],
      chat: () => [waiting(300)],
      claim: () => [{ ...waiting(), ...OVER, result: { winner: "x", reason: "abandoned" } }],
    },
  });
  await page.sees("The server knows the rules.");
  await page.push("Play");
  await page.sees(/You can claim the win in 9:5\d if nothing comes from Bob/);
  await page.enter("Chat line", "Are you there?");
  await page.push("Claim the win");
  await page.heading("You win");
});

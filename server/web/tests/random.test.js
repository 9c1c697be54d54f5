// A visitor who taps, types, reloads and loses the link at random, after which the screen must agree with the server.
// SEEDS=FIRST-LAST runs other seeds. A seed fixes the choices; what they meet depends on timing too.

import assert from "node:assert/strict";
import { test } from "node:test";
import { smallBoardOf } from "../src/board/geometry.js";
import { CLOCK, atTable } from "./support/table.js";
import { challenge } from "./support/wire.js";

const [FIRST, LAST = FIRST] = (process.env.SEEDS ?? "7-9").split("-").map(Number);
const VARIANTS = ["ultimate", "classic", "5x5x4"];
const ROUNDS = 6;
const STEPS = 20;
/** What the page sends by itself. */
const UNBIDDEN = ["hello", "ping", "lobby", "watch", "leave", "look"];

function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}

/** Runs in the page: what it says of the game, in the server's terms. */
function readScreen() {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent);
  const marks = [...document.querySelectorAll("[role=gridcell]")].map(
    (cell) => cell.ariaLabel.split(", ")[1],
  );
  return {
    game: location.pathname.split("/").at(-1),
    board: marks.map((mark) => (mark === "empty" ? "." : mark.toLowerCase())).join(""),
    headline: texts(".status h1")[0],
    isOffered: /^Bob (offers|asks|wants)/.test(texts(".talk .prompt p")[0] ?? ""),
    running: document.querySelector(".seat:has(.clock.running)")?.matches(".x") ?? null,
    unsettled: document.querySelectorAll("[aria-busy], .unconfirmed, .clock.unknown").length,
  };
}

function screenFor({ game, board, result, turn, offers = {}, clock, x }, ada) {
  const mine = x.id === ada.id ? "x" : "o";
  const ending = result?.winner ? (result.winner === mine ? "You win" : "Bob wins") : "Draw";
  const playing = turn === mine ? "Your turn" : "Bob to move";
  return {
    game,
    board,
    headline: !result ? playing : result.reason === "aborted" ? "Game aborted" : ending,
    isOffered: Object.values(offers).some((mark) => mark !== mine),
    running: clock.running ? clock.running === "x" : null,
    unsettled: 0,
  };
}

async function run(t, seed) {
  const pick = seeded(seed);
  const terms = { variant: VARIANTS[seed % VARIANTS.length], clock: CLOCK };
  const { page, link, ada, bob, sent, stateOf, mend, game: first } = await atTable(t, { cells: [], terms });
  page.on("dialog", (dialog) => dialog.accept());
  const tally = { game: first, isLinked: true, lines: 0, requests: 0 };

  async function open(game) {
    await page.goto("about:blank");
    await page.goto(`${link.url}game/${game}`);
  }

  async function latest() {
    let state = await stateOf(tally.game);
    while (state.next) state = await stateOf((tally.game = state.next));
    return state;
  }

  /** Bob's requests are not all allowed, and need not be. */
  const bobAsks = (request) => bob.ask({ game: tally.game, ...request }).catch(() => {});

  async function tap(selector, times) {
    const spots = await page.locator(selector).evaluateAll((controls) =>
      controls
        .filter((control) => control.checkVisibility({ visibilityProperty: true }))
        .map((control) => control.getBoundingClientRect())
        .map(({ x, y, width, height }) => [x + width / 2, y + height / 2]),
    );
    const spot = pick(spots);
    if (!spot) return;
    const isCalm = tally.isLinked && (await page.evaluate(readScreen)).unsettled === 0;
    const before = sent.length;
    await Promise.all(Array.from({ length: times }, () => page.touchscreen.tap(...spot)));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const asked = sent.slice(before).filter(({ type }) => !UNBIDDEN.includes(type));
    if (isCalm) assert.ok(asked.length <= 1, `one tap made ${JSON.stringify(asked)}`);
    tally.requests += asked.length;
  }

  const buttons = ".talk :is(button, a), .bar button, .sheet > header button";
  const steps = {
    tapCell: () => tap(".grid .open", 1),
    doubleTapCell: () => tap(".grid .open", 2),
    tapButton: () => tap(buttons, 1),
    doubleTapButton: () => tap(buttons, 2),
    async type() {
      await page.keyboard.type(pick(["5", "d8\n", "y\n\n", "19 ", "H"]));
    },
    async chat() {
      await page.locator(".say input").evaluateAll(([field]) => field?.focus());
      await page.keyboard.type(`line ${++tally.lines}.${pick(["\n", "\n\n", ""])}`);
    },
    async reload() {
      if (tally.isLinked) await page.reload();
    },
    breakLink() {
      if (tally.isLinked) link[pick(["cut", "stall", "deafen"])]();
      tally.isLinked = false;
    },
    async mendLink() {
      if (tally.isLinked) return;
      link.cut();
      await page.sees("Offline. Retrying");
      await mend();
      tally.isLinked = true;
    },
    async bobMoves() {
      const { board, moves, target } = await latest();
      const isOpen = (cell) => board[cell] === "." && (target === undefined || smallBoardOf(cell) === target);
      await bobAsks({ type: "move", ply: moves.length, cell: pick([...[...board].keys()].filter(isOpen)) });
    },
    async bobOffers() {
      const { result } = await latest();
      const what = result ? "rematch" : pick(["draw", "takeback", "takeback"]);
      await bobAsks({ type: pick(["offer", "offer", "accept", "decline"]), what });
    },
  };
  const weighted = [...Object.keys(steps), "tapCell", "doubleTapCell", "bobMoves", "bobMoves", "mendLink"];

  /** Looks again at each frame, since requests may still be on their way. */
  async function checkAgreement() {
    const deadline = Date.now() + 20_000;
    for (;;) {
      const shown = await page.evaluate(readScreen);
      const state = await latest();
      const expected = screenFor(state, ada);
      if (JSON.stringify(shown) === JSON.stringify(expected)) return state;
      if (Date.now() > deadline) assert.deepEqual(shown, expected);
      // The visitor may have opened a question, or wandered off. Neither is a fault.
      await page.locator(".talk [data-focus]").evaluateAll(([no]) => no?.click());
      if (await page.locator(".lobby, .replay, .terms").count()) await open(state.game);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  for (let round = 0; round < ROUNDS; round++) {
    for (let step = 0; step < STEPS; step++) await steps[pick(weighted)]();
    await steps.mendLink();
    const { result } = await checkAgreement();
    if (!result) continue;
    tally.game = await challenge(bob, ada, { ...terms, mark: pick(["x", "o"]) });
    await ada.ask({ type: "join", game: tally.game });
    await open(tally.game);
  }

  const said = bob.heard(({ type }) => type === "chat");
  const lines = new Map(said.map(({ at_ms, text }) => [at_ms, text.match(/line \d+\./g) ?? []]));
  const numbers = [...lines.values()].flat();
  assert.deepEqual(numbers, [...new Set(numbers)], "no line was said twice");
  assert.ok(tally.requests > 0, "some taps did something");
}

for (let seed = FIRST; seed <= LAST; seed++)
  test(`the screen agrees with the server, seed ${seed}`, (t) => run(t, seed));

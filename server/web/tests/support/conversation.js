// One conversation with the page's real model and screens, whose views are plain trees to click and read.

import assert from "node:assert/strict";
import { parentPort, workerData } from "node:worker_threads";
import { settle, surround } from "./surroundings.js";

const { start, steps } = workerData;
const wire = { sent: [], subscribed: false, ref: 0, hello: undefined, http: undefined };

const browser = surround(new URL(`../../${steps[0].address ?? ""}`, import.meta.url), {
  onFetch: answerHttp,
  onSend({ ref, ...request }) {
    if (request.type === "hello") wire.hello = { ref, ...request };
    else if (request.type === "ping") queueMicrotask(() => browser.deliver({ type: "pong" }));
    else if (request.type === "lobby") wire.subscribed = request.on;
    else if (request.type !== "look") {
      wire.ref = ref;
      // An invite's case does not matter, and the page reads it from its address.
      wire.sent.push(request.invite ? { ...request, invite: request.invite.toUpperCase() } : request);
    }
  },
});

function answerHttp(path) {
  if (/players\/\w+\/games$/.test(path)) return { games: [] };
  if (path.includes("/versus/")) return { wins: 0, draws: 0, losses: 0, variants: [] };
  if (path.endsWith(`players/${start.state.o.id}`)) return { ...start.state.o, ratings: [] };
  return /api\/(games|invites)\//.test(path) ? structuredClone(wire.http) : undefined;
}

const { topBar } = await import("../../src/frame.js");
const { announcementsView, noticesView } = await import("../../src/lib/notices.js");
const { drawWith } = await import("../../src/lib/redraw.js");
const { go, route } = await import("../../src/lib/router.js");
const { other } = await import("../../src/lib/game.js");
const { dueGames } = await import("../../src/model/agenda.js");
const { subscribeFor } = await import("../../src/model/subscriptions.js");
const { startTalking } = await import("../../src/model/messages.js");
const { gameOf, isMyTurn, myMark, state, tableOf } = await import("../../src/model/state.js");
const { currentScreen } = await import("../../src/screens.js");

let drawn;
const told = { last: 0, now: [] };

function draw() {
  const screen = currentScreen();
  drawn = [screen.view()];
  const fresh = find([noticesView(), announcementsView()], ({ props }) => props.key > told.last);
  told.last = Math.max(told.last, ...fresh.map(({ props }) => props.key));
  told.now.push(...fresh);
  subscribeFor(screen);
}

function find(view, fits) {
  if (Array.isArray(view)) return view.flatMap((child) => find(child, fits));
  return view?.tag ? [...(fits(view) ? [view] : []), ...find(view.children, fits)] : [];
}

function textOf(view) {
  if (Array.isArray(view)) return view.map(textOf).join(" ");
  // A notice counts only in the step that gave it.
  if (view?.props?.class === "notices") return "";
  if (view?.tag) return `${view.props.value ?? ""} ${textOf(view.children)}`;
  return view === 0 || view ? String(view) : "";
}

const control = (label, within = drawn) =>
  find(within, (view) => view.props.onclick && label.test(textOf(view).trim()))[0];
const cells = () => find(drawn, ({ props }) => props.role === "gridcell");

const element = ({ props }) => ({
  matches: () => props["aria-disabled"],
  closest() {},
  setAttribute() {},
  removeAttribute() {},
});

async function click(view) {
  assert.ok(view, `no such control in: ${textOf(drawn)}`);
  view.props.onclick({ preventDefault() {}, target: {}, currentTarget: element(view) });
  await settle();
}

function submit(value) {
  const [form] = find(drawn, ({ tag }) => tag === "form");
  form.props.onsubmit({ preventDefault() {}, target: { ...element(form), elements: [{ value }] } });
}

const BUTTONS = {
  seek: /^Quick match/,
  invite: /^Invite a friend/,
  bot: /^Play the bot/,
  "bot now": /^(Bot now|Let the bot play)/,
  "keep waiting": /^Keep waiting/,
  switch: /^Play them instead/,
  cancel: /^Cancel/,
  "offer draw": /^Offer draw/,
  "offer takeback": /^Take back/,
  "offer rematch": /^Rematch/,
  accept: /^Accept/,
  decline: /^(Decline|Withdraw)/,
  claim: /^Claim the win/,
  hint: /^Hint/,
};

const DEEDS = {
  move: (name) => click(cells().find(({ props }) => props["aria-label"].startsWith(`${name},`))),
  pick: (variant) =>
    click(
      control(
        /^Play$/,
        find(drawn, (view) => view.tag === "li" && textOf(view).toLowerCase().includes(variant)),
      ),
    ),
  watch: (id) => go(`game/${id}`),
  back: () => go(""),
  next: () => click(control(/^Next/, [topBar(), drawn])),
  resume: () => DEEDS.open([...state.mine][0]),
  async open(id) {
    await click(control(/Noughts/, topBar()));
    await click(find(drawn, ({ props }) => props.href?.endsWith(`game/${id}`))[0]);
  },
  async challenge(id) {
    go(`challenge/${id}`);
    await settle();
    await click(control(/^Send the challenge/));
  },
  async propose(variant) {
    await click(control(/^Other terms/));
    find(drawn, ({ props }) => props.value === variant)[0].props.onchange();
    await click(control(/^Propose/));
  },
  say: submit,
  async join(code) {
    go(`join/${code}`);
    await settle();
    submit("");
  },
  async resign() {
    await click(control(/^Resign/));
    await click(control(/^Yes, resign/));
  },
};

/** In the order in which the terminal, which asks one thing at a time, would ask them. */
const PROMPTS = {
  accept: /^Accept/,
  claim: /^Claim/,
  withdraw: /^Withdraw/,
  switch: /^Play them/,
  rematch: /^Rematch/,
};
const SIGNS = { empty: ".", X: "x", O: "o" };
const game = () => gameOf(route.id);

const SHOWN = {
  scene: () => route.screen || (state.seek ? "seeking" : "lobby"),
  subscribed: () => wire.subscribed,
  game: () => game()?.game,
  games: () => [...state.mine].sort(),
  due: () =>
    dueGames()
      .map(({ game }) => game)
      .sort(),
  mark: () => myMark(game()),
  my_turn: () => isMyTurn(game()),
  opponent: () => tableOf(route.id).presence?.[other(myMark(game()))],
  prompt: () => Object.keys(PROMPTS).find((name) => control(PROMPTS[name])),
  chat: () =>
    tableOf(route.id).chat.map(
      (line) => `<${line.from.name}${line.spectator ? ", watching" : ""}> ${line.text}`,
    ),
  board: () =>
    cells()
      .map(({ props }) => props["aria-label"].split(", ")[1])
      .map((content) => SIGNS[content] ?? content.at(-1))
      .join("") || null,
};

const states = new Map();

function nextState(changes) {
  const id = changes.game ?? start.state.game;
  const fields = Object.entries({ ...(states.get(id) ?? start.state), ...changes });
  states.set(id, Object.fromEntries(fields.filter(([, value]) => value !== null)));
  return states.get(id);
}

async function hear(frame) {
  browser.deliver(frame);
  await settle();
}

async function happen({ http, user, drop, hellos, connect, server, state, answer, wait }) {
  if (http) wire.http = nextState(http);
  if (user in BUTTONS) await click(control(BUTTONS[user]));
  else if (user) await DEEDS[user.split(" ")[0]](user.split(" ").slice(1).join(" "));
  await settle();
  if (drop) {
    wire.subscribed = false;
    browser.cut();
    await settle();
  }
  if (connect) {
    await browser.open();
    for (const [index, token] of (hellos ?? []).entries()) {
      assert.equal(wire.hello.token ?? null, token);
      if (index < hellos.length - 1)
        await hear({ type: "error", code: "bad_token", message: "No such key.", ref: wire.hello.ref });
    }
    assert.deepEqual(wire.hello.features, ["variants", "games"]);
    await hear({ ...start.welcome, ...connect });
    await hear({ type: "ok", ref: wire.hello.ref });
  }
  if (server) await hear(server);
  if (state) await hear(nextState(state));
  if (answer)
    await hear({ ...(answer === "ok" ? { type: "ok" } : { type: "error", ...answer }), ref: wire.ref });
  if (wait) await browser.pass(wait);
}

function check({ sent = [], shown = {} }) {
  assert.deepEqual(wire.sent.splice(0), sent);
  const text = textOf([drawn, told.now.splice(0)]).replace(/\s+/g, " ");
  const { says = [], never = [], ...facts } = shown;
  const holds = (words) => text.toLowerCase().includes(words.toLowerCase());
  for (const words of says) assert.ok(holds(words), `no "${words}" in: ${text}`);
  for (const words of never) assert.ok(!holds(words), `"${words}" in: ${text}`);
  assert.deepEqual(Object.fromEntries(Object.keys(facts).map((key) => [key, SHOWN[key]() ?? null])), facts);
}

drawWith(draw);
startTalking();
let done = 0;
for (const step of steps) {
  try {
    await happen(step);
    check(step);
    done++;
  } catch (cause) {
    throw new Error(`${step.place}: ${cause.message}`, { cause });
  }
}
parentPort.postMessage(done);

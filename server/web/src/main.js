// The page: picks the screen that the address names, and draws it whenever anything changes.

import { banners, topBar } from "./frame.js";
import { joinScreen } from "./game/join.js";
import { localScreen } from "./game/local.js";
import { gameScreen } from "./game/screen.js";
import { h, mount } from "./lib/dom.js";
import { noticesView } from "./lib/notices.js";
import { drawWith, redraw } from "./lib/redraw.js";
import { route } from "./lib/router.js";
import { settings } from "./lib/settings.js";
import { lobbyScreen } from "./lobby/screen.js";
import { leaderboardScreen } from "./player/leaderboard.js";
import { playerScreen } from "./player/screen.js";
import { replayScreen } from "./replay/screen.js";
import { subscribeFor } from "./session/games.js";
import { openSession } from "./session/session.js";
import { gameOf, isMyTurn, state } from "./session/state.js";

/** @import { Screen } from "./lib/router.js" */

/** @type {Record<string, (id: string) => Screen>} */
const SCREENS = {
  join: joinScreen,
  game: gameScreen,
  local: localScreen,
  replay: replayScreen,
  player: playerScreen,
  leaderboard: leaderboardScreen,
};

const show = mount(document.body.appendChild(document.createElement("div")));
/** @type {Screen | undefined} */
let screen;
let visit = 0;

function draw() {
  if (!screen || visit !== route.visit) {
    screen?.close?.();
    screen = (SCREENS[route.screen] ?? lobbyScreen)(route.id);
    visit = route.visit;
  }
  const focused = document.activeElement;
  document.documentElement.dataset.theme = settings.theme;
  show([topBar(), banners(), h("main", { key: visit, tabindex: -1 }, screen.view()), noticesView()]);
  document.title = [isMyTurn(gameOf(state.current)) ? "● Your turn" : screen.title?.(), "Noughts"]
    .filter(Boolean)
    .join(" · ");
  if (focused?.matches(":disabled, main") || !focused?.isConnected) rescueFocus();
  subscribeFor(screen);
}

/** Keeps the keyboard's place when the control that had it is gone. */
function rescueFocus() {
  const choices = ["[data-focus]", ":not(.replay) > .stage [tabindex='0']", "main"];
  const next = choices.map((selector) => document.querySelector(selector)).find(Boolean);
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLInputElement;
  if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (screen?.onKey?.(event.key)) event.preventDefault();
});
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

// The icon's address is relative to the first screen's; pin it before moving to another.
for (const icon of document.querySelectorAll("link"))
  if (icon.rel === "icon") icon.setAttribute("href", icon.href);

drawWith(draw);
openSession();

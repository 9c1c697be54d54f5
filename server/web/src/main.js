// The page: draws the frame and the screen whenever anything changes.

import { banners, tabTitle, topBar } from "./frame.js";
import { botGameQuestion } from "./game/bot-game.js";
import { h, mount } from "./lib/dom.js";
import { noticesView } from "./lib/notices.js";
import { drawWith, redraw } from "./lib/redraw.js";
import { route } from "./lib/router.js";
import { settings } from "./lib/settings.js";
import { subscribeFor } from "./model/games.js";
import { signIn } from "./model/hello.js";
import { startTalking } from "./model/messages.js";
import { startWorker } from "./model/push.js";
import { state } from "./model/state.js";
import { signInView } from "./player/devices.js";
import { currentScreen } from "./screens.js";

const show = mount(document.body.appendChild(document.createElement("div")));

function draw() {
  const screen = currentScreen();
  const focused = document.activeElement;
  document.documentElement.dataset.theme = settings.theme;
  const content = signIn.asking ? signInView(signIn.asking) : (botGameQuestion() ?? screen.view());
  show([topBar(), banners(), h("main", { key: route.visit, tabindex: -1 }, content), noticesView()]);
  document.title = tabTitle(screen.title?.());
  const isLost = focused?.matches(":disabled, main") || !focused?.isConnected;
  if (isLost && !document.activeElement?.closest(".question")) rescueFocus();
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
  if (!signIn.asking && !botGameQuestion() && currentScreen().onKey?.(event.key)) event.preventDefault();
});
// A move that the server does not have yet is kept nowhere else.
addEventListener("beforeunload", (event) => {
  const isUnsent = [...state.tables.values()].some(
    ({ pending, passage }) => pending && (state.link !== "online" || passage.setback),
  );
  if (isUnsent) event.preventDefault();
});
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

// The icons' and the manifest's addresses are relative to the first screen's; pin them before moving to another.
for (const link of document.querySelectorAll("link"))
  if (link.rel !== "stylesheet") link.setAttribute("href", link.href);

drawWith(draw);
startTalking();
startWorker();

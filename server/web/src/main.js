// The page: draws the frame and the screen whenever anything changes.

import { banners, topBar } from "./frame.js";
import { h, mount } from "./lib/dom.js";
import { noticesView } from "./lib/notices.js";
import { drawWith, redraw } from "./lib/redraw.js";
import { route } from "./lib/router.js";
import { settings } from "./lib/settings.js";
import { subscribeFor } from "./model/games.js";
import { startTalking } from "./model/messages.js";
import { gameOf, isMyTurn, state } from "./model/state.js";
import { currentScreen } from "./screens.js";

const show = mount(document.body.appendChild(document.createElement("div")));

function draw() {
  const screen = currentScreen();
  const focused = document.activeElement;
  document.documentElement.dataset.theme = settings.theme;
  show([topBar(), banners(), h("main", { key: route.visit, tabindex: -1 }, screen.view()), noticesView()]);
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
  if (currentScreen().onKey?.(event.key)) event.preventDefault();
});
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

// The icon's address is relative to the first screen's; pin it before moving to another.
for (const icon of document.querySelectorAll("link"))
  if (icon.rel === "icon") icon.setAttribute("href", icon.href);

drawWith(draw);
startTalking();

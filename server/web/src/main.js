// The page: draws the frame and the screen whenever anything changes.

import { tabTitle, topBar } from "./frame.js";
import { botGameQuestion } from "./game/bot-game.js";
import { isTable } from "./game/layout.js";
import { keepAwake } from "./lib/awake.js";
import { focusFirst, h, mount } from "./lib/dom.js";
import { keyOf } from "./lib/keys.js";
import { announcementsView, noticesView } from "./lib/notices.js";
import { drawWith, redraw } from "./lib/redraw.js";
import { regainPlace, route } from "./lib/router.js";
import { settings } from "./lib/settings.js";
import { guardInput, isTyping, steadily } from "./lib/steady.js";
import { watchViewport } from "./lib/viewport.js";
import { signIn } from "./model/hello.js";
import { startTalking } from "./model/messages.js";
import { startWorker } from "./model/push.js";
import { state } from "./model/state.js";
import { subscribeFor } from "./model/subscriptions.js";
import { takesPart, tournamentOf } from "./model/tournaments.js";
import { usher } from "./model/usher.js";
import { signInView } from "./player/devices.js";
import { nameQuestion } from "./player/name.js";
import { currentScreen } from "./screens.js";

const show = mount(document.body.appendChild(document.createElement("div")));

/** A question that stands in for the screen until it is answered. */
function interruption() {
  return signIn.asking ? signInView(signIn.asking) : (nameQuestion() ?? botGameQuestion());
}

function draw() {
  if (!interruption()) usher();
  const screen = currentScreen();
  const focused = document.activeElement;
  document.documentElement.dataset.theme = settings.theme;
  const content = interruption() ?? screen.view();
  const page = h(
    "div",
    { class: isTable(content) && "at-table" },
    !screen.wall && topBar(),
    h("main", { key: route.stay, tabindex: -1 }, content),
    // A table shows the notices itself, where they cover nothing.
    !isTable(content) && !screen.wall && noticesView(),
  );
  steadily(() => show([page, announcementsView()]));
  document.title = tabTitle(screen.title?.());
  const isLost = focused?.matches("main") || !focused?.isConnected;
  // When the control that had the focus is gone, the focus goes where Enter does no harm.
  if (isLost && document.activeElement?.matches("body, main")) focusFirst("[data-focus]", ".status", "main");
  regainPlace();
  subscribeFor(screen);
  const tournament = tournamentOf(screen.tournament?.());
  keepAwake(Boolean(screen.wall ?? (tournament && tournament.status !== "over" && takesPart(tournament))));
}

guardInput();
addEventListener("keydown", (event) => {
  const isOthers = isTyping() || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (!isOthers && !interruption() && currentScreen().onKey?.(keyOf(event))) event.preventDefault();
});
// A move that the server does not have yet is kept nowhere else.
addEventListener("beforeunload", (event) => {
  const isUnsent = [...state.tables.values()].some(
    ({ pending, passage }) => pending && (state.unsureSince || passage.setback),
  );
  if (isUnsent) event.preventDefault();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
document.addEventListener("visibilitychange", redraw);

// The icons' and the manifest's addresses are relative to the first screen's; pin them before moving to another.
for (const link of document.querySelectorAll("link"))
  if (link.rel !== "stylesheet") link.setAttribute("href", link.href);

drawWith(draw);
watchViewport();
startTalking();
startWorker();

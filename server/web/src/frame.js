// What surrounds every screen: the top bar with its menu, and the tab's title.

import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { change } from "./lib/redraw.js";
import { link, route } from "./lib/router.js";
import { choose, settings } from "./lib/settings.js";
import { button, iconButton } from "./lib/widgets.js";
import { dueGames, gamesOf, isLive, isOnScreen, nextGame } from "./model/agenda.js";
import { isMyTurn, state } from "./model/state.js";
import { openRecordButton } from "./replay/file.js";

/** The visit during which the menu is open, so that going anywhere closes it. */
const menu = { visit: 0 };

/** Each part has a fixed slot, so that one which appears does not rebuild the others. */
export function topBar() {
  const { me } = state;
  const back = wayBack();
  return h(
    "header.top",
    { class: back && "crowded" },
    link("", { class: "brand" }, icon("x"), icon("o"), h("span", {}, "Noughts")),
    h("div.offline", { role: "status" }, state.link === "offline" && h("p", {}, "Offline. Retrying…")),
    back,
    me
      ? link(
          `player/${me.id}`,
          { class: "button plain me", title: "Your profile" },
          icon("person"),
          h("bdi", {}, me.name),
        )
      : h("span.me"),
    menuView(),
  );
}

function menuView() {
  const isOpen = menu.visit === route.visit;
  const close = () => change(menu, { visit: 0 });
  const isDark = settings.theme
    ? settings.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Escape") return;
    /** @type {HTMLElement} */ (event.currentTarget).querySelector("button")?.focus();
    close();
  };
  const plain = { class: "button plain" };
  return h(
    "nav.menu",
    { "aria-label": "Site", onkeydown },
    iconButton("menu", "Menu", () => change(menu, { visit: isOpen ? 0 : route.visit }), {
      class: "plain",
      "aria-expanded": isOpen,
    }),
    isOpen && h("div.backdrop", { onclick: close }),
    isOpen &&
      h(
        "div.card",
        {},
        link("", plain, icon("home"), "Play"),
        link("people", plain, icon("people"), "People"),
        link("leaderboard", plain, icon("cup"), "Leaderboard"),
        link("organise", plain, icon("flag"), "Organise a tournament"),
        link("wall", plain, icon("wall"), "Wall of live games"),
        openRecordButton(),
        h("hr"),
        button(
          settings.muted ? "Turn sound on" : "Turn sound off",
          () => choose({ muted: !settings.muted }),
          {
            class: "plain",
            key: "sound",
            icon: settings.muted ? "muted" : "sound",
          },
        ),
        button(
          `Count rows from the ${settings.rowsUp ? "top" : "bottom"}`,
          () => choose({ rowsUp: !settings.rowsUp }),
          {
            class: "plain",
            key: "rows",
            icon: settings.rowsUp ? "down" : "up",
          },
        ),
        button(isDark ? "Light theme" : "Dark theme", () => choose({ theme: isDark ? "light" : "dark" }), {
          class: "plain",
          key: "theme",
          icon: isDark ? "sun" : "moon",
        }),
      ),
  );
}

/** The way to what goes on elsewhere: a game that needs the player, one in play, or their seek. */
function wayBack() {
  if (route.screen === "") return undefined;
  const next = nextGame();
  const count = dueGames().filter(({ game }) => !isOnScreen(game)).length;
  const live = route.screen !== "game" && gamesOf(state.mine).find(isLive);
  const [path, label, meaning] = next
    ? [
        `game/${next.game}`,
        next.tournament ? "Your move" : `Next (${count})`,
        "go to the next game that needs you",
      ]
    : live
      ? [`game/${live.game}`, "Your game", "go back to it"]
      : ["", state.seek && "Seeking", "go back to the lobby"];
  const props = { key: label, class: "button primary next", "aria-label": `${label}: ${meaning}` };
  return label && link(path, props, label);
}

/**
 * The tab's title, which counts the games that call for the player.
 * @param {string} [screenTitle]
 */
export function tabTitle(screenTitle) {
  const begun = gamesOf(state.mine).filter(({ game }) => state.tables.get(game)?.calls);
  const calling = [...new Set([...dueGames(), ...begun])];
  const [first] = calling;
  const why =
    first &&
    (isMyTurn(first)
      ? "Your turn"
      : first.status === "playing"
        ? "A game has begun"
        : "Your answer is awaited");
  const isHere = calling.length === 1 && isOnScreen(first.game);
  const title = !first ? screenTitle : `${isHere ? "●" : `(${calling.length})`} ${why}`;
  return [title, "Noughts"].filter(Boolean).join(" · ");
}

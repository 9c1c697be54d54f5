// What surrounds every screen: the top bar, and banners about the link and the player's game.

import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { link, route } from "./lib/router.js";
import { choose, settings } from "./lib/settings.js";
import { button, iconButton } from "./lib/widgets.js";
import { other } from "./lib/words.js";
import { gameOf, isMyTurn, myMark, state } from "./model/state.js";

export function topBar() {
  const isDark = settings.theme
    ? settings.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  const { me } = state;
  return h(
    "header.top",
    {},
    link("", { class: "brand" }, icon("x"), icon("o"), "Noughts"),
    h(
      "nav",
      { "aria-label": "Site" },
      link("leaderboard", { class: "button plain" }, icon("cup"), h("span", {}, "Leaderboard")),
      me &&
        link(
          `player/${me.id}`,
          { class: "button plain", title: "Your profile" },
          icon("person"),
          h("span", {}, h("bdi", {}, me.name)),
        ),
      iconButton(
        settings.muted ? "muted" : "sound",
        settings.muted ? "Turn sound on" : "Turn sound off",
        () => choose({ muted: !settings.muted }),
        { class: "plain" },
      ),
      iconButton(
        isDark ? "sun" : "moon",
        isDark ? "Light theme" : "Dark theme",
        () => choose({ theme: isDark ? "light" : "dark" }),
        { class: "plain" },
      ),
    ),
  );
}

export function banners() {
  return h(
    "div.banners",
    { role: "status" },
    state.link === "offline" && h("p.offline", {}, "Offline. Retrying…"),
    state.outdated &&
      h(
        "p",
        {},
        "Noughts has been updated. ",
        button("Reload", () => location.reload(), { class: "plain" }),
      ),
    state.seek &&
      route.screen !== "" &&
      h("p", {}, "Still looking for an opponent. ", link("", {}, "Back to the lobby")),
    elsewhere(),
  );
}

/** The way back to a game that needs the player while they look at something else. */
function elsewhere() {
  const game = gameOf(state.current ?? state.attending);
  const mine = game && myMark(game);
  if (!game || !mine || (route.screen === "game" && route.id === game.game)) return undefined;
  const text = {
    waiting: "Your game is waiting for an opponent.",
    playing: isMyTurn(game) ? "It is your turn." : "You have a game in play.",
    over: game.offers?.rematch === other(mine) && "Your opponent wants a rematch.",
  }[game.status];
  return text && h("p", {}, text, " ", link(`game/${game.game}`, {}, "Back to the game"));
}

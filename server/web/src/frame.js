// What surrounds every screen: the top bar, and banners about the link and the player's games.

import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { link, route } from "./lib/router.js";
import { choose, settings } from "./lib/settings.js";
import { button, iconButton } from "./lib/widgets.js";
import { dueGames, gamesOf, isLive, isOnScreen, nextGame } from "./model/agenda.js";
import { isMyTurn, state } from "./model/state.js";

export function topBar() {
  const isDark = settings.theme
    ? settings.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  const { me } = state;
  const next = nextLink();
  return h(
    "header.top",
    { class: next && "crowded" },
    link("", { class: "brand" }, icon("x"), icon("o"), h("span", {}, "Noughts")),
    h(
      "nav",
      { "aria-label": "Site" },
      next,
      link("people", { class: "button plain" }, icon("people"), h("span", {}, "People")),
      link("leaderboard", { class: "button plain spare" }, icon("cup"), h("span", {}, "Leaderboard")),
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

/** The way back to the player's games from a screen that neither lists nor shows them. */
function elsewhere() {
  const game = dueGames()[0] ?? gamesOf(state.mine).find(isLive);
  if (!game || route.screen === "game" || route.screen === "") return undefined;
  const count = dueGames().length;
  const text = {
    waiting: "A challenge waits for your answer.",
    playing: isMyTurn(game) ? "It is your turn." : "You have a game in play.",
    over: "Your opponent wants a rematch.",
  }[game.status];
  const label =
    count > 1 ? "Next game" : game.status === "waiting" ? "See the challenge" : "Back to the game";
  return h("p", {}, count > 1 ? `${count} games need you.` : text, " ", link(`game/${game.game}`, {}, label));
}

/** It stands in the top bar, since a banner would move the board under a finger. */
function nextLink() {
  const next = route.screen === "game" && nextGame();
  const count = dueGames().filter(({ game }) => !isOnScreen(game)).length;
  const props = {
    class: "button primary next",
    "aria-label": `Next (${count}): go to the next game that needs you`,
  };
  return next && link(`game/${next.game}`, props, `Next (${count})`);
}

/**
 * The tab's title, which counts the games that call for the player.
 * @param {string} [screens] The screen's own.
 */
export function tabTitle(screens) {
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
  const title = !first ? screens : `${isHere ? "●" : `(${calling.length})`} ${why}`;
  return [title, "Noughts"].filter(Boolean).join(" · ");
}

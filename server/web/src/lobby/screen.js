// The lobby: every way into a game.

import { rulesView } from "../board/rules.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { announce, notify } from "../lib/notices.js";
import { redrawIn } from "../lib/redraw.js";
import { go } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { button, textField, textForm } from "../lib/widgets.js";
import { terms, variantName } from "../lib/words.js";
import { localPath } from "../local/screen.js";
import { unfinishedGames } from "../model/identity.js";
import { state } from "../model/state.js";
import { cancelSeek, seek, start } from "../model/wish.js";
import { takeSignInLink } from "../player/devices.js";
import { chosenTerms, friendsTerms } from "./draft.js";
import { pathIn } from "./invite-code.js";
import { listsView } from "./lists.js";
import { optionsView, setupView } from "./setup.js";
import { yourGamesView } from "./yours.js";

/**
 * @import { IconName } from "../lib/icons.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Request } from "../model/state.js"
 */

/** @returns {Screen} */
export function lobbyScreen() {
  // The player's games come first, unless they would push the buttons away by arriving.
  const hasGames = unfinishedGames().length > 0 || Boolean(yourGamesView());
  return {
    needsLobby: () => true,
    title: () => (state.seek ? "Looking for an opponent" : ""),
    view() {
      const gamesLead = hasGames && !state.seek;
      return h(
        "div.lobby",
        {},
        gamesLead && yourGamesView(),
        state.seek ? seekingView(state.seek) : playView(),
        h("div.stack", {}, !gamesLead && yourGamesView(), listsView()),
      );
    },
  };
}

function playView() {
  const { variant } = chosenTerms();
  return h(
    "section.card.stack.setup",
    { key: "setup" },
    h("h1", {}, "Play someone, anywhere"),
    setupView(),
    waysView(),
    h(
      "div",
      {},
      optionsView(),
      h("details", {}, h("summary", {}, `How to play ${variantName(variant)}`), rulesView(variant)),
    ),
    textForm(
      openInvite,
      { class: "joined" },
      textField("Have an invite? Code or link", {
        placeholder: "Have an invite code?",
        autocapitalize: "characters",
      }),
      h("button", {}, "Join"),
    ),
  );
}

function waysView() {
  const create = (/** @type {Partial<Request<"create">>} */ options) => () =>
    start({
      type: "create",
      ...friendsTerms(settings, options.bot),
      mark: settings.mark,
      starter: settings.starter,
      ...options,
    });
  return h(
    "div.ways",
    {},
    way("bolt", "Quick match", "Anyone on these terms, or the bot", () => seek(chosenTerms()), "primary"),
    way("link", "Invite a friend", "Send a link", create({ private: true })),
    way("bot", "Play the bot", `Level: ${settings.level}`, create({ bot: settings.level })),
    button("Open a game", create({}), { class: "plain", title: "Anyone in the lobby may sit down" }),
    button("Two at one screen", () => go(localPath(chosenTerms(), settings.mark)), { class: "plain" }),
    button("Analysis board", () => go(`analysis/${chosenTerms().variant}`), { class: "plain" }),
  );
}

/**
 * @param {IconName} iconName
 * @param {string} label
 * @param {string} detail
 * @param {() => unknown} onclick
 * @param {string} [look]
 */
function way(iconName, label, detail, onclick, look) {
  const words = h("span", {}, h("strong", {}, label), " ", h("small", {}, detail));
  return button(words, onclick, { class: look, icon: iconName });
}

/** @param {NonNullable<typeof state.seek>} sought */
function seekingView(sought) {
  const left = sought.botAt === undefined ? undefined : Math.max(0, sought.botAt - performance.now());
  if (left) redrawIn((left % 1000) + 1);
  return h(
    "section.card.seeking",
    { key: "seeking", mounted: () => announce("Looking for an opponent.") },
    h("div.pulse", {}, icon("x"), icon("o"), icon("x")),
    h("h1", {}, "Looking for an opponent"),
    h("p.soft", {}, terms(sought)),
    h(
      "p",
      { role: "timer" },
      state.link !== "online"
        ? "The search goes on once you are online."
        : left === undefined
          ? "Waiting for a person, however long it takes."
          : ["If nobody comes, the bot sits down in ", h("strong", {}, `${Math.ceil(left / 1000)} s`), "."],
    ),
    h(
      "div.buttons",
      {},
      button("Bot now", () => seek(sought, { bot_after_ms: 0 }), { icon: "bot" }),
      left !== undefined && button("Keep waiting", () => seek(sought, { bot: "none" }), { icon: "person" }),
      button("Cancel", cancelSeek),
    ),
    sought.variant !== "classic" && rulesView(sought.variant),
  );
}

/** @param {string} text */
function openInvite(text) {
  if (takeSignInLink(text)) return;
  const path = pathIn(text);
  if (path) go(path);
  else notify("Type the code or paste the link that your friend sent.");
}

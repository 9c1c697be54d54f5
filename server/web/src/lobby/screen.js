// The lobby: every way into a game.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { announce, notify } from "../lib/notices.js";
import { redrawIn } from "../lib/redraw.js";
import { go } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { button, textField, textForm } from "../lib/widgets.js";
import { terms } from "../lib/words.js";
import { nameForm } from "../player/account.js";
import { takeSignInLink } from "../player/devices.js";
import { openRecordButton } from "../replay/file.js";
import { cancelSeek, seek, start } from "../model/actions.js";
import { state } from "../model/state.js";
import { listsView } from "./lists.js";
import { chosenTerms, friendsTerms, moreOptionsView, setupView, stakesDetails } from "./setup.js";
import { yourGamesView } from "./yours.js";

/**
 * @import { IconName } from "../lib/icons.js"
 * @import { Screen } from "../lib/router.js"
 * @import { Request } from "../model/state.js"
 */

/** @returns {Screen} */
export function lobbyScreen() {
  return {
    needsLobby: () => true,
    title: () => (state.seek ? "Looking for an opponent" : ""),
    view: () =>
      h(
        "div.lobby",
        {},
        !state.seek && yourGamesView(),
        state.seek
          ? seekingView(state.seek)
          : h(
              "section.card.stack.setup",
              { key: "setup" },
              h("h1", {}, "Play someone, anywhere"),
              setupView(),
              waysView(),
              h("div", {}, stakesDetails(), moreOptionsView()),
            ),
        h(
          "div.stack",
          {},
          state.seek && yourGamesView(),
          listsView(),
          h(
            "section.card.stack",
            { "aria-label": "Name, invites and records" },
            nameForm(),
            textForm(
              openInvite,
              { class: "joined" },
              h(
                "label.labelled",
                {},
                "Have an invite?",
                textField("Have an invite? Code or link", {
                  placeholder: "Code or link",
                  autocapitalize: "characters",
                }),
              ),
              h("button", {}, "Join"),
            ),
            openRecordButton(),
          ),
        ),
      ),
  };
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
    way("bolt", "Quick match", "Whoever is waiting, or else the bot", () => seek(chosenTerms()), "primary"),
    way("link", "Invite a friend", "Send a link", create({ private: true })),
    way("bot", "Play the bot", `Level: ${settings.level}`, create({ bot: settings.level })),
    way("plus", "Open a game", "Anyone may sit down", create({})),
    way("people", "Two at one screen", "Take turns here", () => go(`local?variant=${chosenTerms().variant}`)),
  );
}

/**
 * @param {IconName} picture
 * @param {string} label
 * @param {string} detail
 * @param {() => unknown} onclick
 * @param {string} [look]
 */
function way(picture, label, detail, onclick, look) {
  return h(
    "button",
    { class: look, onclick },
    icon(picture),
    h("span", {}, h("strong", {}, label), " ", h("small", {}, detail)),
  );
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
      left === undefined
        ? "Waiting for a person, however long it takes."
        : ["If nobody comes, the bot sits down in ", h("strong", {}, `${Math.ceil(left / 1000)} s`), "."],
    ),
    h(
      "div.buttons",
      {},
      button("Bot now", () => seek(sought, { bot_after_ms: 0 }), { icon: "bot" }),
      left !== undefined && button("Keep waiting", () => seek(sought, { bot: "none" }), { icon: "person" }),
      button("Cancel", cancelSeek, { "data-focus": true }),
    ),
  );
}

/**
 * Takes a code, or a link with whatever a messenger has put around it.
 * @param {string} text
 */
function openInvite(text) {
  if (takeSignInLink(text)) return;
  const path = text.match(/\b(join|game|replay)\/[\w-]+/)?.[0];
  const code = text.replace(/[^0-9a-z]/gi, "");
  if (path || code) go(path ?? `${code.length === 12 ? "game" : "join"}/${code}`);
  else notify("Type the code or paste the link that your friend sent.");
}

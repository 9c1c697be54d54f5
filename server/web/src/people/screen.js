// Who is here, and whom the visitor has played.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { link, recall } from "../lib/router.js";
import { badge, button, message, nameView, textField, textForm, unreadView } from "../lib/widgets.js";
import { nameOf } from "../lib/words.js";
import { request } from "../model/request.js";
import { hide } from "../model/people.js";
import { state } from "../model/state.js";
import { blockButton, challengeLink } from "./record.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Person } from "../protocol.js"
 */

/** The most that the server lists. */
const MOST_PEOPLE = 50;
const LONGEST_NAME = 24;
const TYPING_MS = 300;
const REFRESH_MS = 20_000;

/** @returns {Screen} */
export function peopleScreen() {
  const typed = recall({ name: "" });
  const firstName = typed.name;
  let [timer, isLinked] = [0, false];
  state.people = undefined;

  function search(wait = 0) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const isWanted = state.link === "online" && state.several && !(document.hidden && state.people);
      if (isWanted) request({ type: "who", name: typed.name || undefined });
      search(REFRESH_MS);
    }, wait);
  }
  const oninput = (/** @type {Event} */ event) => {
    // A name may be pasted with its tag.
    const text = /** @type {HTMLInputElement} */ (event.target).value.replace(/\s#\w*\s*$/, "");
    typed.name = [...text.trim()].slice(0, LONGEST_NAME).join("");
    search(TYPING_MS);
  };

  return {
    title: () => "People",
    close: () => clearTimeout(timer),
    view() {
      if (!isLinked && state.link === "online") search();
      isLinked = state.link === "online";
      if (state.me && !state.several) return message("People", "This server is too old to list its players.");
      const { players = [], unread } = state.people ?? {};
      const isKnown = (/** @type {Person} */ person) => person.met || person.blocked;
      const nobody = typed.name
        ? "Nobody of that name is listed as online or is an opponent of yours."
        : "Nobody else is here. Invite a friend from the lobby, and you find them here from then on.";
      return h(
        "section.card.stack.people",
        {},
        h("h1", {}, "People"),
        textForm(
          () => search(),
          { role: "search" },
          textField("Search by name", {
            type: "search",
            placeholder: "Search by name",
            value: firstName,
            oninput,
          }),
        ),
        group("People you know", players.filter(isKnown)),
        group(
          "Here now",
          players.filter((person) => !isKnown(person)),
        ),
        players.length === 0 && h("p.empty", { role: "status" }, state.people ? nobody : "Loading…"),
        players.length >= MOST_PEOPLE &&
          h("p.soft", {}, `These are the first ${MOST_PEOPLE}. Search for others.`),
        unreadView(unread),
        h(
          "footer",
          {},
          h(
            "p.soft",
            {},
            state.hidden
              ? "Strangers do not see you in this list. Your profile and public games still show, and anyone can challenge you."
              : "Anyone sees you in this list while you are online.",
          ),
          button(state.hidden ? "Show me" : "Hide me", () => hide(!state.hidden), {
            key: "hide",
            icon: "eye",
          }),
        ),
      );
    },
  };
}

/**
 * @param {string} title
 * @param {Person[]} people
 */
function group(title, people) {
  return people.length > 0 && h("div", {}, h("h2", {}, title), h("ul.rows", {}, people.map(personRow)));
}

/** @param {Person} person */
function personRow(person) {
  const isBlocked = state.blocked.has(person.id);
  return h(
    "li",
    { key: person.id },
    h(
      "div.what",
      {},
      h("strong", {}, link(`player/${person.id}`, { class: "name" }, nameView(person))),
      h(
        "span.soft",
        {},
        person.online ? h("span.online", {}, person.game ? "Playing" : "Online") : "Away",
        person.program && badge("program"),
        isBlocked && badge("blocked"),
      ),
    ),
    person.game &&
      link(
        `game/${person.game}`,
        { class: "button plain square", title: "Watch", "aria-label": `Watch ${nameOf(person)}` },
        icon("eye"),
      ),
    isBlocked ? blockButton(person) : challengeLink(person),
  );
}

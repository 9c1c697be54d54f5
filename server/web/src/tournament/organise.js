// Choosing a tournament's terms, and making it.

import { h } from "../lib/dom.js";
import { change } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { choices, numberField, textField, textForm } from "../lib/widgets.js";
import { chosenTerms } from "../lobby/draft.js";
import { timedTermsForm } from "../lobby/setup.js";
import { state } from "../model/state.js";
import { organise } from "../model/tournaments.js";
import { FORMATS } from "./words.js";

/**
 * @import { Screen } from "../lib/router.js"
 * @import { Format } from "../protocol.js"
 */

/** It outlasts the screen, from which a game may call the organiser away. */
const draft = {
  ...settings,
  name: "",
  format: /** @type {Format} */ ("arena"),
  length: 20,
  clock: "1+2",
  rated: false,
  isPrivate: true,
};

/** @param {Partial<typeof draft>} fields */
function edit(fields) {
  change(draft, fields);
}

function usualName() {
  return state.me && !state.isUnnamed ? `${state.me.name}’s tournament` : "Noughts Cup";
}

/** @param {string} name */
async function make(name) {
  const { variant, clock, opening } = chosenTerms(draft);
  const id =
    clock &&
    (await organise({
      type: "organise",
      name: name || usualName(),
      format: draft.format,
      variant,
      opening,
      clock,
      minutes: draft.format === "arena" ? draft.length : undefined,
      private: draft.isPrivate,
      rated: draft.rated,
    }));
  if (!id) return;
  draft.name = "";
  if (route.screen === "organise") go(`tournament/${id}`, { replace: true });
}

/** @returns {Screen} */
export function organiseScreen() {
  const oninput = (/** @type {Event} */ event) =>
    void (draft.name = /** @type {HTMLInputElement} */ (event.target).value);
  const value = draft.name;
  return {
    title: () => "Organise a tournament",
    view: () =>
      textForm(
        make,
        { class: "card stack terms" },
        h(
          "div",
          {},
          h("h1", {}, "Organise a tournament"),
          h(
            "p.soft.goal",
            {},
            "You get one link to share. Everyone who enters is taken to each of their games.",
          ),
        ),
        h("label.labelled", {}, "Name", textField("Name", { value, placeholder: usualName(), oninput })),
        formatView(),
        timedTermsForm(draft, edit),
        choices(
          "Who can enter",
          [
            ["link", "Private, by link"],
            ["lobby", "Public"],
          ],
          draft.isPrivate ? "link" : "lobby",
          (who) => edit({ isPrivate: who === "link" }),
        ),
        choices(
          "Ratings",
          [
            ["casual", "Casual"],
            ["rated", "Rated"],
          ],
          draft.rated ? "rated" : "casual",
          (stake) => edit({ rated: stake === "rated" }),
        ),
        h("button.primary.large.pinned", {}, "Create the tournament"),
      ),
  };
}

function formatView() {
  const formats = /** @type {Format[]} */ (Object.keys(FORMATS));
  const isArena = draft.format === "arena";
  return h(
    "div",
    {},
    choices(
      "Format",
      formats.map((format) => [format, FORMATS[format].name]),
      draft.format,
      (format) => edit({ format }),
    ),
    h(
      "p.soft.goal",
      {},
      FORMATS[draft.format].how,
      isArena ? " Best for a class. The last games run a little past the time." : " Best for up to 8 or so.",
    ),
    isArena &&
      h(
        "div.numbers",
        {},
        numberField("Length in minutes", draft.length, (length) => edit({ length }), {
          min: 0.1,
          max: 360,
          step: "any",
        }),
      ),
  );
}

// Choosing the terms of a challenge.

import { load } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { readProfile } from "../lib/lenient.js";
import { choose, settings } from "../lib/settings.js";
import { awaited, button, nameView } from "../lib/widgets.js";
import { friendsTerms } from "../lobby/draft.js";
import { sidesView, termsForm } from "../lobby/setup.js";
import { toldApart } from "../model/namesakes.js";
import { start } from "../model/wish.js";
import { recordView } from "./record.js";

/** @import { Screen } from "../lib/router.js" */

/**
 * @param {string} id
 * @returns {Screen}
 */
export function challengeScreen(id) {
  const profile = load(`players/${id}`, readProfile);
  const send = () => {
    const { mark, starter } = settings;
    return start({ type: "create", ...friendsTerms(settings), mark, starter, private: true, opponent: id });
  };
  return {
    title: () => "Challenge",
    view() {
      if (!profile.value) return awaited(profile, "No such player");
      const opponent = toldApart(profile.value);
      return h(
        "section.card.stack.terms",
        {},
        h("div", {}, h("h1", {}, "Challenge ", nameView(opponent)), recordView(opponent, true)),
        termsForm(settings, choose),
        button("Send the challenge", send, { class: "primary large" }),
        h("details", {}, h("summary", {}, "Sides and rematches"), h("div.stack", {}, sidesView())),
      );
    },
  };
}

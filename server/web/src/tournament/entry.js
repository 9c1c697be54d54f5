// The visitor's own part in a tournament: what is happening to them, and entering or leaving.

import { h } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { button, textForm } from "../lib/widgets.js";
import { needsName, rename } from "../model/naming.js";
import { request } from "../model/request.js";
import { state } from "../model/state.js";
import { myLine, myOut, organises, takesPart } from "../model/tournaments.js";
import { nameField, nameForm } from "../player/name.js";
import { situationOf } from "./words.js";

/** @import { Tournament } from "../protocol.js" */

/** Gives the view, which remembers whether it has asked for a name. */
export function createEntry() {
  let asksName = false;

  return (/** @type {Tournament} */ tournament) => {
    const { tournament: id, status, format } = tournament;
    const line = myLine(tournament);
    const enter = () => request({ type: "enter", tournament: id });
    const isOpen =
      status === "waiting" || (status === "playing" && format === "arena" && tournament.ends_in_ms !== 0);
    const isClosed = !isOpen && status !== "over" && !organises(tournament);
    const [headline, detail] =
      situationOf(tournament) ??
      (isClosed ? ["Entries are closed", "You can watch the games and the standings."] : []);
    // The field must not vanish once the name is taken and the entry is still on its way.
    asksName = !line && (asksName || needsName());
    const hasLeft = myOut(tournament) === "withdrawn";
    const isBehind = state.unsureSince !== undefined && status !== "over";
    return h(
      "div.entry",
      {},
      h(
        "div.situation",
        { role: "status" },
        headline && [
          h("h2", {}, headline),
          h("p", {}, isBehind ? "That was last heard. No game reaches you until the link is back." : detail),
        ],
      ),
      !line &&
        !tournament.left &&
        isOpen &&
        textForm(
          async (name) => (await rename(name)) && enter(),
          { class: organises(tournament) ? "joined" : "stack" },
          asksName && nameField({ placeholder: state.me?.name, enterkeyhint: "go" }),
          organises(tournament) ? h("button", {}, "Play too") : h("button.primary.large", {}, "Enter"),
        ),
      line?.tag && status === "waiting" && nameForm(),
      status !== "over" &&
        h(
          "div.buttons",
          {},
          line?.game && link(`game/${line.game}`, { class: "button primary" }, "Go to your game"),
          line?.out === "paused" && line.to_play !== 0 && button("I’m back", enter, { class: "primary" }),
          hasLeft && button("Enter again", enter, { class: !line?.game && "primary" }),
          takesPart(tournament) &&
            (status === "waiting" || line?.to_play !== 0) &&
            button("Withdraw", () => request({ type: "withdraw", tournament: id })),
        ),
    );
  };
}

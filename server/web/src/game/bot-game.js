// The question before an unfinished game against the bot makes way for a new one.

import { thumbnail } from "../board/samples.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { button, question } from "../lib/widgets.js";
import { briefTerms, counted } from "../lib/words.js";
import { askingAboutBotGame } from "../model/bot-game.js";
import { gameOf } from "../model/state.js";

/** Stands in for the screen until it is answered. */
export function botGameQuestion() {
  const asking = askingAboutBotGame();
  const game = gameOf(asking?.game);
  if (!asking || !game) return undefined;
  const seeking = game.quick
    ? "A new quick match ends it."
    : "A quick match ends it if the bot takes the seat.";
  return h(
    "section.card.narrow",
    { key: "bot game", mounted: () => scrollTo(0, 0) },
    thumbnail(game),
    h("h1", {}, "Your game against the bot is unfinished"),
    h("p.soft", {}, `${briefTerms(game)} · ${counted(game.moves.length, "move")}`),
    question(
      asking.isSeek ? seeking : "A new game against the bot ends it.",
      link(`game/${game.game}`, { class: "button primary", "data-focus": true }, "Go back to it"),
      button("Start a new one", () => asking.answer(true)),
      button("Cancel", () => asking.answer(false)),
    ),
  );
}

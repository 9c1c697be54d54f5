// The player's own games: first those that need them, then what has ended, then what waits for others.

import { thumbnail, variantPicture } from "../board/samples.js";
import { answersView } from "../game/challenge.js";
import { last } from "../lib/basics.js";
import { h } from "../lib/dom.js";
import { freeMark } from "../lib/game.js";
import { outcome } from "../lib/outcome.js";
import { redrawIn } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { settings } from "../lib/settings.js";
import { iconButton, nameView } from "../lib/widgets.js";
import { briefTerms, nameOf, roughly, seatTerms } from "../lib/words.js";
import {
  asksMeAgain,
  challengesMe,
  dueGames,
  gamesOf,
  leftOf,
  needsMe,
  opponentOf,
  rematchAsker,
} from "../model/agenda.js";
import { endedGames, markSeen } from "../model/endings.js";
import { isUpToDate, myMark, state, tableOf } from "../model/state.js";
import { recordView } from "../people/record.js";

/** @import { Game } from "../protocol.js" */

export function yourGamesView() {
  const due = dueGames();
  const games = [...new Set([...due, ...endedGames(), ...gamesOf(state.mine)])];
  if (games.length === 0) return undefined;
  return h(
    "section.card.yours",
    { "aria-label": "Your games" },
    h(
      "header",
      {},
      h("h2", {}, "Your games"),
      due.length > 0 && link(`game/${due[0].game}`, { class: "button primary" }, `Next game (${due.length})`),
    ),
    h("ul.rows", {}, games.map(gameRow)),
  );
}

/** @param {Game} game */
function gameRow(game) {
  const opponent = opponentOf(game);
  const line = last(tableOf(game.game).chat);
  const isTheirs = game.status !== "over" && line && line.from.id === opponent?.id && !settings.chatMuted;
  const isDone = game.status === "over" && !rematchAsker(game);
  return h(
    "li",
    { key: game.game, class: needsMe(game) && "due" },
    link(
      `game/${game.game}`,
      {},
      game.status === "waiting" ? variantPicture(game.variant) : thumbnail(game),
      h(
        "div.what",
        {},
        h("strong", {}, opponent ? nameView(opponent) : game.private ? "Your invite" : "Your open game"),
        h("span.standing", {}, standing(game)),
        h("span.soft", {}, challengesMe(game) ? seatTerms(game, freeMark(game)) : briefTerms(game)),
        isTheirs && h("span.soft.quote", {}, "They say: “", h("bdi", {}, line.text), "”"),
      ),
    ),
    isDone &&
      iconButton(
        "close",
        `Dismiss the game against ${opponent && nameOf(opponent)}`,
        () => markSeen(game.game),
        {
          class: "plain",
        },
      ),
    opponent &&
      challengesMe(game) &&
      h("div.answers", {}, recordView(opponent, true), answersView(game, opponent)),
  );
}

/** @param {Game} game */
function standing(game) {
  if (challengesMe(game)) return "Challenges you";
  if (game.status === "waiting") return game.for ? "Has not answered your challenge" : "Not taken yet";
  if (game.status === "playing") {
    if (tableOf(game.game).pending) return "Your move is not sent yet. Keep this page open.";
    const turn = needsMe(game) ? "Your turn" : "Their turn";
    if (!isUpToDate(tableOf(game.game))) return `Last heard: ${turn.toLowerCase()}`;
    if (typeof game.due_in_ms !== "number") return turn;
    redrawIn(60_000);
    return `${turn} · ${roughly(leftOf(game, game.due_in_ms))} left`;
  }
  const { headline, detail } = game.result
    ? outcome(game, game.result, myMark(game))
    : { headline: "Over", detail: "" };
  if (!rematchAsker(game)) return `${headline}. ${detail}`;
  if (!asksMeAgain(game)) return `${headline}. You have asked to play again.`;
  return `${headline}. ${game.proposal ? `Proposes ${briefTerms(game.proposal)}` : "Wants a rematch"}.`;
}

// Taking an entrant to each of their tournament's games, and back to the standings after it.

import { redrawIn } from "../lib/redraw.js";
import { go, route } from "../lib/router.js";
import { isMidSentence } from "../lib/steady.js";
import { gameOnScreen, gamesOf, isLive } from "./agenda.js";
import { commentOn } from "./commentary.js";
import { isUpToDate, myMark, state, tableOf } from "./state.js";

/** How long a result is shown before the next game, and before the standings if no game has come by then. */
const RESULT_MS = 2500;
const RETURN_MS = 4000;
/** Marks the history's entry of a game that was seen in play, which a reload keeps. */
const AT_PLAY = "tournament game";

export function usher() {
  const shown = gameOnScreen();
  const own = shown && myMark(shown) ? shown : undefined;
  if (own?.tournament && own.status === "playing") {
    tableOf(own.game).wasShown = true;
    if (history.state !== AT_PLAY) history.replaceState(AT_PLAY, "");
  }
  // The game on the screen may be a live one whose state is yet to come.
  const isUnknown = route.screen === "game" && !shown && state.mine.has(route.id);
  if (isUnknown || (own && isLive(own)) || ["wall", "local"].includes(route.screen) || isMidSentence())
    return;

  // Whoever has left their game for another screen is not dragged back.
  const next = gamesOf(state.mine).find(
    ({ tournament, game }) => tournament && isUpToDate(tableOf(game)) && !tableOf(game).wasShown,
  );
  const played = own?.tournament && history.state === AT_PLAY ? own : undefined;
  if (!next && !played) return;
  const wait = played ? tableOf(played.game).movedAt + (next ? RESULT_MS : RETURN_MS) - performance.now() : 0;
  if (wait > 0) return redrawIn(wait);
  const replace = Boolean(played) || route.screen === "tournament";
  go(next ? `game/${next.game}` : `tournament/${played?.tournament}`, { replace });
  if (next) commentOn(undefined, next);
}

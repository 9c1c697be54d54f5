// The screen that the address names.

import { joinScreen } from "./game/join.js";
import { gameScreen } from "./game/screen.js";
import { lookUp } from "./lib/basics.js";
import { route } from "./lib/router.js";
import { message } from "./lib/widgets.js";
import { lobbyScreen } from "./lobby/screen.js";
import { localScreen } from "./local/screen.js";
import { challengeScreen } from "./people/challenge.js";
import { peopleScreen } from "./people/screen.js";
import { leaderboardScreen } from "./player/leaderboard.js";
import { playerScreen } from "./player/screen.js";
import { fileScreen } from "./replay/file.js";
import { analysisScreen, replayScreen } from "./replay/screen.js";
import { organiseScreen } from "./tournament/organise.js";
import { tournamentScreen } from "./tournament/screen.js";
import { wallScreen } from "./wall/screen.js";

/** @import { Screen } from "./lib/router.js" */

/** @type {Record<string, (id: string) => Screen>} */
const SCREENS = {
  "": lobbyScreen,
  join: joinScreen,
  game: gameScreen,
  local: localScreen,
  replay: (id) => (id === "games" ? fileScreen() : replayScreen(id)),
  analysis: analysisScreen,
  player: playerScreen,
  people: peopleScreen,
  challenge: challengeScreen,
  leaderboard: leaderboardScreen,
  organise: organiseScreen,
  tournament: tournamentScreen,
  wall: wallScreen,
};

const NEED_AN_ID = ["join", "game", "replay", "player", "challenge", "tournament"];

/** @type {Screen | undefined} */
let screen;
let visit = 0;

/** Each move to an address makes its screen anew. */
export function currentScreen() {
  if (!screen || visit !== route.visit) {
    screen?.close?.();
    screen = screenOf(route.screen, route.id);
    visit = route.visit;
  }
  return screen;
}

/**
 * @param {string} name
 * @param {string} id
 * @returns {Screen}
 */
function screenOf(name, id) {
  const make = lookUp(SCREENS, name);
  if (make && (id || !NEED_AN_ID.includes(name))) return make(id);
  const [title, text] = make
    ? ["This link is cut short", "Its last part is missing. Copy all of it, or ask for it again."]
    : ["No such page", "Nothing is at this address. Check the link, or ask for it again."];
  return { title: () => title, view: () => message(title, text) };
}

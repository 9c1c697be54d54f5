// The screen that the address names.

import { joinScreen } from "./game/join.js";
import { localScreen } from "./game/local.js";
import { gameScreen } from "./game/screen.js";
import { route } from "./lib/router.js";
import { lookUp } from "./lib/words.js";
import { lobbyScreen } from "./lobby/screen.js";
import { challengeScreen } from "./people/challenge.js";
import { peopleScreen } from "./people/screen.js";
import { leaderboardScreen } from "./player/leaderboard.js";
import { playerScreen } from "./player/screen.js";
import { replayScreen } from "./replay/screen.js";

/** @import { Screen } from "./lib/router.js" */

/** @type {Record<string, (id: string) => Screen>} */
const SCREENS = {
  join: joinScreen,
  game: gameScreen,
  local: localScreen,
  replay: replayScreen,
  player: playerScreen,
  people: peopleScreen,
  challenge: challengeScreen,
  leaderboard: leaderboardScreen,
};

/** @type {Screen | undefined} */
let screen;
let visit = 0;

/** Each move to an address makes its screen anew. */
export function currentScreen() {
  if (!screen || visit !== route.visit) {
    screen?.close?.();
    screen = (lookUp(SCREENS, route.screen) ?? lobbyScreen)(route.id);
    visit = route.visit;
  }
  return screen;
}

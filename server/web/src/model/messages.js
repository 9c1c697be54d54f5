// Talking to the server: picking up where the link broke, and each message.

import { readGame, readLobby, readPeople, text } from "../lib/lenient.js";
import { announce, notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { go, onSignInLink } from "../lib/router.js";
import { cellName } from "../lib/words.js";
import { wish } from "./actions.js";
import { forgetSocket, passOver, takeCancelled, takeChat, takeGame, takeList } from "./games.js";
import {
  admit,
  beForgotten,
  changePlayer,
  followLink,
  followOtherTabs,
  hello,
  isOvertaken,
  weighLink,
} from "./hello.js";
import { keepLinked } from "./link.js";
import { renewPush } from "./push.js";
import { gameOf, state, tableOf } from "./state.js";

/**
 * @import { ServerMessage } from "../protocol.js"
 * @import { Said } from "./state.js"
 */

export function startTalking() {
  onSignInLink(followLink);
  keepLinked({ opened: hello, received, lost });
  followOtherTabs();
}

function lost() {
  forgetSocket();
  change(state, { link: "offline", seek: wish.seek && state.seek });
}

/** @param {Said<"welcome">} welcome */
function welcomed(welcome) {
  if (isOvertaken()) return changePlayer();
  if (state.me) checkForUpgrade();
  admit(welcome);
  state.records.clear();
  change(state, {
    link: "online",
    linkedAt: Date.now(),
    me: welcome.player,
    several: welcome.features?.includes("games") ?? false,
    hasPlayed: Boolean(welcome.last_game),
    noChat: welcome.no_chat ?? false,
    hidden: welcome.hidden ?? false,
    blocked: new Set(welcome.blocked),
  });
  takeList(welcome.games ?? (welcome.game ? [welcome.game] : []));
  weighLink();
  if (state.link === "online") renewPush();
}

/** A server that no longer has this script has a newer page. */
async function checkForUpgrade() {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (response?.status === 404) change(state, { outdated: true });
}

/** @param {ServerMessage} message */
function received(message) {
  redraw();
  switch (message.type) {
    case "welcome":
      return welcomed(message);
    case "game": {
      const game = readGame(message);
      return game ? takeGame(game) : passOver(message.game);
    }
    case "lobby":
      state.lobby = readLobby(message);
      return;
    case "players":
      state.people = readPeople(message);
      return;
    case "seeking": {
      const wait = message.bot_in_ms;
      if (wish.unanswered?.type === "seek") wish.unanswered = undefined;
      state.seek = {
        ...message,
        variant: text(message.variant),
        botAt: typeof wait === "number" ? performance.now() + wait : undefined,
      };
      return;
    }
    case "cancelled":
      return takeCancelled(message);
    case "created":
      tableOf(message.game).invite = message;
      return;
    case "presence":
      tableOf(message.game).presence = message;
      return;
    case "chat":
      return takeChat(message);
    case "hint": {
      tableOf(message.game).hint = message;
      const game = gameOf(message.game);
      return game && announce(`Try ${cellName(game, message.cell)}.`);
    }
    case "handover":
      state.handover = { ...message, until: Date.now() + message.expires_in_ms };
      return;
    case "renamed":
      state.me = message.player;
      return;
    case "forgotten":
      beForgotten();
      return go("");
    case "error":
      return notify(message.message);
  }
}

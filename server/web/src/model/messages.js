// Talking to the server: picking up where the link broke, and each message.

import { readGame, readLobby, readPeople, readTournament, text } from "../lib/lenient.js";
import { announce, notify } from "../lib/notices.js";
import { change, redraw } from "../lib/redraw.js";
import { go, onSignInLink, publicRoot, root } from "../lib/router.js";
import { cellName } from "../lib/words.js";
import { passOver, takeCancelled, takeChat, takeGame, takeList } from "./games.js";
import {
  admit,
  beForgotten,
  changePlayer,
  followOtherTabs,
  followSignIn,
  hello,
  isOvertaken,
  weighSignIn,
} from "./hello.js";
import { keepLinked } from "./link.js";
import { renewPush } from "./push.js";
import { gameOf, state, tableOf } from "./state.js";
import { forgetSocket } from "./subscriptions.js";
import { takeTournament, takeTournamentList } from "./tournaments.js";
import { isSameSeek, keepSeekOverReload, wish } from "./wish.js";

/**
 * @import { ServerMessage } from "../protocol.js"
 * @import { Said } from "./state.js"
 */

export function startTalking() {
  onSignInLink(followSignIn);
  keepSeekOverReload();
  keepLinked({ opened: hello, received, doubted, lost });
  followOtherTabs();
}

/** @param {boolean} isSilent */
function doubted(isSilent) {
  const unsureSince = isSilent ? (state.unsureSince ?? performance.now()) : undefined;
  if (state.link === "online" && unsureSince !== state.unsureSince) change(state, { unsureSince });
}

/** @param {boolean} hasStopped */
function lost(hasStopped) {
  forgetSocket();
  doubted(true);
  change(state, { link: "offline", seek: wish.seek && state.seek, lobby: undefined });
  if (!hasStopped) return;
  state.isStopped = true;
  notify("The server has stopped. Games are kept, and go on when its host starts it again.", {
    stays: true,
    holds: () => state.isStopped,
  });
}

/** @param {Said<"welcome">} welcome */
function welcomed(welcome) {
  if (isOvertaken()) return changePlayer();
  if (state.me) checkForUpgrade();
  admit(welcome);
  state.records.clear();
  change(state, {
    link: "online",
    unsureSince: undefined,
    isStopped: false,
    welcomes: state.welcomes + 1,
    linkedAt: Date.now(),
    me: welcome.player,
    isUnnamed: welcome.unnamed ?? false,
    several: welcome.features?.includes("games") ?? false,
    hasPlayed: Boolean(welcome.last_game),
    publicRoot: welcome.url ? publicRoot(new URL(welcome.url)) : root,
    ssh: welcome.ssh ? sshCommand(welcome.ssh) : undefined,
    noChat: welcome.no_chat ?? false,
    hidden: welcome.hidden ?? false,
    blocked: new Set(welcome.blocked),
  });
  takeTournamentList(welcome.tournaments ?? []);
  takeList(welcome.games ?? (welcome.game ? [welcome.game] : []));
  weighSignIn();
  if (state.link === "online") renewPush();
}

/**
 * People paste it into a shell, so only a plain host makes one.
 * @param {import("../protocol.js").SshAddress} address
 */
function sshCommand({ host, port }) {
  return /^[\w:][\w.:-]*$/.test(host) ? `ssh -t ${port === 22 ? "" : `-p ${+port} `}${host}` : undefined;
}

/** A server that no longer has this script has a newer page. */
async function checkForUpgrade() {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (response?.status !== 404) return;
  notify("Noughts has been updated.", {
    stays: true,
    action: { label: "Reload", act: () => location.reload() },
  });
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
    case "tournament": {
      const tournament = readTournament(message);
      return tournament && takeTournament(tournament);
    }
    case "players":
      state.people = readPeople(message);
      return;
    case "seeking": {
      const wait = message.bot_in_ms;
      if (wish.unanswered?.type === "seek") wish.unanswered = undefined;
      // Another tab's seek has taken the place of this one's, which must not come back after a drop.
      else if (wish.seek && !isSameSeek(wish.seek, message)) wish.seek = undefined;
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
      state.isUnnamed = false;
      return;
    case "forgotten":
      beForgotten();
      return go("");
    case "error":
      return notify(message.message);
  }
}

// A tournament in words: its terms, how far it has come, and what is happening to the visitor.

import { lookUp } from "../lib/basics.js";
import { redrawIn } from "../lib/redraw.js";
import { clockTime, counted, nameOf, ordinal, terms } from "../lib/words.js";
import { state } from "../model/state.js";
import { myLine, myOut } from "../model/tournaments.js";

/** @import { ListedTournament, Standing, Tournament } from "../protocol.js" */

export const FORMATS = {
  arena: {
    name: "Arena",
    how: "Play as many games as the time allows, against whoever is free. Latecomers can join.",
  },
  round_robin: { name: "Round robin", how: "Everyone plays everyone twice, once with each mark." },
};

export const SCORING =
  "A win is 2 points and a draw 1. Ties go to the higher tiebreak (each point taken from an opponent, " +
  "times that opponent’s points), then to more wins, then to whoever entered first.";

/**
 * Such as "Arena, 20 minutes · Classic · 1+2".
 * @param {ListedTournament} tournament
 */
export function tournamentTerms(tournament) {
  const { format, minutes } = tournament;
  const length = minutes ? `, ${counted(minutes, "minute")}` : "";
  return `${lookUp(FORMATS, format)?.name ?? format}${length} · ${terms(tournament)}`;
}

/**
 * Such as "Round 2 of 6" or "12:05 left".
 * @param {ListedTournament & Partial<Tournament>} tournament
 */
export function progressOf({ tournament, status, round, rounds, ends_in_ms }) {
  if (status !== "playing") return lookUp({ waiting: "Not begun", over: "Over" }, status) ?? status;
  if (round) return `Round ${round} of ${rounds}`;
  if (typeof ends_in_ms !== "number") return "In play";
  const { readAt = 0 } = state.followed.get(tournament) ?? {};
  const left = ends_in_ms - Math.max(0, (state.unsureSince ?? performance.now()) - readAt);
  if (left <= 0) return "Last games";
  if (!state.unsureSince) redrawIn(left % 1000 || 1000);
  return `${clockTime(Math.ceil(left / 1000))}${state.unsureSince ? "?" : ""} left`;
}

/**
 * Such as "3rd of 25, with 4 points".
 * @param {Tournament} tournament
 * @param {Standing} line
 */
export function placeOf({ entrants }, { rank, points }) {
  return `${ordinal(rank)} of ${entrants}, with ${counted(points, "point")}`;
}

/**
 * What is happening to the visitor, if they have entered.
 * @param {Tournament} tournament
 * @returns {[headline: string, detail: string] | undefined}
 */
export function situationOf(tournament) {
  const line = myLine(tournament);
  if (myOut(tournament) === "removed")
    return ["The organiser has removed you", "You cannot enter this tournament again."];
  const mayReturn = tournament.left && tournament.status !== "over";
  if (!line) return mayReturn ? ["You have withdrawn", "You may come back."] : undefined;
  const stay = "Keep this page open: it takes you to each game.";
  if (tournament.status === "over")
    return line.games === 0
      ? ["The tournament is over", "You finished no game in it."]
      : [
          line.rank === 1 ? "You won the tournament" : "The tournament is over",
          `You came ${placeOf(tournament, line)}.`,
        ];
  if (line.game)
    return line.out === "withdrawn"
      ? ["You have withdrawn", "Your game in play goes on, and counts. You get no more."]
      : ["Your game is in play", "Its clocks are running."];
  if (line.out === "withdrawn") return ["You have withdrawn", "Your results stand, and you may come back."];
  if (line.to_play === 0 && tournament.status === "playing")
    return ["All your games are played", "Stay until the end: anyone who comes back still plays you."];
  if (line.out === "paused")
    return [
      "You are paused",
      "You did not move in your last game, or left it. You get no more until you are back.",
    ];
  const namesake = line.tag ? `Another player has your name, so you are ${nameOf(line)}. ` : "";
  if (tournament.status === "waiting") return ["You are in. Waiting for the start", namesake + stay];
  if (tournament.ends_in_ms === 0)
    return ["Time is up", "The last games are being played out, and they count."];
  if (!line.to_play) return ["Waiting for an opponent", stay];
  const isOdd =
    tournament.standings.filter(({ out, to_play, game }) => !out && (to_play || game)).length % 2 === 1;
  const left = `You have ${counted(line.to_play, "game")} to go.`;
  return [
    "Waiting for an opponent",
    `${isOdd ? "With an odd number, someone has a bye. " : ""}${left} ${stay}`,
  ];
}

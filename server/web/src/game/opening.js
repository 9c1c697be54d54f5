// Talking a newcomer through swap2.

import { lookUp } from "../lib/basics.js";
import { mover, other } from "../lib/game.js";
import { button, prompt } from "../lib/widgets.js";
import { briefNames } from "../lib/words.js";
import { request } from "../model/request.js";
import { actorOf, isMyTurn, myMark } from "../model/state.js";

/** @import { Game, Take } from "../protocol.js" */

/**
 * How many stones there are once each stage is over.
 * @type {Record<string, number>}
 */
const STONES = { three: 3, two: 5 };
/** @type {Record<string, [Take, string][]>} */
const CHOICES = {
  choose: [
    ["x", "Take X"],
    ["o", "Take O"],
    ["two", "Lay two more"],
  ],
  choose_again: [
    ["x", "Take X"],
    ["o", "Take O"],
  ],
};

/** @param {Game} game */
function stageOf({ opened, opening }) {
  return (opened?.rule === "swap2" && opening?.stage) || "";
}

/**
 * Whether a side is to be picked, so that no stone can be laid.
 * @param {Game} game
 */
export function isChoosing(game) {
  return Boolean(lookUp(CHOICES, stageOf(game)));
}

/**
 * What is to be done now, and by whom.
 * @param {Game} game
 */
export function openingStatus(game) {
  const [actor, stones, laid] = [actorOf(game), lookUp(STONES, stageOf(game)), game.moves.length];
  if (!actor || !(stones || isChoosing(game))) return undefined;
  const [who, next] = [actor, other(actor)].map((mark) => briefNames(game)[mark]);
  const picks = myMark(game) === other(actor) ? "You then pick a side" : `${next} then picks a side`;
  if (actor !== myMark(game))
    return stones
      ? { headline: `${who} lays the opening`, detail: `Stone ${laid + 1} of ${stones}. ${picks}.` }
      : { headline: `${who} picks a side`, detail: "O moves next." };
  return stones
    ? {
        headline: `Your turn: lay an ${mover(laid).toUpperCase()}`,
        detail: `Stone ${laid + 1} of ${stones}. ${picks}, so keep it even.`,
      }
    : { headline: "Your turn: pick a side", detail: "Whoever has O moves next." };
}

/** @param {Game} game */
export function choiceView(game) {
  const choices = isMyTurn(game) && lookUp(CHOICES, stageOf(game));
  if (!choices) return undefined;
  const answers = choices.map(([take, label]) =>
    button(label, () => request({ type: "choose", game: game.game, take })),
  );
  return prompt(
    choices.length > 2 ? "Take a side, or lay two more and let them pick." : "Which side is yours?",
    ...answers,
  );
}

// What only the organiser can do: begin, finish, enter a bot and remove a player.

import { h } from "../lib/dom.js";
import { change } from "../lib/redraw.js";
import { link } from "../lib/router.js";
import { button, question } from "../lib/widgets.js";
import { capital, counted, nameOf, roughly } from "../lib/words.js";
import { request } from "../model/request.js";

/**
 * @import { Level, Standing, Tournament } from "../protocol.js"
 * @typedef {{ isFinishing?: boolean, removing?: string }} Confirming What the organiser is being asked to confirm.
 */

/** @type {Level[]} */
const LEVELS = ["easy", "medium", "hard", "master"];
/** A round robin that can take longer than this may not fit a lesson or a lunch. */
const LONG_MS = 60 * 60_000;

/**
 * @param {Tournament} tournament
 * @param {Confirming} confirming
 */
export function runningView(tournament, confirming) {
  const { tournament: id, status, entrants, format } = tournament;
  const isWaiting = status === "waiting";
  const begin = () => request({ type: "begin", tournament: id });
  return h(
    "div.stack.organiser",
    {},
    isWaiting && button("Begin", begin, { class: "primary large", off: entrants < 2 }),
    isWaiting && h("p.soft", {}, outlook(tournament)),
    (isWaiting || format === "arena") && botsView(tournament),
    confirming.isFinishing
      ? finishQuestion(tournament, confirming)
      : button(isWaiting ? "Call it off" : "Finish early", () => change(confirming, { isFinishing: true }), {
          class: "plain warning",
        }),
  );
}

/** @param {Tournament} tournament */
function outlook({ entrants, longest_ms }) {
  if (entrants < 2) return ["It takes two entrants to begin. You need not play yourself."];
  if (!longest_ms) return [`${entrants} have entered. Others can still join once it has begun.`];
  return [
    `Each of the ${entrants} plays ${counted(2 * (entrants - 1), "game")}, and nobody can join later. `,
    `At worst that takes ${roughly(longest_ms)}, though most take a small part of that. `,
    longest_ms > LONG_MS && "If time is short, ",
    longest_ms > LONG_MS && link("organise", {}, "organise an arena, which ends on time."),
  ];
}

/** @param {Tournament} tournament */
function botsView({ tournament, standings, entrants }) {
  const isOdd = entrants % 2 === 1;
  const botButton = (/** @type {Level} */ bot) =>
    button(capital(bot), () => request({ type: "enter", tournament, bot }), {
      "aria-label": `Enter the ${bot} bot`,
      off: standings.some((line) => line.bot === bot && !line.out),
    });
  return h(
    "fieldset",
    {},
    h("legend", {}, isOdd ? "The number is odd. Enter a bot, so that nobody sits out" : "Enter a bot"),
    h("div.buttons", {}, LEVELS.map(botButton)),
    h("p.soft.goal", {}, "A bot is ranked like anyone, and can win."),
  );
}

/**
 * @param {Tournament} tournament
 * @param {Confirming} confirming
 */
function finishQuestion({ tournament, status }, confirming) {
  const close = () => change(confirming, { isFinishing: false });
  const [text, yes] =
    status === "waiting"
      ? ["Call the tournament off for good?", "Yes, call it off"]
      : ["Finish now? Games in play are aborted, and the standings are final.", "Yes, finish"];
  return question(
    text,
    button(yes, () => request({ type: "finish", tournament }).then(close), { class: "danger" }),
    button("Carry on", close, { "data-focus": true }),
  );
}

/**
 * @param {Tournament} tournament
 * @param {Standing} line
 * @param {Confirming} confirming
 */
export function removalQuestion({ tournament }, line, confirming) {
  const close = () => change(confirming, { removing: undefined });
  const remove = () => request({ type: "withdraw", tournament, player: line.id }).then(close);
  return question(
    `Remove ${nameOf(line)}?${line.bot ? "" : " They cannot enter again."}`,
    button("Yes, remove", remove, { class: "danger" }),
    button("Keep", close, { "data-focus": true }),
  );
}

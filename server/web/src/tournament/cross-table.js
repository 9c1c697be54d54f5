// A round robin's results, each entrant against each other. Every figure leads to its game's replay.

import { h } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { nameView } from "../lib/widgets.js";
import { nameOf } from "../lib/words.js";
import { resultFor } from "./results.js";

/** @import { Standing, TournamentGame } from "../protocol.js" */

/**
 * @param {Standing[]} lines
 * @param {TournamentGame[]} games
 */
export function crossTable(lines, games) {
  const byMarks = new Map(games.map((game) => [`${game.x} ${game.o}`, game]));
  const cell = (/** @type {Standing} */ line, /** @type {Standing} */ other) => {
    const result = (/** @type {string} */ marks) => {
      const game = byMarks.get(marks);
      if (!game) return h("span.soft", {}, "·");
      const { points, word, mark, look } = resultFor(game, line.id);
      const label = `${points}: ${nameOf(line)} ${word.toLowerCase()} as ${mark} against ${nameOf(other)}`;
      return link(`replay/${game.game}`, { class: look, "aria-label": label, title: label }, points);
    };
    return line === other
      ? h("td.self")
      : h("td", {}, result(`${line.id} ${other.id}`), result(`${other.id} ${line.id}`));
  };
  const heading = (/** @type {Standing} */ line) => h("th", { scope: "col", title: nameOf(line) }, line.rank);
  const row = (/** @type {Standing} */ line) =>
    h(
      "tr",
      { key: line.id },
      h("th", { scope: "row" }, `${line.rank}. `, nameView(line)),
      lines.map((other) => cell(line, other)),
    );
  return h(
    "div.cross",
    { tabindex: 0, role: "group", "aria-label": "Cross table" },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Player"), lines.map(heading))),
      h("tbody", {}, lines.map(row)),
    ),
  );
}

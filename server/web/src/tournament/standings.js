// The entrants before the start, and the standings after it. A name opens that entrant's games.

import { api, apiAddress } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { readTournament } from "../lib/lenient.js";
import { change } from "../lib/redraw.js";
import { link, recall } from "../lib/router.js";
import { badge, button, iconButton, nameView } from "../lib/widgets.js";
import { counted, nameOf, tallyText } from "../lib/words.js";
import { state } from "../model/state.js";
import { organises } from "../model/tournaments.js";
import { crossTable } from "./cross-table.js";
import { fetchGames, refreshed, resultFor } from "./results.js";
import { removalQuestion } from "./running.js";
import { SCORING } from "./words.js";

/**
 * @import { Answer } from "../lib/api.js"
 * @import { Standing, Tournament, TournamentGame } from "../protocol.js"
 * @import { Confirming } from "./running.js"
 */

/**
 * Gives the view of the standings and the cross table, which remembers what has been opened.
 * @param {string} id
 * @param {Confirming} confirming
 */
export function createStandings(id, confirming) {
  const opened = recall({ all: false, entrant: "", cross: /** @type {boolean | undefined} */ (undefined) });
  const whole = refreshed(() => api(`tournaments/${id}`, { read: readTournament }));
  const allGames = refreshed(() => fetchGames(id));
  let entrantsGames = refreshed(() => fetchGames(id, opened.entrant));

  function toggle(/** @type {string} */ entrant) {
    entrantsGames = refreshed(() => fetchGames(id, entrant));
    change(opened, { entrant: opened.entrant === entrant ? "" : entrant });
  }

  return (/** @type {Tournament} */ tournament) => {
    const { status, entrants, played, standings, format } = tournament;
    const version = `${status} ${entrants} ${played}`;
    const isCut = entrants > standings.length;
    const fetched = isCut && (opened.all || opened.entrant) ? whole(version) : {};
    const everyone = fetched.value?.standings ?? standings;
    const lines = opened.all ? everyone : standings;
    const mayRemove = (/** @type {Standing} */ line) =>
      organises(tournament) && status !== "over" && line.id !== state.me?.id && line.out !== "removed";
    const removal = (/** @type {Standing} */ line) =>
      confirming.removing === line.id && mayRemove(line) && removalQuestion(tournament, line, confirming);
    const askToRemove = (/** @type {Standing} */ line) => () => change(confirming, { removing: line.id });

    const entrantView = (/** @type {Standing} */ line) =>
      h(
        "li",
        { key: line.id },
        h("div.what", {}, h("strong", {}, nameView(line))),
        badgesOf(line),
        mayRemove(line) &&
          iconButton("close", `Remove ${nameOf(line)}`, askToRemove(line), { class: "plain" }),
        removal(line),
      );
    const detailsView = (/** @type {Standing} */ line) =>
      h(
        "div.stack",
        {},
        h("p.soft", {}, tallyText({ ...line, losses: line.games - line.wins - line.draws })),
        line.games > 0 && gamesView(line, entrantsGames(String(line.games)), everyone),
        removal(line) ||
          h(
            "div.buttons",
            {},
            line.game && link(`game/${line.game}`, { class: "button" }, icon("eye"), "Watch their game"),
            mayRemove(line) && button("Remove", askToRemove(line), { class: "warning" }),
          ),
      );
    const rowsOf = (/** @type {Standing} */ line) => {
      const isOpen = opened.entrant === line.id;
      const row = lineView(line, isOpen, () => toggle(line.id));
      return isOpen
        ? [row, h("tr.opened", { key: "opened" }, h("td", { colspan: 5 }, detailsView(line)))]
        : [row];
    };

    const isWaiting = status === "waiting";
    const csv = { href: apiAddress(`tournaments/${id}.csv`), download: `${tournament.name}.csv` };
    const isCrossOpen = opened.cross ?? status === "over";
    const ontoggle = (/** @type {Event} */ event) =>
      change(opened, { cross: /** @type {HTMLDetailsElement} */ (event.target).open });
    const crossView = (/** @type {Answer<TournamentGame[]>} */ { value, problem }) =>
      value ? crossTable(standings, value) : h("p.empty", {}, problem ?? "Loading…");
    return {
      standings: h(
        "section.card.standings",
        { class: status === "over" && "final" },
        h(
          "header",
          {},
          h("h2", {}, isWaiting ? "Entrants" : "Standings"),
          h("span", {}, counted(entrants, "player"), !isWaiting && ` · ${counted(played, "game")}`),
        ),
        lines.length === 0
          ? h("p.empty", {}, isWaiting ? "Nobody has entered yet." : "Nobody took part.")
          : isWaiting
            ? h("ul.rows", {}, lines.map(entrantView))
            : h("table", {}, headView(), h("tbody", {}, lines.flatMap(rowsOf))),
        fetched.problem && h("p.soft", {}, fetched.problem),
        h(
          "div.buttons",
          {},
          isCut &&
            !opened.all &&
            button(`Show all ${entrants}`, () => change(opened, { all: true }), { key: "all" }),
          played > 0 && h("a.button", csv, icon("download"), "Download as CSV"),
        ),
        !isWaiting &&
          h(
            "p.soft.goal",
            {},
            SCORING,
            ` A name opens that player’s games${organises(tournament) && status !== "over" ? ", or removes them" : ""}.`,
          ),
      ),
      cross:
        format === "round_robin" &&
        played > 0 &&
        h(
          "details.card.crossed",
          { open: isCrossOpen, ontoggle },
          h("summary", {}, "Cross table"),
          isCrossOpen && [
            crossView(allGames(version)),
            h(
              "p.soft.goal",
              {},
              "Each row’s points as X, then as O. A figure opens that game’s replay. It scrolls sideways.",
            ),
          ],
        ),
    };
  };
}

function headView() {
  const headings = ["Rank", "Player", "Games", "Tiebreak", "Points"];
  return h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
}

/**
 * @param {Standing} line
 * @param {boolean} isOpen
 * @param {() => void} toggle
 */
function lineView(line, isOpen, toggle) {
  return h(
    "tr",
    { key: line.id, class: line.id === state.me?.id && "own" },
    h("td", {}, line.rank),
    h("td", {}, button(nameView(line), toggle, { class: "inline", "aria-expanded": isOpen }), badgesOf(line)),
    h("td.soft", {}, line.games),
    h("td.soft", {}, line.tiebreak),
    h("td", {}, h("strong", {}, line.points)),
  );
}

/** @param {Standing} line */
function badgesOf({ id, program, game, out }) {
  const words = [id === state.me?.id && "you", program && "program", game && "playing", out];
  return words.map((word) => word && badge(word));
}

/**
 * @param {Standing} line
 * @param {Answer<TournamentGame[]>} answer
 * @param {Standing[]} everyone
 */
function gamesView(line, { value, problem }, everyone) {
  if (!value) return h("p.soft", {}, problem ?? "Loading…");
  const gameView = (/** @type {TournamentGame} */ game) => {
    const { word, mark, opponent, look } = resultFor(game, line.id);
    const name = nameView(everyone.find(({ id }) => id === opponent) ?? { name: "…" });
    const words = [h("b", { class: look }, word), ` as ${mark} against `, name];
    return h("li", { key: game.game }, link(`replay/${game.game}`, {}, words));
  };
  return h("ol.played", { "aria-label": `The games of ${nameOf(line)}` }, value.map(gameView));
}

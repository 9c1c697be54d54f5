// The first three, on the results and on the wall.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { nameView } from "../lib/widgets.js";
import { counted, ordinal } from "../lib/words.js";

/** @param {import("../protocol.js").Tournament} tournament */
export function podiumView({ standings, played }) {
  if (played === 0) return h("p.empty", {}, "It ended before any game had a result.");
  return h(
    "ol.podium",
    { "aria-label": "Podium" },
    standings
      .filter(({ rank, games }) => rank <= 3 && games > 0)
      .map((line) =>
        h(
          "li",
          { class: `place-${line.rank}` },
          line.rank === 1 && icon("cup"),
          h("strong", {}, nameView(line)),
          h("div", {}, h("b", {}, ordinal(line.rank)), " ", counted(line.points, "point")),
          line.points === standings[line.rank]?.points && h("span.soft", {}, "on tiebreak"),
        ),
      ),
  );
}

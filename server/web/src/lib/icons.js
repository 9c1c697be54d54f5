// Line icons on a 24 by 24 grid.

import { h } from "./dom.js";

const PATHS = {
  x: "M5 5l14 14M19 5L5 19",
  o: "M12 4a8 8 0 100 16 8 8 0 000-16",
  close: "M7 7l10 10M17 7L7 17",
  bolt: "M13 3L5 14h6l-1 7 8-11h-6z",
  link: "M10 14l4-4M11 7l2-2a4.2 4.2 0 016 6l-2 2M13 17l-2 2a4.2 4.2 0 01-6-6l2-2",
  bot: "M7 8h10a3 3 0 013 3v5a3 3 0 01-3 3H7a3 3 0 01-3-3v-5a3 3 0 013-3M12 8V4M9 13v1M15 13v1",
  plus: "M12 5v14M5 12h14",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8M5 20c1-6 13-6 14 0",
  people: "M9 5a3.5 3.5 0 100 7 3.5 3.5 0 000-7M3 19c1-5 11-5 12 0M16 5.5c3 1 3 5 0 6M18 15.5q2.5 1 3 3.5",
  cup: "M8 4h8v6a4 4 0 01-8 0zM8 6H4q0 5 4 5M16 6h4q0 5-4 5M12 14v6M8 20h8",
  wall: "M3 4h18v13H3zM12 4v13M3 10.5h18M8 21h8",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9q2 3 0 6M19 6q4 6 0 12",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5",
  moon: "M20 14A8.3 8.3 0 1110 4a7 7 0 0010 10",
  sun: "M12 8a4 4 0 100 8 4 4 0 000-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M19 19l-1.4-1.4M5 19l1.4-1.4M19 5l-1.4 1.4",
  bell: "M5 17c2-2 1-12 7-12s5 10 7 12zM10 20h4M12 5V3",
  phone: "M8 3h8a1 1 0 011 1v16a1 1 0 01-1 1H8a1 1 0 01-1-1V4a1 1 0 011-1M11 18h2",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  download: "M12 4v11M8 11l4 4 4-4M5 20h14",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  undo: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 010 9h-3",
  again: "M20 4v5h-5M19.5 9A8 8 0 1020 13",
  equal: "M6 9h12M6 15h12",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0112 0c0 4-3 5-3 8zM10 21h4",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13M15.5 15.5L20 20",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  send: "M5 12h14M13 6l6 6-6 6",
  menu: "M4 7h16M4 12h16M4 17h16",
  more: "M5 12h.5M11.75 12h.5M18.5 12h.5",
  help: "M12 3a9 9 0 100 18 9 9 0 000-18M9.5 9.5c0-3 5-3 5 0 0 2-2.5 2-2.5 4M12 16.5v.3",
  home: "M4 11l8-7 8 7M6 10v10h12V10",
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  first: "M18 6l-6 6 6 6M7 6v12",
  last: "M6 6l6 6-6 6M17 6v12",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h(
    "svg.icon",
    { class: `icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
}

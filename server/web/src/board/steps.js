// Stepping through a game's moves, in a replay or while watching.

/** @type {{ key: string, icon: import("../lib/icons.js").IconName, label: string, by: number }[]} */
export const STEPS = [
  { key: "Home", icon: "first", label: "Start", by: -Infinity },
  { key: "ArrowLeft", icon: "left", label: "Previous move", by: -1 },
  { key: "ArrowRight", icon: "right", label: "Next move", by: 1 },
  { key: "End", icon: "last", label: "End", by: Infinity },
];

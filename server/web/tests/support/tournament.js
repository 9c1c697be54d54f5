// Tournaments on bare sockets, to set a scene for the page.

import { X_WINS, playMoves } from "./wire.js";

/** Makes an arena unless the terms say otherwise, enters these players, and gives its id. */
export async function organise(organiser, entrants, terms) {
  const clock = { initial_ms: 600_000, increment_ms: 0 };
  const { name = "Class cup" } = terms ?? {};
  await organiser.ask({ type: "organise", name, format: "arena", clock, ...terms });
  const { tournament } = await organiser.until((message) => message.name === name);
  for (const entrant of entrants) await entrant.ask({ type: "enter", tournament });
  return tournament;
}

/** Waits until all these players sit at a new game, and gives each game with its `x` and `o`. */
export async function pairings(players) {
  const states = await Promise.all(players.map((player) => player.seated()));
  const playerAt = (seat) => players.find(({ id }) => id === seat.id);
  const games = new Map(states.map(({ game, x, o }) => [game, { game, x: playerAt(x), o: playerAt(o) }]));
  return [...games.values()];
}

/** Plays a game through, to this player's win. */
export function winFor(winner, { game, x, o }) {
  return playMoves(game, x, o, winner === x ? X_WINS : [8, ...X_WINS]);
}

export async function tournamentAt(server, id) {
  return (await fetch(`${server.url}api/tournaments/${id}`)).json();
}

// Players on a bare socket, to set a scene for the page.

import { once } from "node:events";

export const X_WINS = [0, 3, 1, 4, 2];

export async function wirePlayer(server, hello) {
  const socket = new WebSocket(`${server.url.replace("http", "ws")}ws`);
  const inbox = [];
  socket.onmessage = (event) => inbox.push(JSON.parse(event.data));
  await once(socket, "open");
  let refs = 0;

  const player = {
    close: () => socket.close(),
    heard: (fits) => inbox.filter(fits),
    /** Waits for a message that fits, and takes it out of the inbox. */
    async until(fits) {
      while (!inbox.some(fits)) await once(socket, "message", { signal: AbortSignal.timeout(30_000) });
      return inbox.splice(inbox.findIndex(fits), 1)[0];
    },
    async ask(message) {
      const ref = ++refs;
      socket.send(JSON.stringify({ ...message, ref }));
      const reply = await player.until((reply) => reply.ref === ref);
      if (reply.type !== "ok") throw new Error(`${message.type}: ${reply.message}`);
    },
    async create(options) {
      await player.ask({ type: "create", ...options });
      return player.until(({ type }) => type === "created");
    },
    /** Waits for a new game to begin. */
    async seated() {
      const earlier = new Set(player.games);
      const game = await player.until(
        ({ status, game }) => game && status === "playing" && !earlier.has(game),
      );
      player.games.push(game.game);
      return game;
    },
    games: [],
    challenges: [],
  };
  await player.ask({ type: "hello", protocol: 1, ...hello });
  const welcome = await player.until(({ type }) => type === "welcome");
  return Object.assign(player, { id: welcome.player.id, token: welcome.token });
}

/** Players with these names, who can have several games. */
export function wireFriends(server, ...names) {
  return Promise.all(names.map((name) => wirePlayer(server, { name, features: ["games"] })));
}

/** The server closes the socket, so no answer is awaited. */
export function forget(player) {
  player.ask({ type: "forget" }).catch(() => {});
  return player.until(({ type }) => type === "forgotten");
}

/** Gives the id of a new challenge. */
export async function challenge(from, to, terms) {
  await from.ask({ type: "create", opponent: to.id, ...terms });
  const earlier = new Set(from.challenges);
  const { game } = await from.until((state) => state.for?.id === to.id && !earlier.has(state.game));
  from.challenges.push(game);
  return game;
}

export async function playMoves(game, x, o, cells) {
  for (const [ply, cell] of cells.entries()) await [x, o][ply % 2].ask({ type: "move", game, ply, cell });
}

/** Plays these moves between two players, and gives the game's id. */
export async function friendlyGame(x, o, cells, options) {
  const { game, invite } = await x.create(options);
  await o.ask({ type: "join", invite });
  await Promise.all([x.seated(), o.seated()]);
  await playMoves(game, x, o, cells);
  return game;
}

/** A quick match and its rematches, in which the first player wins two in three. */
export async function ratedGames(one, other, count) {
  for (let played = 0; played < count; played++) {
    for (const player of [one, other])
      await player.ask(
        played ? { type: "offer", what: "rematch", game: one.games.at(-1) } : { type: "seek", bot: "none" },
      );
    const [{ game, x }] = await Promise.all([one.seated(), other.seated()]);
    const sides = x.id === one.id ? [one, other] : [other, one];
    const xWins = sides[0] === (played % 3 === 1 ? other : one);
    await playMoves(game, ...sides, xWins ? [0, 1, 4, 2, 8] : [0, 4, 1, 2, 8, 6]);
  }
}

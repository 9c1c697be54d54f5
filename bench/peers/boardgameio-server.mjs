import { createRequire } from 'node:module';
import { announce } from './announce.mjs';
import { newGame, play } from './rules.mjs';

// The package's entry points are folders, which only `require` resolves.
const require = createRequire(import.meta.url);
const { INVALID_MOVE } = /** @type {typeof import('boardgame.io/core')} */ (require('boardgame.io/core'));
const { Server } = /** @type {typeof import('boardgame.io/server')} */ (require('boardgame.io/server'));

/** @type {import('boardgame.io').Game<import('./rules.mjs').Game>} */
const game = {
  name: 'tictactoe',
  setup: newGame,
  disableUndo: true,
  moves: {
    move: {
      client: false, // no optimistic update: a move counts once the server confirms it
      move: ({ G, playerID }, cell) => (play(G, Number(playerID) + 1, cell) ? undefined : INVALID_MOVE),
    },
  },
  // A match that has ended cannot restart, so games are rounds of one match.
  turn: { maxMoves: 1, order: { first: () => 0, next: ({ G }) => G.turn - 1 } },
};

// Storage is in memory by default. `run` has no host option and would bind every
// interface, but it hands `port` to Node's listen(), which accepts an address.
const port = /** @type {number} */ (/** @type {unknown} */ ({ host: '127.0.0.1', port: 0 }));
const { appServer } = await Server({ games: [game], origins: false }).run({ port });
announce(appServer);

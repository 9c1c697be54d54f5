import { createRequire } from 'node:module';

/** @import { Player } from './drive.mjs' */
/** @import { Game } from './rules.mjs' */

// The package's entry points are folders, which only `require` resolves.
const require = createRequire(import.meta.url);
const { Client, LobbyClient } = /** @type {typeof import('boardgame.io/client')} */ (require('boardgame.io/client'));
const { SocketIO } = /** @type {typeof import('boardgame.io/multiplayer')} */ (require('boardgame.io/multiplayer'));

/**
 * Moves run on the server only, so the client needs just their names.
 * @type {import('boardgame.io').Game<Game> & { name: string }}
 */
const game = { name: 'tictactoe', disableUndo: true, moves: { move: { client: false, move() {} } } };
// One WebSocket for each player, without the long-polling start.
const socketOpts = { transports: ['websocket'], forceNew: true, reconnection: false };

/**
 * Seats two players in a new game; resolves once both hold its state.
 * @param {string} url
 */
export async function seatPair(url) {
  const lobby = new LobbyClient({ server: url });
  const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
  return [await seat(url, lobby, matchID, '0'), await seat(url, lobby, matchID, '1')];
}

/**
 * @param {string} url
 * @param {InstanceType<typeof LobbyClient>} lobby
 * @param {string} matchID
 * @param {string} playerID
 * @returns {Promise<Player>}
 */
async function seat(url, lobby, matchID, playerID) {
  const joined = await lobby.joinMatch(game.name, matchID, { playerID, playerName: playerID });
  const multiplayer = SocketIO({ server: url, socketOpts });
  const client = Client({ game, multiplayer, matchID, playerID, credentials: joined.playerCredentials, debug: false });
  /** @type {(game: Game) => void} */
  let listener;
  await new Promise((resolve) => {
    listener = resolve;
    client.subscribe((state) => state && listener(state.G));
    client.start();
  });
  return {
    move: (cell) => client.moves.move(cell),
    onUpdate: (next) => {
      listener = next;
    },
    isConnected: () => client.getState()?.isConnected ?? false,
  };
}

// Bun's own WebSockets: bun bun-server.mjs --frame BYTES [--store FILE] [--ping MS]
//
// A player enters at /ROOM/MARK. With a store, the moves that one turn of the event loop brings
// share one synced commit, and are shown after it.
import { Database } from 'bun:sqlite';
import { parseArgs } from 'node:util';
import { newGame, play } from './rules.mjs';

/** @typedef {{ room: string, mark: number, game: import('./rules.mjs').Game }} Seat */
/** @typedef {{ room: string, state: string }} Move */

const { values: flags } = parseArgs({
  options: { frame: { type: 'string' }, store: { type: 'string' }, ping: { type: 'string' } },
});

// Only the frames are padded. What is stored stays as small as the game.
const bare = JSON.stringify({ ...newGame(), padding: '' }).length;
const padding = `,"padding":"${'.'.repeat(Number(flags.frame) - bare)}"}`;

/** @param {Move} move */
function show({ room, state }) {
  server.publish(room, state.slice(0, -1) + padding);
}

/** @param {string} file */
function storeIn(file) {
  const database = new Database(file);
  database.run('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE commits (moves TEXT)');
  const insert = database.prepare('INSERT INTO commits VALUES (?)');
  /** @type {Move[]} */
  const waiting = [];
  const commit = () => {
    const moves = waiting.splice(0);
    insert.run(moves.map(({ room, state }) => room + state).join('\n'));
    moves.forEach(show);
  };
  return (/** @type {Move} */ move) => {
    if (waiting.length === 0) setImmediate(commit);
    waiting.push(move);
  };
}

const accept = flags.store ? storeIn(flags.store) : show;
/** @type {Map<string, import('./rules.mjs').Game>} */
const games = new Map();
/** @type {Set<import('bun').ServerWebSocket<Seat>>} */
const sockets = new Set();

const server = Bun.serve({
  hostname: '127.0.0.1',
  port: 0,
  fetch(request, self) {
    const [room, mark] = new URL(request.url).pathname.slice(1).split('/');
    const game = games.get(room) ?? newGame();
    games.set(room, game);
    self.upgrade(request, { data: { room, mark: Number(mark), game } });
  },
  websocket: {
    data: /** @type {Seat} */ ({}),
    open(socket) {
      sockets.add(socket);
      socket.subscribe(socket.data.room);
    },
    close(socket) {
      sockets.delete(socket);
    },
    message({ data: { room, mark, game } }, text) {
      if (play(game, mark, JSON.parse(String(text)).cell)) accept({ room, state: JSON.stringify(game) });
    },
  },
});

if (flags.ping) {
  setInterval(() => {
    for (const socket of sockets) socket.ping('1234');
  }, Number(flags.ping));
}
console.log(`listening on http://127.0.0.1:${server.port}`);

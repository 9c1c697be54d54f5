// Core and the ws transport only: no monitor, playground, Redis or PM2 metrics are installed.
import { Room, Server } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { announce } from './announce.mjs';
import { newGame, play } from './rules.mjs';

const State = schema({ board: t.array('uint8'), turn: t.uint8(), result: t.uint8(), ply: t.uint32() }, 'State');

class TwoSeats extends Room {
  maxClients = 2;
  // Updates go out with each move, so park the timer. Null or 0 would not stop
  // it: either one starts a 60 Hz clock timer in every room instead.
  patchRate = 3_600_000;

  /** @param {import('@colyseus/core').Client} client */
  onJoin(client) {
    client.userData = this.clients.length; // the mark: 1 for the creator, 2 for the guest
  }
}

/** The usual form: the state is a schema, and each move sends a patch. */
class Patched extends TwoSeats {
  state = new State(newGame());

  onCreate() {
    this.onMessage('move', (client, cell) => {
      if (play(this.state, client.userData, cell)) this.broadcastPatch();
    });
  }
}

/** The faster form: no schema, and each move broadcasts the whole game. */
class Plain extends TwoSeats {
  onCreate() {
    const game = newGame();
    this.onMessage('move', (client, cell) => {
      if (play(game, client.userData, cell)) this.broadcast('game', game);
    });
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define('patched', Patched);
server.define('plain', Plain);
await server.listen(0, '127.0.0.1');
announce(transport.server);

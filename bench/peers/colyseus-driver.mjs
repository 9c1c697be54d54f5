import { Client } from '@colyseus/sdk';

/** @import { Player } from './drive.mjs' */

/**
 * Seats two players in a new game; resolves once both are in it.
 * @param {string} url
 * @param {'patched' | 'plain'} form
 */
export async function seatPair(url, form) {
  const client = new Client(url);
  const room = await client.create(form);
  return [await seat(room, form), await seat(await client.joinById(room.roomId), form)];
}

/**
 * @param {import('@colyseus/sdk').Room} room
 * @param {'patched' | 'plain'} form
 * @returns {Promise<Player>}
 */
async function seat(room, form) {
  room.reconnection.enabled = false;
  if (form === 'patched') await new Promise((resolve) => room.onStateChange.once(resolve));
  return {
    move: (cell) => room.send('move', cell),
    onUpdate: (listener) => (form === 'patched' ? room.onStateChange(listener) : room.onMessage('game', listener)),
    isConnected: () => room.connection.isOpen,
  };
}

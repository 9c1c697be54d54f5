// Drives a peer's server with the peer's official client: node drive.mjs PEER URL
//
// Each line of input is an order, and is answered by a sample of the play since the last:
//   {"seat":N}  seats N more pairs
//   {"play":R}  sets all playing, at R moves a second in all, or with 0 flat out
//   {}          only samples
import assert from 'node:assert/strict';
import { createHistogram } from 'node:perf_hooks';
import { createInterface } from 'node:readline';
import { DRAW, PLAYING } from './rules.mjs';

/**
 * @typedef {object} Player
 * @property {(cell: number) => void} move
 * @property {(listener: (game: import('./rules.mjs').Game) => void) => void} onUpdate
 * @property {() => boolean} isConnected
 */

const DRAWN_GAME = [4, 0, 2, 6, 3, 5, 7, 1, 8];
const SEATING_LANES = 20;

const [peer, url] = process.argv.slice(2);
/** @type {Record<string, () => Promise<Player[]>>} */
const seaters = {
  colyseus: async () => (await import('./colyseus-driver.mjs')).seatPair(url, 'patched'),
  'colyseus-plain': async () => (await import('./colyseus-driver.mjs')).seatPair(url, 'plain'),
  boardgameio: async () => (await import('./boardgameio-driver.mjs')).seatPair(url),
};

/** @type {Player[][]} */
const pairs = [];
/** The games with a move since the last sample. */
const moved = new Set();
const micros = createHistogram();

/** @param {number} count */
async function seat(count) {
  let left = count;
  const lane = async () => {
    while (left-- > 0) pairs.push(await seaters[peer]());
  };
  await Promise.all(Array.from({ length: SEATING_LANES }, lane));
}

/**
 * A late move does not shift the schedule, so a stall is charged to every move that it delays.
 * @param {number} room
 * @param {(ply: number) => number} dueAt
 */
function replay(room, dueAt) {
  let due = 0;
  /** @type {(player: Player, ply: number) => void} */
  const move = (player, ply) => {
    due = dueAt(ply);
    const sendWhenDue = () => {
      const early = due - performance.now();
      if (early > 0) setTimeout(sendWhenDue, Math.ceil(early));
      else player.move(DRAWN_GAME[ply % 9]);
    };
    sendWhenDue();
  };
  let timed = 0;
  const seen = [0, 0];
  pairs[room].forEach((player, seat) => {
    player.onUpdate(({ board, turn, result, ply }) => {
      if (ply === seen[seat]) return; // a presence update, not a move
      const step = seen[seat]++ % 9;
      assert.equal(ply, seen[seat]);
      assert.equal(board[DRAWN_GAME[step]], 1 + (step % 2));
      assert.equal(result, step === 8 ? DRAW : PLAYING);
      if (seat !== step % 2) {
        assert.equal(++timed, ply);
        micros.record(Math.max(1, Math.round((performance.now() - due) * 1000)));
        moved.add(room);
      }
      // X ends one game and begins the next, and must hold its own last move first.
      const next = turn - 1;
      const isAwaited = seat === next || seat !== step % 2;
      if (isAwaited && timed === ply && seen[next] === ply) move(pairs[room][next], ply);
    });
  });
  move(pairs[room][0], 0);
}

/** @param {number} rate */
function play(rate) {
  const start = performance.now();
  for (const room of pairs.keys()) {
    replay(room, (ply) => (rate ? start + ((ply * pairs.length + room) * 1000) / rate : performance.now()));
  }
}

function sample() {
  const connected = pairs.every((pair) => pair.every((player) => player.isConnected()));
  assert(connected, 'a player was disconnected');
  const taken = {
    moves: micros.count,
    stalled: pairs.length - moved.size,
    p50_ms: micros.percentile(50) / 1000,
    p99_ms: micros.percentile(99) / 1000,
  };
  micros.reset();
  moved.clear();
  return taken;
}

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if ('seat' in order) await seat(order.seat);
  if ('play' in order) play(order.play);
  console.log(JSON.stringify(sample()));
}
process.exit();

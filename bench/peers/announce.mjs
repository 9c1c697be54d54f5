/**
 * Tells the harness where the server listens.
 * @param {import('node:net').Server | undefined} server
 */
export function announce(server) {
  const bound = server?.address();
  if (!bound || typeof bound === 'string' || bound.address !== '127.0.0.1') {
    throw new Error('the server is not on loopback');
  }
  console.log(`listening on http://${bound.address}:${bound.port}`);
}

import { once } from 'node:events'
import { createServer } from 'node:net'

/** Returns an unused TCP port, for a program that cannot listen on port 0. */
export async function findFreePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

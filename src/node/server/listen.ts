import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import type { Hono } from 'hono'

/** Serves `app` on `port` of 127.0.0.1. Port 0 selects a free port. `close` also ends the open connections. */
export async function listenOnLoopback(
  app: Hono,
  port: number,
): Promise<{ server: Server; origin: string; close(): void }> {
  // By default the adapter replaces the global `Request` and `Response`, which the user's tools share.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return {
    server,
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}

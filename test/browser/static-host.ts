import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { listenOnLoopback } from '../../src/node/server/listen.ts'
import { test as base } from './app.ts'

/** A strict Content-Security-Policy header, applied in addition to the page's own policy. */
const HOST_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src *; img-src 'self' data: blob:"

/** Serves `directory` under `path`, and responds with 404 outside it. */
export async function startStaticServer(directory, path = '/apps/dagscope/') {
  const app = new Hono().use(
    `${path}*`,
    (context, next) => {
      context.header('cache-control', 'no-store')
      context.header('content-security-policy', HOST_CSP)
      return next()
    },
    serveStatic({ root: directory, rewriteRequestPath: (requestPath) => requestPath.slice(path.length - 1) }),
  )
  const { origin, close } = await listenOnLoopback(app, 0)
  return { url: origin + path, stop: close }
}

/** A `test` whose page is served statically, without the local server. */
export const test = base.extend({
  siteUrl: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that this needs from the pattern
    async ({}, provide) => {
      const { url, stop } = await startStaticServer('dist/site')
      await provide(url)
      stop()
    },
    { scope: 'worker' },
  ],
})

import { randomBytes } from 'node:crypto'
import { Hono } from 'hono'
import { listenOnLoopback } from './listen.ts'

/**
 * Returns a loopback URL that redirects to `target` once. A browser's launch URL is on its command line, which other
 * local users can read, so it must not contain the token. `onReuse` is called on a second request.
 */
export async function createLaunchLink(target: string, onReuse: () => void): Promise<{ url: string; close(): void }> {
  const path = `/${randomBytes(16).toString('hex')}`
  let isUsed = false
  const app = new Hono().get(path, (context) => {
    if (isUsed) {
      onReuse()
      return context.text('This single-use link has expired. Open the URL that dagscope printed.', 410)
    }
    isUsed = true
    context.header('cache-control', 'no-store')
    return context.redirect(target, 303)
  })
  const { server, origin, close } = await listenOnLoopback(app, 0)
  server.unref()
  return { url: origin + path, close }
}

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { HTTPException } from 'hono/http-exception'
import type { Connection } from '../../models/settings.ts'
import type { Tools } from '../../runtime/tool.ts'
import type { Access } from '../../security/access.ts'
import type { OpenedFile } from '../store/opened-file.ts'
import { IngestBuffer } from './ingest/ingest-buffer.ts'
import { listenOnLoopback } from './listen.ts'
import { requireAuthorization, requireLoopbackHost, setSecurityHeaders } from './request-security.ts'
import { createFileRoutes } from './routes/file.ts'
import { createIncomingRoutes } from './routes/incoming.ts'
import { createModelRoutes } from './routes/models.ts'
import { createOtlpRoutes } from './routes/otlp.ts'
import { createToolRoutes } from './routes/tools.ts'
import { createWebRoutes } from './routes/web.ts'

export interface ServerOptions {
  /** The directory of the built page. */
  site: string
  port: number
  file: OpenedFile | undefined
  tools: Tools
  access?: Access
  /** Model connections by name. Their API keys are never sent to the page. */
  models?: Record<string, Connection>
}

/**
 * Serves the page on loopback, with an API for `options.file` and `options.tools`. API requests require the token in
 * the returned `url`.
 */
export async function startPageServer(
  options: ServerOptions,
): Promise<{ url: string; closed: Promise<unknown>; close(): void }> {
  const token = randomBytes(16).toString('hex')
  const { server, origin, close } = await listenOnLoopback(createApp(options, token), options.port)
  return { url: `${origin}/#token=${token}`, closed: once(server, 'close'), close }
}

function createApp({ site, file, tools, access = {}, models = {} }: ServerOptions, token: string): Hono {
  const app = new Hono().use(setSecurityHeaders, requireLoopbackHost)
  // Every route is under one of these prefixes. Only static files are served without the token.
  for (const prefix of ['/api/*', '/v1/*']) app.use(prefix, requireAuthorization(token))
  const ingestBuffer = new IngestBuffer()
  if (file) app.route('/', createFileRoutes(file))
  return app
    .route('/', createToolRoutes(tools, file))
    .route('/', createModelRoutes(models))
    .route('/', createWebRoutes(access))
    .route('/', createIncomingRoutes(ingestBuffer))
    .route('/', createOtlpRoutes(ingestBuffer))
    .use(serveStatic({ root: site }))
    .onError((error, context) => context.text(error.message, error instanceof HTTPException ? error.status : 500))
}

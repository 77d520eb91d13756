import { Hono } from 'hono'
import { MAX_BUFFERED_BYTES, type IngestBuffer } from '../ingest/ingest-buffer.ts'
import { receiveLines } from '../ingest/receive-lines.ts'
import { limitBodySize } from './body-limit.ts'

/** Creates the routes to which programs post run files, and from which pages read the runs in `buffer`. */
export function createIncomingRoutes(buffer: IngestBuffer): Hono {
  const routes = new Hono()

  // Lists the runs that changed after the version `after`. With `wait`, it is a long poll.
  routes.get('/api/incoming', async (context) => {
    const { after = 0, wait } = context.req.query()
    if (wait !== undefined) await buffer.waitForChange(Number(after), context.req.raw.signal).catch(() => {})
    return context.json(buffer.getUpdatesSince(Number(after)))
  })

  // Returns a run's lines, starting at the index `from` if `revision` is current, and otherwise at 0.
  routes.get('/api/incoming/:id', (context) => {
    const run = buffer.get(context.req.param('id'))
    if (!run) return context.text(`The run "${context.req.param('id')}" is not in the server's buffer.`, 404)
    const { from = 0, revision } = context.req.query()
    const lines = run.getLines().slice(revision === run.revision ? Number(from) : 0)
    return context.body(lines.join(''), 200, { revision: run.revision, 'content-type': 'application/jsonl' })
  })

  routes.post('/api/incoming/:id', limitBodySize(MAX_BUFFERED_BYTES), async (context) => {
    const { from = 0, last } = context.req.query()
    const body = Buffer.from(await context.req.arrayBuffer())
    receiveLines(buffer, context.req.param('id'), { body, startIndex: Number(from), isLast: last !== undefined })
    return context.body(null, 204)
  })

  return routes
}

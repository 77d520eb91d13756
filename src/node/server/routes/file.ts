import { Hono, type Context } from 'hono'
import { stream } from 'hono/streaming'
import { LIMITS, formatMegabytes } from '../../../plan/values/limits.ts'
import type { OpenedFile } from '../../store/opened-file.ts'

/**
 * Creates the routes that read and save `file`. The `dagscope-path` header identifies the file, so that a tab cannot
 * overwrite a different file after a server restart.
 */
export function createFileRoutes(file: OpenedFile): Hono {
  const rejectMethod = (context: Context, message: string): Response =>
    context.text(message, 405, { allow: file.write ? 'GET, PUT' : 'GET' })
  return new Hono()
    .use('/api/file', (context, next) => {
      context.header('dagscope-path', encodePath(file))
      return next()
    })
    .get('/api/file', (context) => sendFile(context, file))
    .put('/api/file', (context) =>
      file.write
        ? saveFile(context, file)
        : rejectMethod(context, `Cannot save ${file.name}: only a dagscope plan on disk is writable.`),
    )
    .all('/api/file', (context) => rejectMethod(context, `The method must be GET or PUT, not ${context.req.method}.`))
    .onError(({ code, message }: NodeJS.ErrnoException, context) =>
      context.text(
        `Cannot ${context.req.method === 'PUT' ? 'save' : 'read'} ${file.name}: ${message}.`,
        code === 'ENOENT' ? 404 : 500,
      ),
    )
}

function encodePath({ path }: OpenedFile): string | undefined {
  return path && encodeURIComponent(path)
}

async function sendFile(context: Context, file: OpenedFile): Promise<Response> {
  const knownEtag = context.req.header('if-none-match')
  const { chunks, etag } = await file.read(knownEtag)
  context.header('etag', etag)
  if (etag === knownEtag) return context.body(null, 304)
  context.header('content-type', 'application/octet-stream')
  return stream(context, async (output) => {
    for (const chunk of chunks) await output.write(chunk)
  })
}

async function saveFile(context: Context, file: OpenedFile): Promise<Response> {
  const { 'if-match': expectedEtag, 'content-length': length, 'dagscope-path': expectedPath } = context.req.header()
  if (!expectedEtag)
    return context.text('PUT requires an If-Match header with the ETag of the version to replace.', 428)
  if (length === undefined) return context.text('PUT requires a Content-Length header.', 411)
  if (Number(length) > LIMITS.jsonPlan)
    return context.text(`A plan may be at most ${formatMegabytes(LIMITS.jsonPlan)}.`, 413)
  if (expectedPath !== undefined && expectedPath !== encodePath(file))
    return context.text(`The dagscope-path header does not match ${file.name}, so it was not overwritten.`, 409)
  // `req.text()` would strip a byte order mark.
  const etag = await file.write!(Buffer.from(await context.req.arrayBuffer()).toString(), expectedEtag)
  if (!etag) return context.text(`${file.name} has changed on disk, so it was not overwritten.`, 412)
  return context.body(null, 204, { etag })
}

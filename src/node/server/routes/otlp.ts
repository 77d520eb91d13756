import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { Hono, type Context, type Next } from 'hono'
import { HTTPException } from 'hono/http-exception'
import type { IngestBuffer } from '../ingest/ingest-buffer.ts'
import { createTooLargeError, limitBodySize } from './body-limit.ts'

const PROTOBUF_CONTENT_TYPE = 'application/x-protobuf'
const JSON_CONTENT_TYPE = 'application/json'
const MAX_REQUEST_BYTES = 64 * 2 ** 20

/**
 * Creates the OTLP/HTTP receiver, which stores traces in `buffer` and loads its decoders on demand. As the protocol
 * requires, a response has the content type of its request.
 */
export function createOtlpRoutes(buffer: IngestBuffer): Hono {
  return new Hono()
    .post('/v1/traces', requireOtlpContentType, limitBodySize(MAX_REQUEST_BYTES), async (context) => {
      const body = await decompressBody(
        Buffer.from(await context.req.arrayBuffer()),
        context.req.header('content-encoding'),
      )
      const isProtobuf = getContentType(context) === PROTOBUF_CONTENT_TYPE
      const { receiveSpans } = await import('../ingest/receive-spans.ts')
      receiveSpans(buffer, body, isProtobuf)
      return isProtobuf ? context.body('', 200, { 'content-type': PROTOBUF_CONTENT_TYPE }) : context.json({})
    })
    .all('/v1/traces', () => {
      throw new HTTPException(405, { message: 'The method must be POST.' })
    })
    .all('/v1/*', (context) => context.text('The only supported OTLP endpoint is /v1/traces.', 404))
    .onError(createStatusResponse)
}

function getContentType(context: Context): string | undefined {
  return context.req.header('content-type')?.split(';')[0]!.trim().toLowerCase()
}

function requireOtlpContentType(context: Context, next: Next): Promise<void> {
  const contentType = getContentType(context)
  if (contentType === PROTOBUF_CONTENT_TYPE || contentType === JSON_CONTENT_TYPE) return next()
  throw new HTTPException(415, { message: `Content-Type must be ${PROTOBUF_CONTENT_TYPE} or ${JSON_CONTENT_TYPE}.` })
}

async function decompressBody(body: Buffer, encoding = 'identity'): Promise<Buffer> {
  if (encoding === 'identity') return body
  if (encoding !== 'gzip')
    throw new HTTPException(415, { message: `Content-Encoding must be gzip or identity, not "${encoding}".` })
  return promisify(gunzip)(body, { maxOutputLength: MAX_REQUEST_BYTES }).catch((error: Error) => {
    throw error instanceof RangeError
      ? createTooLargeError(MAX_REQUEST_BYTES)
      : new HTTPException(400, { message: `The body is not gzip data: ${error.message}.` })
  })
}

/** Encodes an `HTTPException` as an OTLP `Status` message. Rethrows any other error. */
async function createStatusResponse(error: Error, context: Context): Promise<Response> {
  if (!(error instanceof HTTPException)) throw error
  const { status, message } = error
  if (getContentType(context) !== PROTOBUF_CONTENT_TYPE) return context.json({ message }, status)
  const { encodeProtobufStatus } = await import('../../../formats/otlp/read-protobuf.ts')
  return context.body(new Uint8Array(encodeProtobufStatus(message)), status, { 'content-type': PROTOBUF_CONTENT_TYPE })
}

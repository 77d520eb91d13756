import type { MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { HTTPException } from 'hono/http-exception'
import { formatMegabytes } from '../../../plan/values/limits.ts'

export function createTooLargeError(maxBytes: number): HTTPException {
  return new HTTPException(413, { message: `A request body may be at most ${formatMegabytes(maxBytes)}.` })
}

/** Returns middleware that throws a 413 error if the request body exceeds `maxBytes`. */
export function limitBodySize(maxBytes: number): MiddlewareHandler {
  const checkSize = bodyLimit({ maxSize: maxBytes, onError: () => Promise.reject(createTooLargeError(maxBytes)) })
  return (context, next) => {
    // For a chunked body, `bodyLimit` passes `req.raw` to the native `Request`, which rejects the adapter's own class.
    context.req.raw = new Request(context.req.url, context.req.raw)
    return checkSize(context, next)
  }
}

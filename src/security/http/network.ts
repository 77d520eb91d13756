import { getErrorMessage } from '../../runtime/thrown.ts'
import { ToolError } from '../../runtime/tool.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createNetworkMessage } from './network-messages.ts'

const IS_BROWSER: boolean = typeof location !== 'undefined' && typeof process === 'undefined'

/** Returns `url` without its query and credentials, which may contain keys. */
export function formatRedactedUrl(url: URL): string {
  return url.origin + url.pathname
}

/** A browser throws the same error for an unreachable server and for a CORS failure, so the message names both. */
export function describeNetworkError(url: URL, error: unknown): Message {
  if (IS_BROWSER)
    return createNetworkMessage('network.unreachableOrBlocked', {
      url: formatRedactedUrl(url),
      origin: location.origin,
    })
  let rootCause = error as { cause?: unknown; code?: string; message?: string }
  while (rootCause.cause) rootCause = rootCause.cause as typeof rootCause
  const reason = rootCause.message || rootCause.code || getErrorMessage(error)
  return createNetworkMessage('network.unreachable', { url: formatRedactedUrl(url), reason })
}

/** Retry-After is a number of seconds or an HTTP date (RFC 9110, section 10.2.3). */
export function parseRetryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined
  const delayMs = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return delayMs > 0 ? delayMs : undefined
}

export function parseHttpUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined
}

/** Creates the permanent error for a request that was not sent. */
export function createRequestError(message: string): ToolError {
  return new ToolError(message, { permanent: true, noEffect: true })
}

/** Parses the `url` param of a tool. The error omits `text`, which may contain a key. */
export function parseUrlParam(text: string): URL {
  const url = text.isWellFormed() && parseHttpUrl(text)
  if (url) return url
  throw createRequestError(
    'params.url must start with http:// or https://, have a valid host and port, and contain no user name, password or unpaired surrogate.',
  )
}

export function findCharset(contentType: string): string | undefined {
  return /;\s*charset="?([^\s";,]+)/i.exec(contentType)?.[1]
}

import { LIMITS, formatMegabytes } from '../plan/values/limits.ts'
import { isClientErrorStatus, isPermanentStatus, getErrorMessage } from '../runtime/thrown.ts'
import { ToolError } from '../runtime/tool.ts'
import { formatRedactedUrl, parseRetryAfterMs } from './http/network.ts'
import { decodeResponseBody } from './http/response-text.ts'
import type { WebResponse } from './web-client.ts'

const CREDENTIAL_HEADER = /cookie|authorization|api-?key|(?<!ratelimit.*|(page|continuation|next)[-_]?)token/i

export function removeCredentialHeaders(headers: readonly [string, string][]): Record<string, string> {
  return Object.fromEntries(headers.filter(([name]) => !CREDENTIAL_HEADER.test(name)))
}

/** Redacts the body before truncating it, because truncation could leave part of a secret unmatched. */
export async function readResponse(
  response: Response,
  method: string,
  url: URL,
  redact: (text: string) => string,
): Promise<WebResponse> {
  const { status, headers } = response
  const sourceLabel = `from ${method} ${formatRedactedUrl(url)}`
  const bytes = await new Response(response.body?.pipeThrough(createSizeLimiter())).bytes().catch((error: unknown) => {
    throw error instanceof ToolError
      ? error
      : new ToolError(`The reply ${sourceLabel} was interrupted: ${getErrorMessage(error)}`)
  })
  const readText = (): string | null => {
    const text = decodeResponseBody(bytes, headers.get('content-type') ?? '', `The reply ${sourceLabel}`)
    return text && redact(text)
  }
  if (!response.ok) {
    throw new ToolError(`HTTP ${status} ${sourceLabel}\n${readErrorDetail(readText)}`.trimEnd(), {
      permanent: isPermanentStatus(status),
      noEffect: isClientErrorStatus(status),
      retryAfterMs: parseRetryAfterMs(headers.get('retry-after')),
    })
  }
  return {
    status,
    headers: removeCredentialHeaders([...headers].map(([name, value]) => [name, redact(value)])),
    url: redact(response.redirected ? response.url : url.href),
    text: readText(),
  }
}

/**
 * Returns the start of the body, or the decoding error's message, so that a decoding error does not hide the HTTP
 * status.
 */
function readErrorDetail(readText: () => string | null): string {
  try {
    return (readText() ?? '').trim().slice(0, 500)
  } catch (error) {
    return getErrorMessage(error)
  }
}

function createSizeLimiter(): TransformStream<Uint8Array, Uint8Array> {
  let byteCount = 0
  return new TransformStream({
    transform(chunk, stream) {
      byteCount += chunk.length
      if (byteCount > LIMITS.output)
        throw new ToolError(`The reply is larger than ${formatMegabytes(LIMITS.output)}.`, { permanent: true })
      stream.enqueue(chunk)
    },
  })
}

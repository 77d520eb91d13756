import { transport as network } from '#transport'
import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  SSEClientTransport,
  SdkError,
  SdkErrorCode,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import { toFailure, isClientErrorStatus } from '../../runtime/thrown.ts'
import { formatRedactedUrl, describeNetworkError } from '../../security/http/network.ts'
import type { HttpServerConfig } from './config.ts'
import { connectClient, type McpClientHandle } from './client.ts'

/** The timeout of the request that terminates a session. */
const CLOSE_TIMEOUT_MS = 500

export function getHttpStatus(error: unknown): number | undefined {
  const { status, code, cause } = Object(error) as { status?: number; code?: unknown; cause?: unknown }
  return status ?? (typeof code === 'number' && code >= 400 ? code : cause ? getHttpStatus(cause) : undefined)
}

/** Without this, the client waits indefinitely if a response stream ends before the response. */
function failCallsOnStreamEnd(transport: StreamableHTTPClientTransport, name: string): StreamableHTTPClientTransport {
  const send = transport.send.bind(transport)
  transport.send = (message, options) => {
    if (!isJSONRPCRequest(message) || message.method !== 'tools/call') return send(message, options)
    const error = {
      code: ProtocolErrorCode.InternalError,
      message: `The MCP server "${name}" closed the connection during the call.`,
    }
    // If the response has already arrived, the client ignores this message.
    const onRequestStreamEnd = (): void => transport.onmessage?.({ jsonrpc: '2.0', id: message.id, error })
    return send(message, { ...options, onRequestStreamEnd })
  }
  return transport
}

export async function openHttpClient({ name, url: address, headers, sse }: HttpServerConfig): Promise<McpClientHandle> {
  const url = new URL(address)
  let networkError: unknown
  let isRedirected = false
  const options = {
    requestInit: { headers },
    fetch: async (requestUrl: string | URL, init?: RequestInit) => {
      networkError = undefined
      const response = await network
        .fetch(requestUrl, init)
        .catch((error: unknown) => Promise.reject((networkError = error)))
      isRedirected ||= response.redirected || (response.status >= 300 && response.status < 400)
      return response
    },
  }
  const describeError = (error: unknown): string | undefined => {
    const status = getHttpStatus(error)
    if (status === 401 || status === 403)
      return `refused access (HTTP ${status}). Set its key in "headers"; signing in with OAuth is not supported.`
    if (status) return `answered HTTP ${status} at ${formatRedactedUrl(url)}.`
    if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed)
      return 'closed the connection during the call.'
    return networkError ? `is not responding. ${describeNetworkError(url, networkError).message}` : undefined
  }
  const streamable = failCallsOnStreamEnd(new StreamableHTTPClientTransport(url, options), name)
  const connectSse = (): Promise<McpClientHandle['client']> =>
    connectClient(new SSEClientTransport(url, options), 'legacy')
  // The protocol's fallback for detecting the legacy transport, which Cursor's config does not specify.
  const connectStreamable = (): Promise<McpClientHandle['client']> =>
    connectClient(streamable, 'auto').catch((error: unknown) =>
      [400, 404, 405].includes(getHttpStatus(error)!)
        ? connectSse().catch(() => Promise.reject(error))
        : Promise.reject(error),
    )
  const client = await (sse ? connectSse() : connectStreamable()).catch((error: Error) => {
    throw new Error(describeError(error) ?? `does not implement MCP at ${formatRedactedUrl(url)}: ${error.message}`)
  })
  // A legacy transport's session ends when its SSE stream does.
  client.onerror = (error) => error instanceof SseError && void client.close()
  return {
    client,
    describeError,
    // The protocol specifies 404. Servers based on the SDK's example respond with 400.
    hasExpired: (error) => streamable.sessionId !== undefined && [400, 404].includes(getHttpStatus(error)!),
    hadNoEffect: (error) =>
      !isRedirected && (toFailure(error).noEffect ?? isClientErrorStatus(getHttpStatus(error) ?? 0)),
    async close() {
      const closeTimer = setTimeout(() => void client.close(), CLOSE_TIMEOUT_MS)
      await streamable.terminateSession().catch(() => {})
      clearTimeout(closeTimer)
      await client.close()
    },
  }
}

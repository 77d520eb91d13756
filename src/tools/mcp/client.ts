import { Client, type Transport, type VersionNegotiationOptions } from '@modelcontextprotocol/client'
import packageJson from '../../../package.json' with { type: 'json' }

/** Long enough for `npx` or `uvx` to download a server. */
export const STARTUP_TIMEOUT_MS = 60_000

/** A connected client, with the error handling specific to its transport. */
export interface McpClientHandle {
  client: Client
  /** Describes a session or transport error, as a phrase to append to the server's name. */
  describeError(error: unknown): string | undefined
  /** Returns whether `error` indicates an expired session, in which case the server did not process the request. */
  hasExpired?(error: unknown): boolean
  /** Returns whether the transport `error` proves that the request was never sent, or was rejected. */
  hadNoEffect?(error: unknown): boolean
  close(): Promise<void>
}

export async function connectClient(transport: Transport, mode: VersionNegotiationOptions['mode']): Promise<Client> {
  const client = new Client({ name: 'dagscope', version: packageJson.version }, { versionNegotiation: { mode } })
  try {
    await client.connect(transport, { timeout: STARTUP_TIMEOUT_MS })
    return client
  } catch (error) {
    await transport.close()
    throw error
  }
}

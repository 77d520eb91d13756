import type { McpConnection } from './connection.ts'

/**
 * Connects to the HTTP servers in `config`, an `mcpServers` text or object. The version in `dagscope/node` also starts
 * stdio servers.
 */
export async function connectMcp(config: string | object): Promise<McpConnection> {
  return (await import('./connect.ts')).connectServers(config)
}

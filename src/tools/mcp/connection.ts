import type { ToolDefinition } from '../../runtime/tool.ts'

// In a separate module, because the MCP client's types depend on Node's.

export interface McpServerStatus {
  name: string
  /** The names of the server's tools, as plans reference them. */
  tools: string[]
  /** The connection error, or null. */
  error: string | null
}

export interface McpConnection {
  tools: Record<string, ToolDefinition>
  servers: McpServerStatus[]
  /** Closes every session, and terminates every process that was started. */
  close(): Promise<void>
}

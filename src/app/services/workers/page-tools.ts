import type { Tools } from '../../../runtime/tool.ts'
import type { Services } from '../../../tools/builtin/services.ts'
import type { KeylessOptions } from '../../../tools/builtins.ts'
import type { HttpServerConfig } from '../../../tools/mcp/config.ts'
import type { McpSession } from '../../../tools/mcp/session.ts'
import type { McpTool } from '../../../tools/mcp/tool-descriptors.ts'
import { createRemoteTools } from '../../../tools/remote/remote-tools.ts'
import { pageKnowledgeStore } from '../storage/knowledge-database.ts'

/** An MCP server that the page connects to directly, with its last listed `tools`. */
export interface PageMcpServer extends HttpServerConfig {
  tools: McpTool[]
}

/** The tool section of the page's settings. */
export interface ToolSettings {
  services: Services
  servers: PageMcpServer[]
}

export function getKeylessOptions({ services }: ToolSettings): KeylessOptions {
  return { services, knowledge: pageKnowledgeStore }
}

const sessions = new Map<string, McpSession>()

/** Creates the tools of `servers`. A server is connected on its first tool call, and later runs reuse the session. */
export function createPageMcpTools({ servers }: ToolSettings): Tools {
  const createServerTools = ({ tools, ...server }: PageMcpServer): Tools =>
    createRemoteTools(tools, async ({ mcp }, params, context) =>
      (await getSession(server)).call(mcp.tool, params, context),
    )
  return Object.assign({}, ...servers.map(createServerTools))
}

async function getSession(server: HttpServerConfig): Promise<McpSession> {
  const { createMcpSession } = await import('../../../tools/mcp/connect.ts')
  const key = JSON.stringify(server)
  if (!sessions.has(key)) sessions.set(key, createMcpSession(server))
  return sessions.get(key)!
}

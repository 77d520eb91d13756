import type { ToolDefinition } from '../../runtime/tool.ts'
import { createRemoteTools } from '../remote/remote-tools.ts'
import {
  readMcpConfig,
  type InvalidServerConfig,
  type McpServerConfig,
  type StdioServerConfig,
  type VariableResolver,
} from './config.ts'
import type { McpConnection } from './connection.ts'
import { openHttpClient } from './http-client.ts'
import { createRedactor, listServerKeys } from './keys.ts'
import type { McpClientHandle } from './client.ts'
import { McpSession } from './session.ts'

/** The operations that are available only in Node. */
export interface McpHost {
  variables: VariableResolver
  /** Resolves the remaining settings of `server`, and returns them with a function that starts it. */
  prepare(server: StdioServerConfig): { server: StdioServerConfig; open: () => Promise<McpClientHandle> }
}

export function createMcpSession(serverConfig: McpServerConfig | InvalidServerConfig, host?: McpHost): McpSession {
  const throwUnusableServer = (reason: string): never => {
    throw new Error(`The MCP server "${serverConfig.name}" cannot be used. ${reason}`)
  }
  if ('error' in serverConfig) return throwUnusableServer(serverConfig.error)
  if ('url' in serverConfig)
    return new McpSession(
      serverConfig.name,
      () => openHttpClient(serverConfig),
      createRedactor(listServerKeys(serverConfig)),
      serverConfig.toolFilter,
    )
  if (!host) return throwUnusableServer('It is a program, which only connectMcp from "dagscope/node" starts.')
  try {
    const { server, open } = host.prepare(serverConfig)
    return new McpSession(server.name, open, createRedactor(listServerKeys(server)), server.toolFilter)
  } catch (error) {
    return throwUnusableServer((error as Error).message)
  }
}

/** A server's failure is reported in `servers`, and does not affect the others. Throws if `config` cannot be parsed. */
export async function connectServers(config: string | object, host?: McpHost): Promise<McpConnection> {
  const sessions: McpSession[] = []
  const connectServer = async (server: McpServerConfig | InvalidServerConfig): Promise<[string, ToolDefinition][]> => {
    const session = createMcpSession(server, host)
    sessions.push(session)
    const tools = await session.listTools()
    return Object.entries(
      createRemoteTools(tools, ({ mcp }, params, context) => session.call(mcp.tool, params, context)),
    )
  }
  const serverConfigs = readMcpConfig(config, host?.variables ?? (() => undefined))
  const outcomes = await Promise.allSettled(serverConfigs.map(connectServer))
  const toolsByServer = outcomes.map((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []))
  return {
    tools: Object.fromEntries(toolsByServer.flat()),
    servers: outcomes.map((outcome, index) => ({
      name: serverConfigs[index]!.name,
      tools: toolsByServer[index]!.map(([name]) => name),
      error: outcome.status === 'rejected' ? (outcome.reason as Error).message : null,
    })),
    close: async () => void (await Promise.all(sessions.map((session) => session.close()))),
  }
}

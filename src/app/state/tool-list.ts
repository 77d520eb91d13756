import { BUILTIN_TOOLS } from '../../tools/builtin/registry.ts'
import type { AvailableTool } from '../ui/available-tool.ts'
import type { Workspace } from './workspace.ts'

/** Returns the tools that a real run can call, by precedence: remote tools, the page's MCP tools, built-in tools. */
function listAvailableTools({ server, toolSettings }: Workspace): AvailableTool[] {
  const mcpTools = toolSettings.state.servers.flatMap(({ tools }) => tools)
  return [...(server.state.connection?.tools ?? []), ...mcpTools, ...BUILTIN_TOOLS]
}

export function listKnownToolNames(workspace: Workspace): string[] {
  return [...new Set(listAvailableTools(workspace).map(({ name }) => name))]
}

export function findKnownTool(workspace: Workspace, name: unknown): AvailableTool | undefined {
  return listAvailableTools(workspace).find((tool) => tool.name === name)
}

export function isRemoteTool({ server }: Workspace, name: string): boolean {
  return server.state.connection?.tools.some((tool) => tool.name === name) ?? false
}

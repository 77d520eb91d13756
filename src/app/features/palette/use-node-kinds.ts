import { Bot } from 'lucide-react'
import { useMemo } from 'react'
import { listAllSpecs } from '../../../plan/check.ts'
import { BUILT_IN_AGENTS } from '../../../plan/node-types/agents.ts'
import { BUILTIN_TOOLS } from '../../../tools/builtin/registry.ts'
import { usePlan, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import type { AvailableTool } from '../../ui/available-tool.ts'
import { t } from '../../ui/i18n/translate.ts'
import { createToolKind, listNodeKinds, type NodeKind } from '../../ui/node-kinds.ts'

/** The tools that `listNodeKinds` covers, which are not listed again. */
const TOOLS_WITH_NODE_KINDS = ['http', 'think', 'code', 'my_tool']

/** The maximum number of listed tools that the plan uses but that are not registered. */
const MAX_UNKNOWN_TOOLS = 200

/** Returns the node kinds that can be added, grouped into node types, tools, each MCP server's tools, and agents. */
export function useNodeKinds(): { title: string; kinds: NodeKind[] }[] {
  const workspace = useWorkspace()
  const remoteTools = useStoreState(workspace.server, ({ connection }) => connection?.tools)
  const servers = useStoreState(workspace.toolSettings, (settings) => settings.servers)
  const checked = usePlan((plan) => plan.checked)
  return useMemo(() => {
    const allTools: AvailableTool[] = [
      ...(remoteTools ?? []),
      ...servers.flatMap(({ tools }) => tools),
      ...BUILTIN_TOOLS.filter(({ name }) => !TOOLS_WITH_NODE_KINDS.includes(name)),
    ]
    const toolsByName = new Map<string, AvailableTool>()
    for (const tool of allTools) if (!toolsByName.has(tool.name)) toolsByName.set(tool.name, tool)
    const usedToolNames = listAllSpecs(checked.graph).flatMap(({ work }) => (work.kind === 'call' && work.tool) || [])
    const unknownToolNames = [...new Set(usedToolNames)].filter(
      (name) => !toolsByName.has(name) && !TOOLS_WITH_NODE_KINDS.includes(name),
    )
    const listToolKinds = (server: string | undefined): NodeKind[] =>
      [...toolsByName.values()].filter(({ mcp }) => mcp?.server === server).map(createToolKind)
    const serverNames = new Set(allTools.flatMap(({ mcp }) => mcp?.server ?? []))
    const agents = Object.entries({ ...BUILT_IN_AGENTS, ...checked.plan.agents }).map(
      ([name, { description }]): NodeKind => ({
        ...createToolKind({ name, description }),
        icon: Bot,
        fields: { type: 'sub_agent', agent: name },
      }),
    )
    return [
      { title: t('common.nodes'), kinds: listNodeKinds() },
      {
        title: t('common.tools'),
        kinds: [
          ...listToolKinds(undefined),
          ...unknownToolNames.slice(0, MAX_UNKNOWN_TOOLS).map((name) => createToolKind({ name })),
        ],
      },
      ...[...serverNames].map((server) => ({ title: `MCP: ${server}`, kinds: listToolKinds(server) })),
      { title: t('common.agents'), kinds: agents },
    ].filter(({ kinds }) => kinds.length > 0)
  }, [remoteTools, servers, checked])
}

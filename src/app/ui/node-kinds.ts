import {
  BookOpen,
  CloudSun,
  FileText,
  Globe,
  Newspaper,
  Plug,
  Repeat,
  Rows3,
  Save,
  Search,
  Wrench,
  type LucideIcon,
} from 'lucide-react'
import type { PlanNode } from '../../plan/schema.ts'
import type { JsonObject } from '../../plan/values/json.ts'
import type { AvailableTool } from './available-tool.ts'
import { t, translateLabel, type Label } from './i18n/translate.ts'
import { createInitialFields, getPageNodeType, PAGE_NODE_TYPES } from './node-types/registry.ts'

export interface NodeKind<Text = string> {
  label: Text
  hint: Text
  icon: LucideIcon
  /** The base name from which the new node's id is generated. */
  baseId: string
  fields: JsonObject
}

const TOOL_ICONS = new Map<string, LucideIcon>([
  ['http', Globe],
  ['search_web', Search],
  ['get_weather', CloudSun],
  ['get_news', Newspaper],
  ['fetch_page', FileText],
  ['rag_search', BookOpen],
  ['save_document', Save],
])

/** An MCP tool is identified by the `__` in `name`, because a run can be displayed without its servers. */
function getToolIcon(name: string): LucideIcon {
  return TOOL_ICONS.get(name) ?? (name.includes('__') ? Plug : Wrench)
}

export function getNodeIcon(node: PlanNode, asLoop = true): LucideIcon {
  if (asLoop && node.for_each !== undefined) return Rows3
  if (asLoop && node.repeat) return Repeat
  return typeof node.tool === 'string' ? getToolIcon(node.tool) : getPageNodeType(node.type).icon
}

export function createToolKind({ name, description = '', mcp }: AvailableTool): NodeKind {
  const label = mcp?.tool ?? name
  return {
    label,
    hint: mcp ? `${mcp.server}${mcp.readOnly ? `, ${t('common.readOnly')}` : ''}: ${description}` : description,
    icon: getToolIcon(name),
    baseId: label.replace(/[^\p{L}\p{N}_-]/gu, '_'),
    fields: { tool: name },
  }
}

type OrderedNodeKind = NodeKind<Label> & { order: number }

/** The palette entries that are not a node type of their own. */
const PRESET_KINDS: readonly OrderedNodeKind[] = [
  {
    label: 'palette.http',
    hint: 'palette.httpHint',
    order: 0,
    icon: Globe,
    baseId: 'request',
    fields: { tool: 'http', params: { url: 'https://example.com' } },
  },
  {
    label: 'palette.forEach',
    hint: 'palette.forEachHint',
    order: 70,
    icon: Rows3,
    baseId: 'each',
    fields: { tool: 'my_tool', for_each: ['a', 'b', 'c'], params: { item: '{{ $.item }}' } },
  },
]

/** Returns the node types and presets, in the palette's order and in the current language. */
export function listNodeKinds(): NodeKind[] {
  const typeKinds = PAGE_NODE_TYPES.flatMap(({ type, icon, palette }): OrderedNodeKind[] =>
    palette ? [{ ...palette, icon, baseId: type, fields: createInitialFields(type) }] : [],
  )
  return [...PRESET_KINDS, ...typeKinds]
    .sort((a, b) => a.order - b.order)
    .map(({ label, hint, icon, baseId, fields }) => ({
      label: translateLabel(label),
      hint: translateLabel(hint),
      icon,
      baseId,
      fields,
    }))
}

/** The `DataTransfer` type of a node kind that is dragged from the palette. */
export const NODE_KIND_MIME_TYPE = 'application/x-dagscope-node'

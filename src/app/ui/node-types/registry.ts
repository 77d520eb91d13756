import { DEFAULT_NODE_TYPE, type NodeType } from '../../../plan/node-types/registry.ts'
import type { JsonObject } from '../../../plan/values/json.ts'
import type { PageNodeType } from './definition.ts'

export const PAGE_NODE_TYPES: readonly PageNodeType[] = Object.values(
  import.meta.glob<PageNodeType>(['./*.ts', '!./definition.ts'], { eager: true, import: 'default' }),
)

const definitionsByType = new Map(PAGE_NODE_TYPES.map((definition) => [definition.type, definition]))

export function getPageNodeType(type: NodeType = DEFAULT_NODE_TYPE): PageNodeType {
  return definitionsByType.get(type)!
}

/** Returns the fields, other than `id`, of a new node of `type`. */
export function createInitialFields(type: NodeType): JsonObject {
  return { ...(type !== DEFAULT_NODE_TYPE && { type }), ...getPageNodeType(type).initialFields }
}

import { getChild, getOwn } from '../../plan/values/json.ts'
import type { Graph } from '../../plan/graph.ts'
import { completeLayout, parseLayout } from '../graph/layout.ts'
import { getChildNodes, type Draft } from '../editing/draft.ts'
import type { Layout } from '../editing/edits.ts'
import type { PlanDocument } from './plan-document.ts'

/** Returns the positions of the top-level nodes. `draft.layout` takes precedence over `autoLayout`. */
export function mergeLayouts({ draft, autoLayout }: Pick<PlanDocument, 'draft' | 'autoLayout'>): Layout {
  return autoLayout ? { ...autoLayout, ...parseLayout(draft) } : parseLayout(draft)
}

function listNodeIds(draft: Draft): string[] {
  return getChildNodes(draft).map((node, index) => String(getChild(node, 'id') ?? `#${index + 1}`))
}

/**
 * Returns the `autoLayout` that keeps each node of `next` at its position in `previous`, whose graph is `graph`. A node
 * that replaces another at the same index, as after a rename, inherits its position.
 */
export function updateAutoLayout(previous: PlanDocument, graph: Graph, next: PlanDocument): Layout | undefined {
  const savedLayout = parseLayout(next.draft)
  const ids = listNodeIds(next.draft)
  if (ids.every((id) => getOwn(savedLayout, id))) return undefined
  const previousLayout = mergeLayouts(previous)
  const previousIds = listNodeIds(previous.draft)
  // A node added in the YAML pane gets no fixed position, so that it moves as its dependencies are typed.
  const isTextEdit = next.textIs !== 'behind'
  const renderedLayout =
    isTextEdit || previousIds.every((id) => getOwn(previousLayout, id))
      ? previousLayout
      : completeLayout(previousLayout, graph)
  const remainingIds = new Set(ids)
  const entries = ids.flatMap((id, index) => {
    const replacedId = previousIds[index] ?? id
    const position =
      getOwn(next.autoLayout, id) ??
      getOwn(renderedLayout, id) ??
      (remainingIds.has(replacedId) ? undefined : getOwn(renderedLayout, replacedId))
    return position ? [[id, position] as const] : []
  })
  // A text edit that replaces more than half of the nodes counts as a new plan, and gets a new layout.
  const retainedCount = previousIds.filter((id) => remainingIds.has(id)).length
  const isReplaced = isTextEdit && !next.autoLayout && (retainedCount + 1) * 2 < ids.length
  return isReplaced ? undefined : Object.fromEntries(entries)
}

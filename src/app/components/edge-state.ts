import { getEdgeState, type EdgeState, type RunNode } from '../../core/log/run-node.ts'
import { getNodeStateAtCursor, type RunSessionState } from '../state/run-session.ts'

/**
 * Returns an edge's state at the cursor. An edge whose `label` lacks the case that its branch selected is `untaken`,
 * even though the branch is done.
 */
export function getEdgeStateAtCursor(
  sources: readonly RunNode[],
  label: string,
  cursor: RunSessionState,
): EdgeState | null {
  const edges = sources.map((node) => getEdgeState(getNodeStateAtCursor(cursor, node), node.spec))
  if (edges.includes('taken'))
    return label && !label.split(', ').includes(getNodeStateAtCursor(cursor, sources[0]).output as string)
      ? 'untaken'
      : 'taken'
  if (edges.length === 0 || edges.includes(null)) return null
  return edges.includes('broken') ? 'broken' : 'untaken'
}

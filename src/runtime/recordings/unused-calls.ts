import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { formatTruncatedList } from '../../plan/values/suggestions.ts'
import { RecordingError } from './call-matching.ts'

/** Counts a node's attempts, fallback call and approval request. A result reused by a fork counts as one call. */
function countCalls({ spec, attempts, gaveUp, askedApproval, reused, pinned }: RunNode): number {
  const isReusedCall = reused && !pinned && (spec.work.kind === 'call' || spec.work.kind === 'approval')
  return attempts + Number(gaveUp && !!spec.fallback?.tool) + Number(askedApproval) + Number(isReusedCall)
}

/** Whether `replayed` pins `node` or one of its ancestors, which intentionally skips its calls. */
function isPinned(node: RunNode | null, replayed: RunState): boolean {
  return node !== null && (replayed.findNode(node.id)?.pinned === true || isPinned(node.scope.container, replayed))
}

function hasUnusedCalls(node: RunNode, replayed: RunState): boolean {
  const counterpart = replayed.findNode(node.id)
  // A canceled node's progress depends on timing, so it is reported only if it was removed from the plan.
  if (node.status === 'cancelled' && (counterpart || node.scope.container?.status === 'cancelled')) return false
  if (node.replan !== null && counterpart?.replan === null) return true
  return countCalls(node) > (counterpart ? countCalls(counterpart) : 0) && !isPinned(node, replayed)
}

/** Throws a `RecordingError` if `replayed` ran to completion without making every call in `recorded`. */
export function assertAllCallsUsed(recorded: RunState, replayed: RunState): void {
  if (!replayed.ended || replayed.stopped) return
  const [firstId, ...otherIds] = recorded.nodes.filter((node) => hasUnusedCalls(node, replayed)).map(({ id }) => id)
  if (firstId === undefined) return
  const alsoUnused =
    otherIds.length > 0 ? `, and so ${otherIds.length > 1 ? 'do' : 'does'} ${formatTruncatedList(otherIds)}` : ''
  throw new RecordingError(firstId, `has a recorded call that this run never made${alsoUnused}`)
}

import type { RunEvent } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { getCausalIndex, type CausalIndex } from './causal-index.ts'

/**
 * Returns the chain of nodes that determined the run's duration, in order. A container follows its children, and reused
 * nodes are excluded.
 */
export function findCriticalPath(state: RunState, causes: CausalIndex = getCausalIndex(state)): RunNode[] {
  const last = state.events.findLast((event) => affectsDuration(state, event))
  return last ? causes.getCausalChain(last.seq).filter(({ reused }) => !reused) : []
}

/**
 * Returns whether `event` can end the critical path. Skips and cancellations at the end of a run are only consequences
 * of an earlier event.
 */
function affectsDuration(state: RunState, event: RunEvent): boolean {
  if (event.node === undefined) return false
  if (event.type !== 'node_settled') return true
  if (event.reused) return false
  if (event.reason === 'stopped') return state.findNode(event.node)!.startedAt !== null
  return (
    event.status === 'done' || event.status === 'failed' || (event.status === 'skipped' && event.reason === 'rejected')
  )
}

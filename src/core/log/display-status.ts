import { SETTLED_STATUSES, type NodeStatus } from './events.ts'
import type { NodeState } from './node-state.ts'

export type DisplayStatus = NodeStatus | 'degraded' | 'paused'
/** The statuses shown in a zoomed-out view. `blocked` means skipped because of an upstream failure. */
export const OVERVIEW_STATUSES = ['pending', 'running', ...SETTLED_STATUSES, 'degraded', 'paused', 'blocked'] as const
export type OverviewStatus = (typeof OVERVIEW_STATUSES)[number]

/** Returns the status that determines a node's color. A node that needs attention is `degraded` or `paused`. */
export function getDisplayStatus({ status, reason, phase }: NodeState): DisplayStatus {
  if (status === 'done' && reason !== null) return 'degraded'
  if (phase === 'approval' || phase === 'cut_off' || phase === 'backoff' || phase === 'held') return 'paused'
  return status
}

export function getOverviewStatus(state: NodeState): OverviewStatus {
  return state.reason === 'upstream_failed' ? 'blocked' : getDisplayStatus(state)
}

import { findUpperBound } from '../../plan/values/binary-search.ts'
import type { NodeEvent } from './events.ts'
import { NodeState } from './node-state.ts'
import { getOverviewStatus, OVERVIEW_STATUSES, type OverviewStatus } from './display-status.ts'

/** The number of events between checkpoints. `getStateAt` folds at most this many. */
const CHECKPOINT_INTERVAL = 64

export function getSeq({ seq }: { seq: number }): number {
  return seq
}

function unpackStatus(change = 0): OverviewStatus {
  return OVERVIEW_STATUSES[change % OVERVIEW_STATUSES.length]!
}

function cloneState(state: NodeState | undefined): NodeState {
  return Object.assign(new NodeState(), state)
}

/** The events of one node, indexed for fast lookup of its state at any `seq`. */
export class NodeLog {
  private readonly events: NodeEvent[] = []
  /**
   * Each change of overview status, packed with its `seq` into one number. A binary search over objects would miss the
   * CPU cache at every step.
   */
  private readonly statusChanges: number[] = []
  private checkpoints: NodeState[] | undefined
  /** The state after all events so far. Undefined once the node has settled. */
  private latest: NodeState | undefined = new NodeState()
  private cachedState: { count: number; state: NodeState } | undefined

  add(event: NodeEvent): void {
    const count = this.events.push(event)
    const { latest, statusChanges: glances } = this
    if (!latest) return
    latest.apply(event)
    const status = getOverviewStatus(latest)
    if (status !== unpackStatus(glances.at(-1)))
      glances.push(event.seq * OVERVIEW_STATUSES.length + OVERVIEW_STATUSES.indexOf(status))
    if (count % CHECKPOINT_INTERVAL === 0) (this.checkpoints ??= []).push(cloneState(latest))
    if (latest.settled) this.latest = undefined
  }

  listEventsAt(seq: number): NodeEvent[] {
    return this.events.slice(0, findUpperBound(this.events, getSeq, seq))
  }

  getOverviewStatusAt(seq: number): OverviewStatus {
    const count = findUpperBound(this.statusChanges, Number, (seq + 1) * OVERVIEW_STATUSES.length - 1)
    return count ? unpackStatus(this.statusChanges[count - 1]) : 'pending'
  }

  getStateAt(seq: number): NodeState {
    const count = findUpperBound(this.events, getSeq, seq)
    if (this.cachedState?.count === count) return this.cachedState.state
    const checkpointCount = Math.min(Math.floor(count / CHECKPOINT_INTERVAL), this.checkpoints?.length ?? 0)
    const state = cloneState(this.checkpoints?.[checkpointCount - 1])
    for (let index = checkpointCount * CHECKPOINT_INTERVAL; index < count; index++) state.apply(this.events[index]!)
    this.cachedState = { count, state }
    return state
  }
}

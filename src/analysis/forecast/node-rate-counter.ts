import type { RunState } from '../../core/log/run-state.ts'
import { CausalIndex } from '../causality/causal-index.ts'
import { findCriticalPath } from '../causality/critical-path.ts'
import { toPlanId } from '../../plan/ids.ts'

/** The fractions of all runs in which a node failed or was on the critical path. */
export interface NodeRates {
  failure_rate: number
  critical_rate: number
}

interface NodeCounts {
  failed: { runs: number; latest: number }
  critical: { runs: number; latest: number }
  /** For a child of a loop, the entry for its plan id. */
  planEntry: NodeCounts | null
}

/** Counts the runs in which each node failed or was on the critical path. */
export class NodeRateCounter {
  private readonly entries = new Map<string, NodeCounts>()
  private runs = 0

  addRun(state: RunState): void {
    this.runs++
    for (const node of state.nodes) {
      if (this.runs === 1 || node.addedAt > 0) this.getEntry(node.id)
      if (node.status === 'failed') this.incrementCount(node.id, 'failed')
    }
    // `getCausalIndex` caches its result, which would retain each of thousands of runs until a full garbage collection.
    for (const { id } of findCriticalPath(state, new CausalIndex(state).indexNewEvents()))
      this.incrementCount(id, 'critical')
  }

  getRates(): Record<string, NodeRates> {
    return Object.fromEntries(
      [...this.entries].map(([id, { failed, critical }]) => [
        id,
        { failure_rate: failed.runs / this.runs, critical_rate: critical.runs / this.runs },
      ]),
    )
  }

  /**
   * Increments `metric` for `id` and its plan id. A run counts once per plan id, regardless of the number of loop
   * iterations.
   */
  private incrementCount(id: string, metric: 'failed' | 'critical'): void {
    for (let entry: NodeCounts | null = this.getEntry(id); entry; entry = entry.planEntry) {
      const count = entry[metric]
      if (count.latest < this.runs) count.runs++
      count.latest = this.runs
    }
  }

  private getEntry(id: string): NodeCounts {
    let entry = this.entries.get(id)
    if (entry) return entry
    const planId = toPlanId(id)
    const inPlan = planId === id ? null : this.getEntry(planId)
    entry = { failed: { runs: 0, latest: 0 }, critical: { runs: 0, latest: 0 }, planEntry: inPlan }
    this.entries.set(id, entry)
    return entry
  }
}

import { getChild } from '../../plan/values/json.ts'
import type { ReplanReply, ReusedOutcome } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'
import type { DeferredWork } from './deferred-work.ts'
import { MinHeap } from './min-heap.ts'

/** Adding this to a `seq` orders an entry between that event and the next. */
const HALF_SEQ = 0.5

export type ReplayTask =
  | { type: 'outcome'; node: RunNode; record: ReusedOutcome }
  | { type: 'replan'; node: RunNode; reply: ReplanReply }
  /** The replan that `tryDeferSkip` waited for has been replayed. */
  | { type: 'admission'; node: RunNode }

/**
 * Orders the outcomes and replans that a fork reuses. They are applied at the same run time but in the source run's
 * order, which preserves race winners and added nodes.
 */
export class ReplayQueue {
  /** Nodes with a pending task, ordered by its `seq` in the source run. */
  private readonly heap = new MinHeap<RunNode>()
  /** By node id, the `seq` of the last replan that added, redefined or dropped the node. */
  private readonly blockedUntilSeq = new Map<string, number>()

  constructor(
    private readonly records: ReadonlyMap<string, ReusedOutcome>,
    private readonly deferred: DeferredWork,
  ) {
    for (const { node: id, seq, reason, replan } of records.values()) {
      if (reason === 'replanned') this.blockUntil(id, seq)
      const container = id.slice(0, id.lastIndexOf('/') + 1)
      for (const draft of replan && 'nodes' in replan ? replan.nodes : [])
        this.blockUntil(`${container}${getChild(draft, 'id')}`, replan!.seq)
    }
  }

  /** True while pending tasks wait for deferred work. No timer may fire and no call may start until they have run. */
  get isWaiting(): boolean {
    return !this.deferred.isEmpty && this.heap.peek() !== undefined
  }

  findRecord(node: RunNode): ReusedOutcome | undefined {
    return this.records.get(node.id)
  }

  /** Schedules the recorded outcome of `node`, if it has one. */
  enqueueOutcome(node: RunNode): void {
    const record = this.findRecord(node)
    if (record) this.heap.push(node, record.seq)
  }

  enqueueReplan(failedNode: RunNode): void {
    this.heap.push(failedNode, this.findRecord(failedNode)!.replan!.seq)
  }

  /**
   * Defers the skip of `node` if a replan dropped or redefined it in the source run, and returns whether it did.
   * Failures that were simultaneous there are replayed sequentially here, and the first must not skip a node that a
   * later replan blocked.
   */
  tryDeferSkip(node: RunNode): boolean {
    const seq = this.blockedUntilSeq.get(node.id)
    if (seq !== undefined) this.heap.push(node, seq + HALF_SEQ)
    return seq !== undefined
  }

  /** Removes and returns the earliest task. Returns undefined if there is none, or if deferred work must run first. */
  dequeueTask(): ReplayTask | undefined {
    while (this.deferred.isEmpty && this.heap.peek()) {
      const seq = this.heap.minKey
      const node = this.heap.pop()!
      if (Number.isInteger(seq)) {
        const record = this.findRecord(node)!
        return seq === record.seq ? { type: 'outcome', node, record } : { type: 'replan', node, reply: record.replan! }
      }
      if (this.blockedUntilSeq.delete(node.id)) return { type: 'admission', node }
    }
    return undefined
  }

  private blockUntil(id: string, seq: number): void {
    this.blockedUntilSeq.set(id, Math.max(seq, this.blockedUntilSeq.get(id) ?? 0))
  }
}

import { roundMs, type RateLimit } from '../../plan/values/duration.ts'
import type { RunNode } from '../log/run-node.ts'
import { MinHeap } from './min-heap.ts'
import type { NodeTable } from './node-table.ts'

export type NodePredicate = (node: RunNode) => boolean

/** The queue of one tool or model that has limits, or the default queue for all others. */
export class CallQueue {
  private readonly heap = new MinHeap<RunNode>()
  private activeCount = 0
  /** While this is set, nodes that do not satisfy it are moved to `filteredOut`. */
  private filter: NodePredicate | null = null
  private readonly filteredOut: [node: RunNode, key: number][] = []
  private blockedUntil = 0
  private readonly startTimes: number[] = []

  constructor(
    private readonly concurrency: number,
    private readonly rate: RateLimit | null,
  ) {}

  /** Returns whether the concurrency limit, the rate limit and any Retry-After allow a call to start at `now`. */
  canStartCall(now: number): boolean {
    return this.activeCount < this.concurrency && this.getNextStartTime() <= now
  }

  /**
   * Returns the earliest run time at which a call may start. `rate` is a sliding window over the last `rate.calls`
   * starts.
   */
  getNextStartTime(): number {
    const oldestStart = this.rate && this.startTimes.at(-this.rate.calls)
    return typeof oldestStart === 'number'
      ? Math.max(this.blockedUntil, roundMs(oldestStart + this.rate!.windowMs))
      : this.blockedUntil
  }

  /** Counts a call that starts at the run time `t` toward the rate limit. */
  recordStart(t: number): void {
    if (this.rate) this.startTimes.push(t)
  }

  blockUntil(t: number): void {
    this.blockedUntil = Math.max(this.blockedUntil, t)
  }

  acquireSlot(now: number): void {
    this.activeCount++
    this.recordStart(now)
  }

  releaseSlot(): void {
    this.activeCount--
  }

  /** Adds `node`. A higher `priority` goes first, and then a lower ordinal. */
  pushNode(node: RunNode, priority: number): void {
    this.heap.push(node, 0 - priority, node.ordinal)
  }

  /** Returns the next eligible node. Nodes that `queueByNode` no longer maps to this queue are removed lazily. */
  peekNode(queueByNode: NodeTable<CallQueue>): RunNode | undefined {
    let node = this.heap.peek()
    for (; node; node = this.heap.peek()) {
      if (queueByNode.get(node) === this) {
        if (!this.filter || this.filter(node)) break
        this.filteredOut.push([node, this.heap.minKey])
      }
      this.heap.pop()
    }
    return node
  }

  /** Removes and returns the node that `peekNode` last returned. */
  popNode(): RunNode {
    return this.heap.pop()!
  }

  /** Returns whether this queue's next node goes before that of `other`. Call `peekNode` on both first. */
  precedesQueue(other: CallQueue): boolean {
    return this.heap.precedesHeap(other.heap)
  }

  setFilter(filter: NodePredicate | null): void {
    this.filter = filter
    for (const [node, key] of this.filteredOut.splice(0)) this.heap.push(node, key, node.ordinal)
  }
}

import type { RunNode } from '../log/run-node.ts'
import type { DeadlineCalculator } from './deadlines.ts'
import { MinHeap } from './min-heap.ts'
import { NodeTable } from './node-table.ts'

/**
 * Stores one timer per node. A heap entry whose key differs from its node's due time is stale, and is removed when it
 * reaches the top of the heap.
 */
export class TimerQueue {
  private readonly heap = new MinHeap<RunNode>()
  private readonly dueTimes: NodeTable<number>

  constructor(
    nodeCount: number,
    private readonly deadlines: DeadlineCalculator,
  ) {
    this.dueTimes = new NodeTable(nodeCount)
  }

  /** Sets the timer of `node` to the end of its phase or to its deadline, whichever is earlier. */
  scheduleTimer(node: RunNode): void {
    const dueAt = Math.min(this.deadlines.getPhaseEnd(node), this.deadlines.getDeadline(node))
    if (dueAt === Infinity) return this.clearTimer(node)
    if (dueAt === this.dueTimes.get(node)) return
    this.dueTimes.set(node, dueAt)
    this.heap.push(node, dueAt, node.ordinal)
  }

  clearTimer(node: RunNode): void {
    // Every timer has an entry in the heap, and most runs have no timers.
    if (this.heap.peek()) this.dueTimes.set(node, null)
  }

  /** Returns the run time at which the timer of `node` fires, or Infinity if it has none. */
  getDueTime(node: RunNode): number {
    return this.dueTimes.get(node) ?? Infinity
  }

  getNextDueTime(): number {
    const { heap } = this
    for (let node = heap.peek(); node && this.dueTimes.get(node) !== heap.minKey; node = heap.peek()) heap.pop()
    return heap.minKey
  }

  popDueNode(now: number): RunNode | undefined {
    if (this.getNextDueTime() > now) return undefined
    const node = this.heap.pop()!
    this.dueTimes.set(node, null)
    return node
  }

  /** Returns the nodes that have a timer. */
  listNodes(): RunNode[] {
    return this.heap.listItems().filter((node) => this.dueTimes.get(node) !== null)
  }
}

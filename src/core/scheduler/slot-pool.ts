import type { Json } from '../../plan/values/json.ts'
import type { RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import { CallQueue, type NodePredicate } from './call-queue.ts'
import type { LimitedQueues } from './limited-queues.ts'
import type { SchedulerEnvironment } from './messages.ts'
import { getToolName } from './next-call.ts'
import { NodeTable } from './node-table.ts'
import type { TokenBudget } from './token-budget.ts'

const DEFAULT_CONCURRENCY = 16

/** Selects the next queued call, subject to the run's concurrency and each tool's limits. */
export class SlotPool {
  private readonly concurrency: number
  private freeCount: number
  private readonly defaultQueue = new CallQueue(Infinity, null)
  /** With a token budget, model calls use a separate queue, so that they do not block other tools. */
  private readonly modelQueue = new CallQueue(Infinity, null)
  private readonly queues: CallQueue[]
  private readonly queueByNode: NodeTable<CallQueue>
  private readonly paramsByNode: NodeTable<Json>
  /** For each in-flight call that has limits, the queue in which it occupies a slot. */
  private readonly limitedQueueByNode = new Map<RunNode, CallQueue>()

  constructor(
    { header, nodes }: RunState,
    private readonly limits: LimitedQueues,
    private readonly tokenBudget: TokenBudget | null,
    private readonly canCall: SchedulerEnvironment['canCall'],
  ) {
    this.freeCount = this.concurrency = header.plan.settings?.concurrency ?? DEFAULT_CONCURRENCY
    this.queues = [this.defaultQueue, ...(tokenBudget ? [this.modelQueue] : []), ...limits.listQueues()]
    this.queueByNode = new NodeTable(nodes.length)
    this.paramsByNode = new NodeTable(nodes.length)
  }

  get isInUse(): boolean {
    return this.freeCount < this.concurrency
  }

  get hasQueuedNodes(): boolean {
    return this.queues.some((queue) => queue.peekNode(this.queueByNode))
  }

  isQueued(node: RunNode): boolean {
    return this.queueByNode.get(node) !== null
  }

  /** Queues a call of `node` with `params`. Its priority is the longest path from `node` to the end of the run. */
  enqueue(node: RunNode, params: Json): void {
    const tool = getToolName(node)
    const queue =
      this.limits.findQueue(tool, params) ??
      (this.tokenBudget && tool === 'think' ? this.modelQueue : this.defaultQueue)
    let remaining = node.vertex.remaining
    for (let { container } = node.scope; container; container = container.scope.container)
      remaining += container.vertex.remaining - container.spec.estimate
    this.queueByNode.set(node, queue)
    this.paramsByNode.set(node, params)
    queue.pushNode(node, remaining)
  }

  /** Removes `node` from its queue, if it is queued. */
  dequeue(node: RunNode): void {
    if (this.queueByNode.take(node)) this.paramsByNode.take(node)
  }

  /** Restricts `acquireSlot` to the nodes that satisfy `filter`. Null removes the restriction. */
  setFilter(filter: NodePredicate | null): void {
    for (const queue of this.queues) queue.setFilter(filter)
  }

  /** Assigns a slot to the highest-priority node that may start at `now`, and returns that node with its params. */
  acquireSlot(now: number): { node: RunNode; params: Json } | undefined {
    const queue = this.freeCount > 0 ? this.findNextQueue(now) : undefined
    if (!queue || !this.canCallNext(queue)) return undefined
    const node = queue.popNode()
    const params = this.paramsByNode.take(node)
    this.queueByNode.take(node)
    this.freeCount--
    if (queue !== this.defaultQueue && queue !== this.modelQueue) {
      queue.acquireSlot(now)
      this.limitedQueueByNode.set(node, queue)
    }
    return { node, params }
  }

  private findNextQueue(now: number): CallQueue | undefined {
    let bestQueue: CallQueue | undefined
    for (const queue of this.queues) {
      const head = queue.canStartCall(now) && queue.peekNode(this.queueByNode)
      if (!head || (this.tokenBudget && getToolName(head) === 'think' && this.tokenBudget.isFullyReserved())) continue
      if (!bestQueue || queue.precedesQueue(bestQueue)) bestQueue = queue
    }
    return bestQueue
  }

  private canCallNext(queue: CallQueue): boolean {
    if (!this.canCall) return true
    const node = queue.peekNode(this.queueByNode)!
    return this.canCall(node, this.paramsByNode.get(node))
  }

  releaseSlot(node: RunNode): void {
    this.freeCount++
    if (this.limits.isEmpty) return
    this.limitedQueueByNode.get(node)?.releaseSlot()
    this.limitedQueueByNode.delete(node)
  }

  /** Returns the next run time at which a rate limit or Retry-After unblocks a queued call, or Infinity. */
  getNextUnblockTime(now: number): number {
    let next = Infinity
    if (this.limits.isEmpty) return next
    for (const queue of this.queues)
      if (queue.getNextStartTime() > now && queue.peekNode(this.queueByNode))
        next = Math.min(next, queue.getNextStartTime())
    return next
  }
}

import { RunNode, type NodeOrRace } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import type { CallTracker } from './call-tracker.ts'
import type { ReplayQueue } from './replay-queue.ts'

/** Queues failed nodes for the planner, and blocks their descendants meanwhile. */
export class ReplanQueue {
  private failedNodes: RunNode[] = []
  private blockedNodes = new Set<RunNode>()

  constructor(
    private readonly state: RunState,
    private readonly calls: CallTracker,
    private readonly replayQueue: ReplayQueue | null,
  ) {
    for (const node of state.replansGranted) this.enqueueIfGranted(node)
  }

  get isEmpty(): boolean {
    return this.failedNodes.length === 0
  }

  /** Whether the planner has been called for the first node. */
  get isInFlight(): boolean {
    return !this.isEmpty && this.calls.hasOpenCall(this.failedNodes[0]!)
  }

  /** Returns the node to call the planner for, or undefined if the queue is empty or a call is in flight. */
  findNextNode(): RunNode | undefined {
    return this.isEmpty || this.isInFlight ? undefined : this.failedNodes[0]
  }

  isQueued(node: RunNode): boolean {
    return this.failedNodes.includes(node)
  }

  isBlockedByReplan(node: RunNode): boolean {
    return this.blockedNodes.size > 0 && this.blockedNodes.has(node)
  }

  blocksContainer(container: RunNode): boolean {
    return this.failedNodes.some((failedNode) => failedNode.scope.container === container)
  }

  /** Queues the failed `node` if it was granted a replan that has not finished. */
  enqueueIfGranted(node: RunNode): void {
    const isFinished = node.replan === 'failed' || node.replan === 'applied'
    if (!this.state.replansGranted.has(node) || isFinished || !node.inLiveContainer) return
    this.failedNodes.push(node)
    if (node.reused) this.replayQueue!.enqueueReplan(node)
    for (const descendant of this.findBlockedNodes(node)) this.blockedNodes.add(descendant)
  }

  /** Removes `node`, whose replan has finished, and unblocks its descendants. */
  dequeue(node: RunNode): void {
    this.failedNodes = this.failedNodes.filter((other) => other !== node)
    this.refreshBlockedNodes()
  }

  /** Aborts and dequeues the replans for which `isObsolete` returns true. */
  cancelReplans(isObsolete: (node: RunNode) => boolean): void {
    if (this.isEmpty) return
    for (const node of this.failedNodes.filter(isObsolete)) this.calls.abortCall(node)
    this.failedNodes = this.failedNodes.filter((node) => !isObsolete(node))
  }

  /** Recomputes `blockedNodes`, because nodes added while a replan is pending may also descend from its failed node. */
  refreshBlockedNodes(): void {
    if (!this.isEmpty || this.blockedNodes.size)
      this.blockedNodes = new Set(this.failedNodes.flatMap((node) => this.findBlockedNodes(node)))
  }

  /**
   * Returns the undecided descendants of `failedNode`, except those reachable only through a node or race that settled
   * before it. That order is read from the log, so a resume finds the same nodes.
   */
  findBlockedNodes(failedNode: RunNode): RunNode[] {
    const { events } = this.state
    const failureIndex = events.findLastIndex(({ type, node }) => type === 'node_settled' && node === failedNode.id)
    const settledSince = new Set(
      events.slice(failureIndex).flatMap((event) => (event.type === 'node_settled' ? event.node : [])),
    )
    const hasSettledEarlier = (unit: NodeOrRace): boolean => {
      if (unit instanceof RunNode) return unit.settled && !settledSince.has(unit.id)
      return unit.winner ? hasSettledEarlier(unit.winner) : unit.members.every(hasSettledEarlier)
    }
    const reached = new Set<NodeOrRace>([failedNode])
    for (const unit of reached)
      if (!hasSettledEarlier(unit))
        for (const { to } of unit.vertex.outs) reached.add(failedNode.scope.units[to.index]!)
    return [...reached].filter((unit): unit is RunNode => unit instanceof RunNode && unit.undecided)
  }
}

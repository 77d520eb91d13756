import type { NodeEvent, NodeOutcome, Reason } from '../log/events.ts'
import { findPin } from '../log/pins.ts'
import type { RunNode } from '../log/run-node.ts'
import type { CallTracker } from './call-tracker.ts'
import type { EventWriter } from './event-writer.ts'
import type { PauseController } from './pause-controller.ts'
import type { ReplanQueue } from './replan-queue.ts'
import type { SlotPool } from './slot-pool.ts'
import type { TimerQueue } from './timer-queue.ts'
import type { WaveGates } from './waves.ts'
import type { WorkQueue } from './work-queue.ts'

/** Settles nodes, and cancels the work that their outcomes make obsolete. */
export class NodeSettler {
  constructor(
    private readonly log: EventWriter,
    private readonly workQueue: WorkQueue,
    private readonly waves: WaveGates | null,
    private readonly slots: SlotPool,
    private readonly timers: TimerQueue,
    private readonly calls: CallTracker,
    private readonly pauses: PauseController,
    private readonly replans: ReplanQueue,
  ) {}

  /**
   * Settles `node`, and immediately cancels its call, its children and, if it wins a race, the other members. Its
   * dependents are notified later in the step.
   */
  settleNode(node: RunNode, outcome: NodeOutcome): void {
    const { log } = this
    this.settleWithEvent(node, { seq: log.nextSeq, t: log.now, type: 'node_settled', node: node.id, ...outcome })
  }

  /** A faster variant of `settleNode` for a caller that constructs `event` itself. */
  settleWithEvent(node: RunNode, event: NodeEvent & { type: 'node_settled' }): void {
    const { state } = this.log
    state.applyNodeEvent(node, event)
    this.releaseResources(node)
    this.workQueue.enqueue(node)
    this.pauses.recordSettlement()
    this.waves?.trackSettlement(node, event.added ? state.nodes.slice(-event.added.length) : [])
    if (node.scopes) this.cancelChildren(node, node.reason!)
    const race = node.race
    if (race?.winner === node) for (const member of race.members) this.cancelIfObsolete(member)
    if (node.status === 'failed') this.replans.enqueueIfGranted(node)
  }

  /** Settles `node` with its pinned output, and cancels its unsettled children. Returns false if it has no pin. */
  settleIfPinned(node: RunNode): boolean {
    const output = findPin(this.log.state.pins, node.id)
    if (output === undefined) return false
    if (node.scopes) this.cancelChildren(node, 'skipped_by_user')
    this.settleNode(node, { status: 'done', output, pinned: true })
    return true
  }

  /** Aborts the call of `node`, removes it from its queue, and clears its timer. */
  releaseResources(node: RunNode): void {
    this.calls.abortCall(node)
    this.slots.dequeue(node)
    this.timers.clearTimer(node)
  }

  /** Cancels `node` if a replan dropped it, another member won its race, or an enclosing container has ended. */
  cancelIfObsolete(node: RunNode): void {
    const winner = node.race?.winner
    if (node.settled) return
    if (node.dropped) this.settleNode(node, { status: 'cancelled', reason: 'replanned' })
    else if (winner) this.settleNode(node, { status: 'cancelled', reason: 'race_lost', cause: winner.id })
    else if (!node.inLiveContainer)
      this.settleNode(node, { status: 'cancelled', reason: getCancelReason(node.scope.container!) })
  }

  cancelChildren(container: RunNode, reason: Reason): void {
    if (container.unsettledChildren > 0)
      for (const child of container.listChildren())
        if (!child.settled) this.settleNode(child, { status: 'cancelled', reason })
    this.replans.cancelReplans((failedNode) => failedNode.scope.container === container)
  }

  /** Cancels all replans and unsettled nodes of a run that was stopped or aborted. */
  cancelAll(): void {
    const { nodes, abortedBy } = this.log.state
    const outcome: NodeOutcome = abortedBy
      ? { status: 'cancelled', reason: 'run_aborted', cause: abortedBy.id }
      : { status: 'cancelled', reason: 'stopped' }
    this.replans.cancelReplans(() => true)
    for (const node of nodes) if (!node.settled) this.settleNode(node, outcome)
  }
}

function getCancelReason(container: RunNode): Reason {
  return container.reason ?? getCancelReason(container.scope.container!)
}

import type { FailureReason } from '../log/events.ts'
import { getCallParams } from '../log/node-values.ts'
import type { RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import type { CallQueue } from './call-queue.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { LimitedQueues } from './limited-queues.ts'
import { createCallParams, getToolName } from './next-call.ts'
import type { NodeSettler } from './node-settler.ts'
import type { QuestionController } from './questions.ts'
import type { QueueController } from './queue-controller.ts'
import type { ReplayQueue } from './replay-queue.ts'
import type { ResultHandler } from './result-handler.ts'
import type { TimerQueue } from './timer-queue.ts'
import type { WorkQueue } from './work-queue.ts'

/** Rebuilds the queue entries, timers and questions of the nodes in a resumed log. */
export class NodeRecovery {
  constructor(
    private readonly workQueue: WorkQueue,
    private readonly timers: TimerQueue,
    private readonly queues: QueueController,
    private readonly replayQueue: ReplayQueue | null,
    private readonly settler: NodeSettler,
    private readonly failures: FailureHandler,
    private readonly results: ResultHandler,
    private readonly questions: QuestionController,
  ) {}

  /** Resumes a decided `node` from the phase in which an earlier process left it. */
  recoverNode(node: RunNode): void {
    switch (node.phase) {
      case 'wave':
        return this.queues.enqueueForWave(node)
      case 'delay':
      case 'backoff':
        return this.timers.scheduleTimer(node)
      case 'queue':
        return node.gaveUp && !node.spec.fallback?.tool ? this.recoverFailure(node) : this.recoverQueuedCall(node)
      case 'call':
      case 'fallback':
      case 'cut_off':
        return this.questions.recoverCutOff(node)
      case 'failing':
        return this.recoverFailure(node)
      case 'approval':
        return this.questions.requestApproval(node)
      case 'children':
        return this.recoverContainer(node)
      case 'held':
        return this.results.settleByIntervention(node)
      case null:
    }
  }

  private recoverFailure(node: RunNode): void {
    this.failures.handleFinalFailure(node, node.reason as FailureReason, node.error!)
  }

  private recoverQueuedCall(node: RunNode): void {
    try {
      this.queues.enqueueCall(node)
    } catch (thrown) {
      this.failures.failFallback(node, node.reason as FailureReason, node.error!, thrown)
    }
  }

  private recoverContainer(container: RunNode): void {
    // A log may end between the cancellation of a pinned container's children and the container's own result.
    if (container.unsettledChildren === 0 && this.settler.settleIfPinned(container)) return
    this.timers.scheduleTimer(container)
    this.replayQueue?.enqueueOutcome(container)
    this.workQueue.enqueue(container)
  }
}

/** Restores each rate limit's window and any Retry-After from the events logged before the resume. */
export function recoverRateLimits(state: RunState, limits: LimitedQueues): void {
  const queuesByNodeId = new Map<string, CallQueue | undefined>()
  for (const event of limits.isEmpty ? [] : state.events) {
    if ('hold_until' in event) queuesByNodeId.get(event.node)?.blockUntil(event.hold_until!)
    if (event.type !== 'attempt_started' && event.type !== 'fallback_started') continue
    const node = state.findNode(event.node)!
    const { work } = node.spec
    const queue =
      event.type === 'attempt_started' && work.kind === 'call'
        ? limits.findQueue(work.tool, getCallParams(node))
        : limits.findQueue(getToolName(node), createCallParams(node))
    queue?.recordStart(event.t)
    queuesByNodeId.set(node.id, queue)
  }
}

import { formatMs } from '../../plan/values/duration.ts'
import type { RunNode } from '../log/run-node.ts'
import type { CallTracker } from './call-tracker.ts'
import type { DeadlineCalculator } from './deadlines.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { NodeSettler } from './node-settler.ts'
import type { NodeStarter } from './node-starter.ts'
import type { QueueController } from './queue-controller.ts'
import type { TimerQueue } from './timer-queue.ts'

/** Handles the end of a node's delay, backoff, `attempt_timeout` or `timeout`. */
export class TimerHandler {
  constructor(
    private readonly log: EventWriter,
    private readonly deadlines: DeadlineCalculator,
    private readonly timers: TimerQueue,
    private readonly calls: CallTracker,
    private readonly queues: QueueController,
    private readonly settler: NodeSettler,
    private readonly failures: FailureHandler,
    private readonly nodeStarter: NodeStarter,
  ) {}

  handleTimer(node: RunNode): void {
    const { now } = this.log
    if (this.deadlines.getDeadline(node) <= now) this.timeOutNode(node)
    // A stall has extended the phase since the timer was set.
    else if (this.deadlines.getPhaseEnd(node) > now) this.timers.scheduleTimer(node)
    else if (node.phase === 'delay') this.nodeStarter.requestStart(node)
    else if (node.phase === 'backoff') this.queues.enqueueCall(node)
    else this.timeOutAttempt(node)
  }

  /** Times out a call whose tool blocked the thread for longer than the call's timeout. */
  handleCallOverrun(node: RunNode): void {
    const { deadlines } = this
    if (deadlines.getDeadline(node) <= Math.max(this.log.now, deadlines.getPhaseEnd(node))) this.timeOutNode(node)
    else this.timeOutAttempt(node)
  }

  private timeOutNode(node: RunNode): void {
    const timeout = formatMs(node.spec.timeout!)
    if (node.phase === 'approval') {
      const note = `No answer within ${timeout}.`
      return this.settler.settleNode(node, { status: 'skipped', reason: 'rejected', note })
    }
    const error = `Timed out after ${timeout}.${node.error ? ` Last error: ${node.error}` : ''}`
    if (node.phase === 'call')
      this.log.logNodeEvent(node, { type: 'attempt_failed', attempt: node.attempts, reason: 'timeout', error })
    this.failures.handleFinalFailure(node, 'timeout', error)
  }

  private timeOutAttempt(node: RunNode): void {
    this.calls.abortCall(node)
    this.failures.handleFailure(node, 'timeout', `No reply within ${formatMs(node.spec.attemptTimeout)}.`)
  }
}

import { roundMs } from '../../plan/values/duration.ts'
import type { CallTracker } from './call-tracker.ts'
import type { DeferredWork } from './deferred-work.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { LimitedQueues } from './limited-queues.ts'
import type { CallReply } from './messages.ts'
import type { QuestionController } from './questions.ts'
import type { ReplanController } from './replan-controller.ts'
import type { ResultHandler } from './result-handler.ts'
import type { TimerHandler } from './timer-handler.ts'
import type { TimerQueue } from './timer-queue.ts'

/** Routes each reply from the driver to its handler. Replies to closed calls are ignored. */
export class ReplyDispatcher {
  constructor(
    private readonly log: EventWriter,
    private readonly deferred: DeferredWork,
    private readonly limits: LimitedQueues,
    private readonly timers: TimerQueue,
    private readonly calls: CallTracker,
    private readonly failures: FailureHandler,
    private readonly results: ResultHandler,
    private readonly questions: QuestionController,
    private readonly timerHandler: TimerHandler,
    private readonly replanner: ReplanController,
  ) {}

  handleReply(reply: CallReply): void {
    const { call } = reply
    if (!this.calls.isOpen(call)) return
    switch (reply.type) {
      case 'result':
      case 'error':
      case 'answer':
      case 'lost':
        return this.handleFinalReply(reply)
      case 'progress':
        return this.log.logNodeEvent(call.node, { type: 'progress', text: reply.text })
      case 'report':
        return this.log.logNodeEvent(call.node, { type: 'call_reported', attempt: call.attempt, ...reply.details })
      case 'unanswered':
        return this.calls.markUnanswered(call)
      case 'overran':
        return this.timerHandler.handleCallOverrun(call.node)
    }
  }

  private handleFinalReply(reply: CallReply & { type: 'result' | 'error' | 'answer' | 'lost' }): void {
    const { call } = reply
    const { node } = call
    if (this.deferred.isOverBudget && isDeferrable(reply)) {
      // The call keeps its slot. Its timer is cleared, because `reply` arrived before the timeout.
      this.timers.clearTimer(node)
      return this.deferred.deferTask({ type: 'reply', node, reply })
    }
    this.calls.closeCall(call)
    if (reply.type === 'answer') this.questions.handleAnswer(reply)
    else if (call.kind === 'replan') this.replanner.handleReply(reply)
    else if (reply.type === 'result') this.results.handleSuccess(node, reply.output, reply)
    else if (reply.type === 'error') this.handleError(reply)
    else this.questions.recoverCutOff(node)
  }

  /** Fails the call. If its tool has limits, a Retry-After also blocks the tool's other calls. */
  private handleError(reply: CallReply & { type: 'error' }): void {
    const { node, tool, params } = reply.call
    const queue = reply.retryAfterMs ? this.limits.findQueue(tool, params) : undefined
    const blockedUntil = queue && roundMs(this.log.now + reply.retryAfterMs!)
    queue?.blockUntil(blockedUntil!)
    this.failures.handleFailure(node, reply.reason ?? 'error', reply.error, { ...reply, blockedUntil })
  }
}

/**
 * Returns whether the reply may evaluate an `accept` or a fallback. A race member's reply is never deferred, because
 * order decides the race.
 */
function isDeferrable({ type, call: { kind, node } }: CallReply): boolean {
  if (kind !== 'attempt' || node.race) return false
  return Boolean(node.spec.accept || (type === 'error' && node.spec.fallback))
}

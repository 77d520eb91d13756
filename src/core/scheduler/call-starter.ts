import type { Json } from '../../plan/values/json.ts'
import type { NodeEvent } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'
import type { CallTracker } from './call-tracker.ts'
import type { EventWriter } from './event-writer.ts'
import type { FailureHandler } from './failure-handler.ts'
import type { SchedulerEnvironment } from './messages.ts'
import { getToolName } from './next-call.ts'
import type { PauseController } from './pause-controller.ts'
import type { QuestionController } from './questions.ts'
import { findRepeatedCall } from './repeat-guard.ts'
import type { ReplayQueue } from './replay-queue.ts'
import type { SlotPool } from './slot-pool.ts'
import type { TimerQueue } from './timer-queue.ts'
import type { TokenBudget } from './token-budget.ts'

const DEFAULT_IDEMPOTENT_ATTEMPTS = 3

/** Starts the attempts and fallback calls of queued nodes while slots are free. */
export class CallStarter {
  constructor(
    private readonly log: EventWriter,
    private readonly environment: Pick<SchedulerEnvironment, 'isIdempotent'>,
    private readonly tokenBudget: TokenBudget | null,
    private readonly slots: SlotPool,
    private readonly timers: TimerQueue,
    private readonly calls: CallTracker,
    private readonly pauses: PauseController,
    private readonly replayQueue: ReplayQueue | null,
    private readonly failures: FailureHandler,
    private readonly questions: QuestionController,
  ) {}

  /** False while the run is paused or interrupted, and while a fork has outcomes left to replay. */
  get mayStartCalls(): boolean {
    return this.pauses.mayStart && !this.replayQueue?.isWaiting
  }

  startCalls(): void {
    if (!this.mayStartCalls) return
    const { state, now } = this.log
    while (!state.abortedBy) {
      const call = this.slots.acquireSlot(now)
      if (!call) return
      this.startCall(call.node, call.params)
    }
  }

  /** Sends the call of `node`, which has just acquired a slot, unless the token budget or the repeat guard rejects it. */
  private startCall(node: RunNode, params: Json): void {
    const tool = getToolName(node)
    const budgetError = tool === 'think' && this.tokenBudget?.getExhaustionError()
    if (budgetError) {
      this.slots.releaseSlot(node)
      return this.failures.rejectCall(node, budgetError)
    }
    const isIdempotent = tool === 'think' || this.environment.isIdempotent(tool, params)
    const repeatedId = isIdempotent ? undefined : findRepeatedCall(this.log.state, node, tool, params)
    if (repeatedId !== undefined) {
      this.slots.releaseSlot(node)
      return this.questions.confirmRepeat(node, repeatedId, params)
    }
    const { id, gaveUp } = node
    const { state, nextSeq: seq, now: t } = this.log
    const attempt = gaveUp ? 1 : node.attempts + (node.repeats ? 0 : 1)
    this.pauses.recordCallStart(node)
    const event: NodeEvent = gaveUp
      ? { seq, t, type: 'fallback_started', node: id }
      : { seq, t, type: 'attempt_started', node: id, attempt, of: getMaxAttempts(node, attempt, isIdempotent) }
    if (isIdempotent && state.header.mode === 'real') event.idempotent = true
    state.applyNodeEvent(node, event)
    this.calls.sendCall({ kind: gaveUp ? 'fallback' : 'attempt', node, attempt, tool, params, handle: undefined })
    this.timers.scheduleTimer(node)
  }
}

/** Returns the attempt limit of `node`. After the user has retried it, `attempt` is its last attempt. */
function getMaxAttempts(node: RunNode, attempt: number, isIdempotent: boolean): number {
  if (node.wasHeld && node.acts.includes('retry')) return attempt
  return node.spec.retry.maxAttempts ?? (isIdempotent ? DEFAULT_IDEMPOTENT_ATTEMPTS : 1)
}

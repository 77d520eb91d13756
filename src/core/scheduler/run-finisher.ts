import type { RunChange } from '../log/events.ts'
import type { RunState } from '../log/run-state.ts'
import type { CallTracker } from './call-tracker.ts'
import type { DeferredWork } from './deferred-work.ts'
import type { EventWriter } from './event-writer.ts'
import type { PauseController } from './pause-controller.ts'
import type { ReplanQueue } from './replan-queue.ts'
import type { SlotPool } from './slot-pool.ts'
import type { TimerQueue } from './timer-queue.ts'

/** Ends or suspends the run once the scheduler has no more work in this process. */
export class RunFinisher {
  private finished = false

  constructor(
    private readonly log: EventWriter,
    private readonly deferred: DeferredWork,
    private readonly slots: SlotPool,
    private readonly timers: TimerQueue,
    private readonly calls: CallTracker,
    private readonly pauses: PauseController,
    private readonly replans: ReplanQueue,
  ) {}

  get isFinished(): boolean {
    return this.finished
  }

  /** Ends the run if all nodes have settled. Suspends it if it was interrupted or only unanswered questions remain. */
  finishIfIdle(): void {
    const { log, calls, pauses } = this
    if (log.state.unsettledCount === 0 && this.replans.isEmpty)
      log.logRunEvent({ type: 'run_ended', status: getFinalStatus(log.state) })
    else if (pauses.isInterrupted || this.isWaitingOnlyForAnswers()) {
      for (const { node } of calls.listOpenCalls()) calls.abortCall(node)
      log.logRunEvent({ type: 'run_paused', reason: pauses.isInterrupted ? 'interrupted' : 'waiting' })
    } else return
    this.finished = true
  }

  private isWaitingOnlyForAnswers(): boolean {
    return (
      this.calls.hasOnlyUnansweredCalls &&
      !this.pauses.isPaused &&
      !this.slots.hasQueuedNodes &&
      this.deferred.isEmpty &&
      !this.timers.listNodes().some(({ phase }) => phase === 'delay' || phase === 'backoff')
    )
  }
}

function getFinalStatus(state: RunState): (RunChange & { type: 'run_ended' })['status'] {
  if (state.abortedBy) return 'failed'
  if (state.stopped) return 'cancelled'
  if (state.root.findBrokenSink()) return 'failed'
  return state.degraded ? 'degraded' : 'done'
}

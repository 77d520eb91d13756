import { condition, defineSignal, setHandler } from '@temporalio/workflow'
import type { RunState } from '../../../core/log/run-state.ts'
import { Scheduler } from '../../../core/scheduler/scheduler.ts'
import { RunWriter } from '../../../formats/run-file/run-file.ts'
import {
  ANSWER_SIGNAL,
  STOP_SIGNAL,
  type AnswerSignal,
  type ContinuationState,
  type WorkerCapabilities,
} from '../protocol.ts'
import { ActivityDriver } from './activity-driver.ts'
import { AnswerMatcher } from './answer-matcher.ts'
import { IdempotencyResolver } from './idempotency-resolver.ts'
import { TaskBudget } from './task-budget.ts'
import { WorkflowSession } from './workflow-session.ts'

/** The server's limit is 2,000, which includes canceled activities that have not ended yet. */
const MAX_CONCURRENT_ACTIVITIES = 500

/** Executes a run within one workflow execution, until the run ends or continues as new. */
export class DurableRun {
  /** The text of the run file so far. */
  log: string
  private readonly session: WorkflowSession
  private readonly driver: ActivityDriver
  private readonly answers: AnswerMatcher
  private draining = false

  constructor(
    readonly state: RunState,
    capabilities: WorkerCapabilities,
    continuation: ContinuationState | undefined,
  ) {
    const wakeSession = (): void => this.session.wakeLoop()
    const [idempotencyResolver, budget] = [
      new IdempotencyResolver(capabilities, wakeSession),
      new TaskBudget(capabilities, wakeSession),
    ]
    const scheduler: Scheduler = new Scheduler(state, {
      defaultModel: capabilities.defaultModel,
      isIdempotent: (tool) => idempotencyResolver.isIdempotent(tool),
      canCall: (node, params) =>
        !this.draining &&
        scheduler.openCallCount - this.answers.pendingCount < MAX_CONCURRENT_ACTIVITIES &&
        idempotencyResolver.ensureResolved(node, params) &&
        budget.reserveBytes(node, params),
    })
    const writer = new RunWriter(continuation && state)
    this.log = continuation?.log ?? writer.header(state.header)
    this.session = new WorkflowSession(scheduler, { onEvent: (event) => (this.log += writer.event(event)) })
    this.answers = new AnswerMatcher(state, continuation?.answers ?? [])
    this.driver = new ActivityDriver(state, capabilities, this.answers.ask, this.session.send)

    setHandler(defineSignal<[AnswerSignal]>(ANSWER_SIGNAL), (answer) => this.answers.receiveAnswer(answer))
    setHandler(defineSignal(STOP_SIGNAL), () => this.stop())
  }

  runSession(): Promise<void> {
    return this.session.runLoop(this.driver, false)
  }

  stop(): void {
    this.session.send({ type: 'stop' })
  }

  /** Stops scheduling calls, and waits until the log has the end of each in-flight call. Timeouts still fire. */
  async drainCalls(): Promise<void> {
    this.draining = true
    await condition(() => this.driver.isIdle && this.session.isIdle)
  }

  resumeScheduling(): void {
    this.draining = false
    this.session.wakeLoop()
  }

  getContinuationState(): ContinuationState {
    return { log: this.log, answers: this.answers.listBufferedAnswers() }
  }
}

import { condition } from '@temporalio/workflow'
import { Session } from '../../../runtime/session.ts'

/**
 * A session on the workflow's clock. In the sandbox, `Date.now` is deterministic and `setTimeout` is a Temporal timer.
 */
export class WorkflowSession extends Session {
  /** True if every message sent to the session has been processed and logged. */
  isIdle = false

  override wakeLoop(): void {
    this.isIdle = false
    super.wakeLoop()
  }

  protected override getWallTime(): number {
    return Date.now()
  }

  /** A no-op: no events are delivered until the workflow blocks, and a timer would cost a server round trip. */
  protected override async yieldTimeSlice(): Promise<void> {}

  /** The timer ends the workflow task, so signals and activity results are delivered before the next step. */
  protected override async yieldToEventLoop(): Promise<void> {
    await super.yieldToEventLoop()
    await waitForActivationJobs()
  }

  protected override async sleep(until: number): Promise<void> {
    this.isIdle = true
    await super.sleep(until)
    await waitForActivationJobs()
  }
}

/**
 * Waits for all jobs of the current activation. After an outage, a result and its timeout arrive together, and a
 * `condition` is re-evaluated once both are delivered.
 */
function waitForActivationJobs(): Promise<void> {
  let checkCount = 0
  return condition(() => checkCount++ > 0)
}

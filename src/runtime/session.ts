import { clearArray } from '../plan/values/clear-array.ts'
import type { RunEvent, RunHeader } from '../core/log/events.ts'
import type { CallRequest, SchedulerInput } from '../core/scheduler/messages.ts'
import type { Scheduler } from '../core/scheduler/scheduler.ts'
import { roundMs } from '../plan/values/duration.ts'
import type { Driver } from './driver.ts'
import { getErrorMessage } from './thrown.ts'

/** Persists a run incrementally. A call is dispatched only after its start event has been stored. */
export interface RunStore {
  /** Called once for a new run, and not for a resumed one. */
  begin(header: RunHeader): void | Promise<void>
  append(events: readonly RunEvent[]): void | Promise<void>
}

export class StoreError extends Error {
  override readonly name = 'StoreError'

  constructor(cause: unknown) {
    super(`The run was stopped because it could not be saved: ${getErrorMessage(cause)}`, { cause })
  }
}

export interface RunObservers {
  store?: RunStore | undefined
  onEvent?: ((event: RunEvent) => void) | undefined
}

/** Without yielding, tools that return immediately would starve timers, signals and messages. */
const YIELD_INTERVAL_MS = 25
const RESOLVED_PROMISE = Promise.resolve()
const MAX_TIMEOUT_MS = 2 ** 31 - 1
/** Cached because in Node the global is a getter, which costs as much as `performance.now()` itself. */
const { performance: clock } = globalThis

/** Connects a scheduler to a driver and a store, and runs the step loop until the run ends or is interrupted. */
export class Session {
  private readonly inputQueue: SchedulerInput[] = []
  private wake: (() => void) | undefined
  private timer: { at: number; handle: ReturnType<typeof setTimeout> } | undefined
  /** The offset of the driver's clock from run time, which stops while the run is paused with no call in flight. */
  private pausedMs = 0
  /** The time of the next step, on the driver's clock. */
  private wakeAt: number
  /** The number of events already passed to the observers. */
  private published = 0

  constructor(
    private readonly scheduler: Scheduler,
    private readonly observers: RunObservers,
  ) {
    this.wakeAt = scheduler.now
  }

  readonly send = (input: SchedulerInput): void => {
    this.inputQueue.push(input)
    this.wakeLoop()
  }

  wakeLoop(): void {
    const { wake } = this
    this.wake = undefined
    wake?.()
  }

  async runLoop(driver: Driver, isNew: boolean): Promise<void> {
    const { scheduler } = this
    const { state } = scheduler
    const { store, onEvent } = this.observers
    this.published = state.events.length
    let yieldAt = this.getWallTime() + YIELD_INTERVAL_MS
    try {
      // The `await` also lets the caller receive the `Run` handle before the first event.
      await writeToStore(() => (isNew ? store?.begin(state.header) : undefined))
      for (;;) {
        const wallTime = this.getWallTime()
        const calls = this.step(driver, wallTime)
        if ((store || onEvent) && this.published < state.events.length) {
          const events = state.events.slice(this.published)
          this.published = state.events.length
          if (store) await writeToStore(() => store.append(events))
          if (onEvent) for (const event of events) onEvent(event)
        }
        if (scheduler.isFinished) return
        this.dispatch(driver, calls)
        if (scheduler.hasDeferredWork) {
          await this.yieldToEventLoop()
          continue
        }
        if (wallTime > yieldAt) {
          await this.yieldTimeSlice()
          yieldAt = this.getWallTime() + YIELD_INTERVAL_MS
        }
        if (this.inputQueue.length > 0 || driver.getWakeTime(this.wakeAt) <= wallTime) continue
        // A tool that returns immediately has replied after one microtask, which is cheaper than a timer.
        if (calls.length > 0) await RESOLVED_PROMISE
        if (this.inputQueue.length === 0) await this.sleep(driver.getWakeTime(this.wakeAt))
      }
    } finally {
      clearTimeout(this.timer?.handle)
      if (!scheduler.isFinished) for (const call of scheduler.listOpenCalls()) driver.abort(call)
    }
  }

  /** Passes the queued inputs to the scheduler, and returns the calls to dispatch. */
  private step(driver: Driver, wallTime: number): readonly CallRequest[] {
    const { scheduler, inputQueue } = this
    const { now, state } = scheduler
    const isClockStopped = state.status === 'paused' && !(driver.hasPendingReplies?.() ?? scheduler.hasCallsInFlight)
    const time = driver.advance(wallTime, this.wakeAt, inputQueue.length > 0)
    if (isClockStopped) this.pausedMs = roundMs(time - now)
    const { calls, aborts } = scheduler.step(
      Math.max(now, this.pausedMs ? roundMs(time - this.pausedMs) : time),
      inputQueue,
    )
    clearArray(inputQueue)
    for (const call of aborts) driver.abort(call)
    return calls
  }

  private dispatch(driver: Driver, calls: readonly CallRequest[]): void {
    if (this.inputQueue.length === 0 || !this.inputQueue.some(({ type }) => type === 'stop'))
      for (const call of calls) if (this.scheduler.isCallOpen(call)) driver.call(call)
    const { wakeAt } = this.scheduler
    this.wakeAt = this.pausedMs ? roundMs(wakeAt + this.pausedMs) : wakeAt
  }

  /**
   * A subclass can override the clock and the waits, because a Temporal workflow must replay them deterministically.
   */
  protected getWallTime(): number {
    return clock.now()
  }

  protected yieldTimeSlice(): Promise<void> {
    return this.yieldToEventLoop()
  }

  /** Lets commands and replies arrive before the next step. Unlike `yieldTimeSlice`, a subclass must not skip it. */
  protected yieldToEventLoop(): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, 0))
  }

  /** A timer set for before `deadline` is reused: a spurious wake-up is cheaper than setting a timer for each step. */
  protected sleep(deadline: number): Promise<void> {
    if (deadline < (this.timer?.at ?? Infinity)) {
      clearTimeout(this.timer?.handle)
      const handleTimer = (): void => {
        this.timer = undefined
        this.wakeLoop()
      }
      this.timer = {
        at: deadline,
        handle: setTimeout(
          handleTimer,
          Math.min(Math.max(0, Math.ceil(deadline - this.getWallTime())), MAX_TIMEOUT_MS),
        ),
      }
    }
    return new Promise((resolve) => (this.wake = resolve))
  }
}

async function writeToStore(write: () => void | Promise<void>): Promise<void> {
  try {
    await write()
  } catch (error) {
    throw new StoreError(error)
  }
}

import type { CallRequest, CallReply } from '../core/scheduler/messages.ts'

/** Executes the scheduler's calls and provides its clock. The clock keeps running while the run is paused. */
export interface Driver {
  call(call: CallRequest): void
  abort(call: CallRequest): void
  /**
   * Delivers the replies that are due, and returns the time of the next step, which is at most `wakeAt`. A virtual
   * clock does not advance while `inputsWaiting` is true. `wall` is `performance.now()`.
   */
  advance(wall: number, wakeAt: number, inputsWaiting: boolean): number
  /** Returns the `performance.now()` time at which to call `advance` again, unless a reply arrives earlier. */
  getWakeTime(wakeAt: number): number
  /** Implemented by a driver that can detect that some in-flight calls will never reply. */
  hasPendingReplies?(): boolean
}

export type ReplyHandler = (reply: CallReply) => void

import { MinHeap } from '../core/scheduler/min-heap.ts'
import type { CallRequest, CallReply } from '../core/scheduler/messages.ts'
import type { Scheduler } from '../core/scheduler/scheduler.ts'
import { roundMs } from '../plan/values/duration.ts'
import type { ReplyHandler, Driver } from './driver.ts'
import { getSimulateConfig, Simulation, type ScheduledReply } from './simulation.ts'

/** Generates replies from a plan's `simulate` fields on a virtual clock, without calling any tool. */
export class SimulatedDriver implements Driver {
  private readonly simulation: Simulation
  /** Ordered by delivery time. */
  private readonly replyQueue = new MinHeap<CallReply>()
  private now: number
  /** Virtual time advances from this point at `speed` times the wall clock, unless `speed` is infinite. */
  private clockAnchor = { speed: Infinity, virtual: 0, wall: 0 }
  /** Whether the last step asked the user a question. A speed that is set in response applies from that step's time. */
  private hasJustAsked = false

  /** `approvalDriver`, if provided, handles the approvals that have no `simulate.approve`. */
  constructor(
    private readonly scheduler: Scheduler,
    private readonly deliver: ReplyHandler,
    private readonly approvalDriver?: Driver,
    private readonly play?: (call: CallRequest) => ScheduledReply[],
  ) {
    this.simulation = new Simulation(scheduler.state)
    this.now = scheduler.now
  }

  setSpeed(speed: number): void {
    const virtual =
      this.clockAnchor.speed === Infinity || this.hasJustAsked
        ? this.now
        : Math.min(this.getVirtualTime(performance.now()), this.getNextReplyTime())
    this.clockAnchor = { speed, virtual, wall: performance.now() }
  }

  call(call: CallRequest): void {
    if (this.approvalDriver && call.kind === 'approval' && getSimulateConfig(call).approve === undefined) {
      this.hasJustAsked = true
      return this.approvalDriver.call(call)
    }
    // A reply due after the timeout is dropped. Otherwise it would be delivered during a pause, which suspends
    // timeouts.
    const remainingMs = getTimeUntilTimeout(this.scheduler, call)
    for (const { after, reply } of this.play?.(call) ?? this.simulation.play(call))
      if (roundMs(after) <= remainingMs) this.replyQueue.push(reply, roundMs(this.now + after), call.node.ordinal)
  }

  abort(call: CallRequest): void {
    this.approvalDriver?.abort(call)
  }

  advance(wall: number, wakeAt: number, inputsWaiting: boolean): number {
    this.hasJustAsked = false
    const reachedTime = inputsWaiting && this.clockAnchor.speed === Infinity ? this.now : this.getVirtualTime(wall)
    const next = Math.min(wakeAt, this.getNextReplyTime(), reachedTime)
    if (next !== Infinity) this.now = Math.max(this.now, next)
    while (this.getNextReplyTime() <= this.now) this.deliver(this.replyQueue.pop()!)
    return this.now
  }

  getWakeTime(wakeAt: number): number {
    const next = Math.min(wakeAt, this.getNextReplyTime())
    const { speed, virtual, wall } = this.clockAnchor
    return next === Infinity ? next : wall + (next - virtual) / speed
  }

  hasPendingReplies(): boolean {
    return this.getNextReplyTime() !== Infinity
  }

  private getVirtualTime(wallTime: number): number {
    const { speed, virtual, wall } = this.clockAnchor
    return speed === Infinity ? speed : roundMs(virtual + (wallTime - wall) * speed)
  }

  /** Discards the replies to aborted calls, so that they never advance the clock. */
  private getNextReplyTime(): number {
    const { replyQueue, scheduler } = this
    for (let next = replyQueue.peek(); next && !scheduler.isCallOpen(next.call); next = replyQueue.peek())
      replyQueue.pop()
    return replyQueue.minKey
  }
}

/** Returns the milliseconds from the start of a call to the earliest timeout of its node or an enclosing container. */
function getTimeUntilTimeout(scheduler: Scheduler, { kind, node }: CallRequest): number {
  if (kind !== 'attempt' && kind !== 'fallback') return Infinity
  let due = scheduler.getDueTime(node)
  for (let { container } = node.scope; container; container = container.scope.container)
    due = Math.min(due, scheduler.getDueTime(container))
  return roundMs(due - node.since!)
}

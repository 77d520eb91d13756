import type { CallRequest, SchedulerInput } from '../core/scheduler/messages.ts'
import type { Scheduler } from '../core/scheduler/scheduler.ts'
import { isQuestion, RealDriver, type RunEnvironment } from './real-driver.ts'
import type { ToolDefinition } from './tool.ts'

const HEARTBEAT_INTERVAL_MS = 20
/** A longer interval between two heartbeats or steps is reported as a stall. */
const MIN_STALL_MS = 60
/** Calls with a longer timeout, such as the default, are not timed, which avoids the overhead. */
const MAX_TIMED_TIMEOUT_MS = 300_000

/** A `RealDriver` for tools that share the scheduler's thread. It reports when that thread was blocked. */
export class MonitoredDriver extends RealDriver {
  /** Set while calls are in flight. */
  private heartbeat: ReturnType<typeof setTimeout> | undefined
  /** The latest `performance.now()` at which the thread was observed to be unblocked. */
  private lastSeenAt = 0

  constructor(
    private readonly scheduler: Scheduler,
    environment: RunEnvironment,
    private readonly send: (input: SchedulerInput) => void,
  ) {
    super(scheduler.state.header.id, scheduler.state.time, environment, send)
  }

  override advance(wallTime: number): number {
    this.detectStall(wallTime)
    return super.advance(wallTime)
  }

  override call(call: CallRequest): void {
    if (this.heartbeat === undefined && !isQuestion(call)) this.scheduleHeartbeat()
    super.call(call)
  }

  stopMonitoring(): void {
    clearTimeout(this.heartbeat)
    this.heartbeat = undefined
  }

  /** Times the synchronous part of the tool, so that the call that causes a stall still times out. */
  protected override getTools(call: CallRequest): ReadonlyMap<string, ToolDefinition> {
    const tools = super.getTools(call)
    const timeoutMs = this.scheduler.getDueTime(call.node) - call.node.since!
    const tool = timeoutMs <= MAX_TIMED_TIMEOUT_MS && tools.get(call.tool)
    if (!tool) return tools
    const run: ToolDefinition['run'] = (params, context) => {
      const startedAt = performance.now()
      try {
        return tool.run(params, context)
      } finally {
        if (performance.now() - startedAt > timeoutMs) this.send({ type: 'overran', call })
      }
    }
    return new Map([[call.tool, { ...tool, run }]])
  }

  private scheduleHeartbeat(): void {
    this.heartbeat = setTimeout(() => {
      if (!this.scheduler.hasCallsInFlight) return this.stopMonitoring()
      this.detectStall(performance.now())
      this.scheduleHeartbeat()
    }, HEARTBEAT_INTERVAL_MS)
  }

  private detectStall(wallTime: number): void {
    const durationMs = wallTime - this.lastSeenAt
    this.lastSeenAt = wallTime
    if (this.heartbeat !== undefined && durationMs > MIN_STALL_MS) this.send({ type: 'stalled', durationMs })
  }
}

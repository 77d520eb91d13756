import { getBadInputMessage } from '../../plan/expressions/path.ts'
import { getOwn, jsonEquals, type Json } from '../../plan/values/json.ts'
import type { BreakpointController } from './breakpoint-controller.ts'
import type { DebugController } from './debug-controller.ts'
import type { EventWriter } from './event-writer.ts'
import type { SchedulerCommand } from './messages.ts'
import type { PauseController } from './pause-controller.ts'
import type { StallTracker } from './stalls.ts'

/** Applies the commands of the user and the driver. */
export class CommandHandler {
  /** True if a command needs `continueExecution`, which must wait until the run is not paused. */
  private isContinuePending = false

  constructor(
    private readonly log: EventWriter,
    private readonly stalls: StallTracker,
    private readonly pauses: PauseController,
    private readonly breakpoints: BreakpointController,
    private readonly debugging: DebugController,
  ) {}

  handleCommand(command: SchedulerCommand): void {
    switch (command.type) {
      case 'pause':
        return this.pauses.pause('paused')
      case 'resume':
      case 'step':
        return this.resume(command.type === 'step')
      case 'breakpoints':
        this.breakpoints.setBreakpoints(command.breakpoints)
        this.isContinuePending = true
        return
      case 'run_to':
        this.breakpoints.setRunToTarget(command.id)
        return this.resume(false)
      case 'pin':
        return this.setPin(command.id, command.output)
      case 'act':
        try {
          this.debugging.applyIntervention(command.node, command.act)
          return command.resolve()
        } catch (error) {
          return command.reject(new Error(getBadInputMessage(error)))
        }
      case 'stalled':
        // Timeouts already exclude paused time.
        if (!this.pauses.isPaused) this.stalls.recordStall(this.log.now, command.durationMs)
        return
      case 'interrupt':
        return this.pauses.interrupt()
      case 'stop':
        if (!this.log.state.stopped) this.log.logRunEvent({ type: 'run_stopped' })
    }
  }

  /** Continues execution if an earlier command requires it and nodes may start. Returns whether it did. */
  continueIfPending(): boolean {
    if (!this.isContinuePending || !this.pauses.mayStart) return false
    this.isContinuePending = false
    this.debugging.continueExecution()
    return true
  }

  private resume(isStepping: boolean): void {
    this.pauses.resume(isStepping)
    this.isContinuePending = true
  }

  /**
   * Logs a pin change. `continueExecution` applies it, so a pin that is set and removed within one pause has no effect.
   */
  private setPin(id: string, output: Json | undefined): void {
    if (jsonEquals(getOwn(this.log.state.pins, id), output)) return
    this.log.logRunEvent({ type: 'run_pin_changed', id, ...(output !== undefined && { output }) })
    this.isContinuePending = true
  }
}

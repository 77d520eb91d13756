import type { RunNode } from '../log/run-node.ts'
import type { RunState } from '../log/run-state.ts'
import { createComponents, type SchedulerComponents } from './components.ts'
import type { DeferredTask } from './deferred-work.ts'
import type { CallRequest, SchedulerEffects, SchedulerEnvironment, SchedulerInput } from './messages.ts'

/**
 * Decides what a run does next. It is synchronous and deterministic: `step` receives the time and the replies, applies
 * events to `state`, and returns calls as data. A new run is the resume of an empty log.
 */
export class Scheduler {
  private readonly components: SchedulerComponents

  constructor(
    readonly state: RunState,
    environment: SchedulerEnvironment,
  ) {
    this.components = createComponents(state, environment)
  }

  /** The run time of the latest step. Before the first step, the time of the last event. */
  get now(): number {
    return this.components.log.now
  }

  /** The run time at which `step` must be called next, even without input. */
  get wakeAt(): number {
    const { deferred, pauses, timers, slots } = this.components
    if (!deferred.isEmpty) return this.now
    return pauses.isPaused ? Infinity : Math.min(timers.getNextDueTime(), slots.getNextUnblockTime(this.now))
  }

  /** True if the run has ended, or is suspended until a later resume. `step` must not be called again. */
  get isFinished(): boolean {
    return this.components.finisher.isFinished
  }

  /** True if a step exceeded its evaluation budget, and left tasks for later steps. */
  get hasDeferredWork(): boolean {
    return !this.components.deferred.isEmpty
  }

  /** Whether a tool call or a planner call is in flight. Questions for the user are excluded. */
  get hasCallsInFlight(): boolean {
    return this.components.slots.isInUse || this.components.replans.isInFlight
  }

  /** The number of calls, including questions, that have neither ended nor been aborted. */
  get openCallCount(): number {
    return this.components.calls.openCallCount
  }

  isCallOpen(call: CallRequest): boolean {
    return this.components.calls.isOpen(call)
  }

  listOpenCalls(): CallRequest[] {
    return this.components.calls.listOpenCalls()
  }

  /** Returns the run time at which the timer of `node` fires, or Infinity if it has none. */
  getDueTime(node: RunNode): number {
    return this.components.timers.getDueTime(node)
  }

  /**
   * Advances the run to the time `now`: handles `inputs`, propagates results, fires timers, runs deferred work, then
   * fills slots. The returned effects are valid until the next step.
   */
  step(now: number, inputs: readonly SchedulerInput[]): SchedulerEffects {
    const { log, calls, deferred, replies, commands, propagator, workQueue, finisher } = this.components
    const hadDeferredWork = !deferred.isEmpty
    log.startStep(now)
    calls.clearEffects()
    deferred.resetBudget()
    for (const input of inputs) {
      if ('call' in input) replies.handleReply(input)
      else commands.handleCommand(input)
    }
    propagator.propagateResults()
    if (commands.continueIfPending()) propagator.propagateResults()
    this.fireTimers(now)
    if (hadDeferredWork) this.runDeferredWork()
    this.fillSlots()
    // A call that the token budget rejects settles its node in `fillSlots`, so that result must be propagated too.
    while (!workQueue.isEmpty) {
      propagator.propagateResults()
      this.fillSlots()
    }
    finisher.finishIfIdle()
    return calls.effects
  }

  private fireTimers(now: number): void {
    const { callStarter, timers, deferred, timerHandler, propagator } = this.components
    while (callStarter.mayStartCalls && timers.getNextDueTime() <= now) {
      for (let node = timers.popDueNode(now); node; node = timers.popDueNode(now)) {
        if (deferred.isOverBudget) deferred.deferTask({ type: 'timer', node, phase: node.phase })
        else timerHandler.handleTimer(node)
      }
      propagator.propagateResults()
    }
  }

  /**
   * Runs deferred tasks with a separate budget, so that they progress regardless of the cost of the step's new work.
   */
  private runDeferredWork(): void {
    const { deferred, propagator } = this.components
    deferred.resetBudget()
    while (!deferred.isOverBudget && !deferred.isEmpty) {
      const task = deferred.dequeueTask()
      if (!task.node.settled) this.runDeferredTask(task)
      propagator.propagateResults()
    }
  }

  private runDeferredTask(task: DeferredTask): void {
    const { admission, nodeStarter, recovery, workQueue, replies, timers, pauses, timerHandler } = this.components
    const { node } = task
    switch (task.type) {
      case 'admission':
        return admission.admitNode(node)
      case 'start':
        return nodeStarter.requestStart(node)
      case 'recovery':
        return recovery.recoverNode(node)
      case 'completion':
        return workQueue.enqueue(node)
      case 'reply':
        return replies.handleReply(task.reply)
      case 'timer':
        // The task is obsolete if `node` has since changed phase or has a new timer.
        if (node.phase !== task.phase || timers.getDueTime(node) !== Infinity) return
        return pauses.mayStart ? timerHandler.handleTimer(node) : timers.scheduleTimer(node)
    }
  }

  private fillSlots(): void {
    const { callStarter, replanner, queues } = this.components
    if (callStarter.mayStartCalls) replanner.requestNextReplan()
    callStarter.startCalls()
    queues.logWaitingNodes()
  }
}

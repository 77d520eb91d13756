import type { RunState } from '../log/run-state.ts'
import { AdmissionController } from './admission.ts'
import { BreakpointController } from './breakpoint-controller.ts'
import { CallStarter } from './call-starter.ts'
import { CallTracker } from './call-tracker.ts'
import { CommandHandler } from './command-handler.ts'
import { ContainerController } from './containers.ts'
import { DeadlineCalculator } from './deadlines.ts'
import { DebugController } from './debug-controller.ts'
import { DeferredWork } from './deferred-work.ts'
import { EventWriter } from './event-writer.ts'
import { FailureHandler } from './failure-handler.ts'
import { LimitedQueues } from './limited-queues.ts'
import type { SchedulerEnvironment } from './messages.ts'
import { NodeSettler } from './node-settler.ts'
import { NodeStarter } from './node-starter.ts'
import { OutcomeReplayer } from './outcome-replayer.ts'
import { PauseController } from './pause-controller.ts'
import { QuestionController } from './questions.ts'
import { QueueController } from './queue-controller.ts'
import { NodeRecovery, recoverRateLimits } from './recovery.ts'
import { ReplanController } from './replan-controller.ts'
import { ReplanQueue } from './replan-queue.ts'
import { ReplayQueue } from './replay-queue.ts'
import { ReplyDispatcher } from './reply-dispatcher.ts'
import { ResultHandler } from './result-handler.ts'
import { ResultPropagator } from './result-propagator.ts'
import { RunFinisher } from './run-finisher.ts'
import { SlotPool } from './slot-pool.ts'
import { StallTracker } from './stalls.ts'
import { TimerHandler } from './timer-handler.ts'
import { TimerQueue } from './timer-queue.ts'
import { TokenBudget } from './token-budget.ts'
import { WaveGates } from './waves.ts'
import { WorkQueue } from './work-queue.ts'

/** The components that `Scheduler` calls directly. No component has access to this object or to the scheduler. */
export interface SchedulerComponents {
  readonly log: EventWriter
  readonly workQueue: WorkQueue
  readonly deferred: DeferredWork
  readonly slots: SlotPool
  readonly timers: TimerQueue
  readonly calls: CallTracker
  readonly queues: QueueController
  readonly pauses: PauseController
  readonly replans: ReplanQueue
  readonly callStarter: CallStarter
  readonly nodeStarter: NodeStarter
  readonly timerHandler: TimerHandler
  readonly recovery: NodeRecovery
  readonly admission: AdmissionController
  readonly replanner: ReplanController
  readonly propagator: ResultPropagator
  readonly replies: ReplyDispatcher
  readonly commands: CommandHandler
  readonly finisher: RunFinisher
}

/**
 * Creates the components of a scheduler for `state`. Each receives its dependencies in its constructor, so it can call
 * only components that are created before it.
 */
export function createComponents(state: RunState, environment: SchedulerEnvironment): SchedulerComponents {
  const { settings } = state.header.plan

  // Queues and resources. A component for a feature that the run does not use is null.
  const log = new EventWriter(state)
  const workQueue = new WorkQueue()
  const deferred = new DeferredWork()
  const stalls = new StallTracker()
  const waves = settings?.schedule === 'waves' ? new WaveGates() : null
  const tokenBudget = settings?.token_budget === undefined ? null : new TokenBudget(state, settings.token_budget)
  const replayQueue = state.reused && new ReplayQueue(state.reused, deferred)
  const limits = new LimitedQueues(settings, environment.defaultModel)
  recoverRateLimits(state, limits)
  const slots = new SlotPool(state, limits, tokenBudget, environment.canCall)
  const deadlines = new DeadlineCalculator(log, stalls, slots)
  const timers = new TimerQueue(state.nodes.length, deadlines)
  const calls = new CallTracker(state.nodes.length, slots, tokenBudget)
  const queues = new QueueController(log, slots, timers, waves)
  const pauses = new PauseController(log, slots, timers)
  const replans = new ReplanQueue(state, calls, replayQueue)

  // How a node ends.
  const settler = new NodeSettler(log, workQueue, waves, slots, timers, calls, pauses, replans)
  const breakpoints = new BreakpointController(log, slots, pauses, settler)
  const failures = new FailureHandler(log, timers, queues, settler, breakpoints)
  const results = new ResultHandler(log, settler, breakpoints, failures)
  const questions = new QuestionController(
    log,
    environment.decidedNodes,
    timers,
    calls,
    queues,
    settler,
    failures,
    results,
  )
  const containers = new ContainerController(log, workQueue, timers, settler, failures, results)
  const replayer = replayQueue && new OutcomeReplayer(state, replayQueue, settler, containers)

  // How a node starts.
  const callStarter = new CallStarter(
    log,
    environment,
    tokenBudget,
    slots,
    timers,
    calls,
    pauses,
    replayQueue,
    failures,
    questions,
  )
  const nodeStarter = new NodeStarter(
    log,
    deferred,
    timers,
    queues,
    pauses,
    settler,
    breakpoints,
    failures,
    results,
    questions,
    containers,
  )
  const recovery = new NodeRecovery(workQueue, timers, queues, replayQueue, settler, failures, results, questions)
  const admission = new AdmissionController(
    state,
    deferred,
    waves,
    queues,
    replayQueue,
    replans,
    settler,
    nodeStarter,
    replayer,
    recovery,
  )

  // The stages of a step.
  const replanner = new ReplanController(log, workQueue, tokenBudget, calls, replans, admission)
  const timerHandler = new TimerHandler(log, deadlines, timers, calls, queues, settler, failures, nodeStarter)
  const debugging = new DebugController(
    log,
    slots,
    queues,
    pauses,
    settler,
    breakpoints,
    failures,
    results,
    callStarter,
    nodeStarter,
  )
  const commands = new CommandHandler(log, stalls, pauses, breakpoints, debugging)
  const replies = new ReplyDispatcher(
    log,
    deferred,
    limits,
    timers,
    calls,
    failures,
    results,
    questions,
    timerHandler,
    replanner,
  )
  const propagator = new ResultPropagator(
    state,
    workQueue,
    deferred,
    waves,
    replayQueue,
    replans,
    settler,
    containers,
    replayer,
    admission,
    replanner,
  )
  const finisher = new RunFinisher(log, deferred, slots, timers, calls, pauses, replans)

  return {
    log,
    workQueue,
    deferred,
    slots,
    timers,
    calls,
    queues,
    pauses,
    replans,
    callStarter,
    nodeStarter,
    timerHandler,
    recovery,
    admission,
    replanner,
    propagator,
    replies,
    commands,
    finisher,
  }
}

import { BreakpointSet, type Act, type Breakpoint } from '../core/scheduler/breakpoints.ts'
import type { CallRequest, SchedulerEnvironment } from '../core/scheduler/messages.ts'
import type { NewRunOptions } from './new-run.ts'
import { validatePins } from '../core/log/pins.ts'
import type { RunState } from '../core/log/run-state.ts'
import { Scheduler } from '../core/scheduler/scheduler.ts'
import { summarizeRun, type RunSummary } from '../core/log/summary.ts'
import { getOwn, type Json } from '../plan/values/json.ts'
import { validateIntervention } from './validate-intervention.ts'
import { MonitoredDriver } from './monitored-driver.ts'
import { assertToolsAvailable } from './preflight.ts'
import type { RunEnvironment } from './real-driver.ts'
import { Session, type RunObservers } from './session.ts'
import { SimulatedDriver } from './simulated-driver.ts'
import { Simulation, type ScheduledReply } from './simulation.ts'
import { toToolDefinitions, type Ask, type Replanner, type ToolDefinition, type Tools } from './tool.ts'

export { createRunState } from './new-run.ts'

export interface ResumeOptions extends RunObservers {
  tools?: Tools | undefined
  /** Aborting it stops the run. */
  signal?: AbortSignal | undefined
  /** Answers approvals, and decides whether to repeat calls that a crash interrupted. */
  ask?: Ask | undefined
  /** The ids of the interrupted calls that are passed to `ask` even if they have attempts left. */
  decidedNodes?: ReadonlySet<string> | undefined
  /** The planner that `on_failure: replan` calls. */
  replan?: Replanner | undefined
  /** The speed of a simulation, as a multiple of real time. By default it runs without delays. */
  speed?: number | undefined
  /** Returns the replies to a simulated call, overriding the plan's `simulate` fields. */
  play?: ((call: CallRequest) => ScheduledReply[]) | undefined
  /** The model of a `think` node that specifies none. Used to apply `settings.limits`. */
  defaultModel?: string | undefined
  breakpoints?: readonly Breakpoint[] | undefined
  /** The id of a node to pause before, once. */
  runTo?: string | undefined
}

export interface StartOptions extends ResumeOptions, NewRunOptions {}

export interface Run {
  /** Resolves when the run ends, even if it failed, or when it is left paused. Rejects if its store fails. */
  readonly result: Promise<RunSummary>
  /** The header and the events logged so far. */
  readonly log: Pick<RunState, 'header' | 'events'>
  pause(): void
  resume(): void
  /** Starts one more node, preferring one held at a breakpoint, and pauses again when a node settles. */
  step(): void
  /** Resumes the run, and pauses once before the node `nodeId`. */
  runTo(nodeId: string): void
  /** Replaces the breakpoints. Throws, leaving them unchanged, if a condition has a syntax error. */
  setBreakpoints(list: readonly Breakpoint[]): void
  /**
   * Pins `output` for a node that has made no call yet, or removes the pin if `output` is undefined.
   * Throws if `output` is not JSON or the run has no node `nodeId`.
   */
  setPin(nodeId: string, output: Json | undefined): void
  /** Applies `act` to the held node `nodeId`. The run stays paused. Rejects, with no change, if `act` is invalid. */
  act(nodeId: string, act: Act): Promise<void>
  /** Cancels all unsettled nodes and ends the run. */
  stop(): void
  /** Aborts the in-flight calls and leaves the run paused, so that it can be resumed from its log. */
  interrupt(): void
  /** Sets the speed of a simulation, as a multiple of real time. */
  setSpeed(speed: number): void
}

/** Starts a new run. Throws a `PlanError`, before any node starts, if a real run needs a missing tool. */
export function beginRun(state: RunState, options: ResumeOptions): Run {
  return launchRun(state, options, true)
}

/** Resumes a run from the state folded from its log. */
export function resumeRun(state: RunState, options: ResumeOptions): Run {
  return launchRun(state, options, false)
}

function launchRun(state: RunState, options: ResumeOptions, isNew: boolean): Run {
  const { signal, ask, replan, speed = Infinity } = options
  const tools = toToolDefinitions(options.tools)
  const simulated = state.header.mode === 'simulated'
  if (!simulated && !state.ended) assertToolsAvailable(state, tools)
  const environment = { ...createSchedulerEnvironment(tools, options.defaultModel), decidedNodes: options.decidedNodes }
  const scheduler = new Scheduler(state, environment)
  const session = new Session(scheduler, options)
  const realDriver = new MonitoredDriver(
    scheduler,
    { tools, ask, replan, getMockReply: createForkMockProvider(state) },
    session.send,
  )
  const simulator = simulated
    ? new SimulatedDriver(scheduler, session.send, ask && realDriver, options.play)
    : undefined
  simulator?.setSpeed(speed)

  const stop = (): void => session.send({ type: 'stop' })
  const setBreakpoints: Run['setBreakpoints'] = (list) =>
    session.send({ type: 'breakpoints', breakpoints: new BreakpointSet(list) })
  const runTo: Run['runTo'] = (id) => session.send({ type: 'run_to', id })
  if (options.breakpoints?.length) setBreakpoints(options.breakpoints)
  if (options.runTo !== undefined) runTo(options.runTo)
  else if (!isNew) session.send({ type: 'resume' })
  if (signal?.aborted) stop()
  signal?.addEventListener('abort', stop)
  const completion = state.ended ? Promise.resolve() : session.runLoop(simulator ?? realDriver, isNew)
  return {
    result: completion
      .then(() => summarizeRun(state))
      .finally(() => {
        signal?.removeEventListener('abort', stop)
        realDriver.stopMonitoring()
      }),
    log: { header: state.header, events: state.events },
    pause: () => session.send({ type: 'pause' }),
    resume: () => session.send({ type: 'resume' }),
    step: () => session.send({ type: 'step' }),
    interrupt: () => session.send({ type: 'interrupt' }),
    stop,
    runTo,
    setBreakpoints,
    setPin(id, output) {
      const knownIds = state.findNode(id) || getOwn(state.pins, id) !== undefined ? [id] : []
      const validPins = validatePins({ [id]: output ?? null }, state.compiled.graph, knownIds)
      session.send({ type: 'pin', id, output: output === undefined ? undefined : validPins[id] })
    },
    act: (id, act) =>
      new Promise((resolve, reject) => {
        const node = state.getNode(id)
        session.send({ type: 'act', node, act: validateIntervention(node, act, tools), resolve, reject })
        completion.then(
          () => reject(new Error(`Cannot apply "${act.kind}" to node "${id}": the run has ended.`)),
          reject,
        )
      }),
    setSpeed(next) {
      simulator?.setSpeed(next)
      session.wakeLoop()
    },
  }
}

/** Returns a function that mocks the calls that a fork simulates, or undefined if there are none. */
function createForkMockProvider(state: RunState): RunEnvironment['getMockReply'] {
  const ids = state.header.fork?.simulated
  if (!ids?.length) return undefined
  const [simulated, simulation] = [new Set(ids), new Simulation(state)]
  return (call) =>
    (call.kind === 'attempt' || call.kind === 'fallback') && simulated.has(call.node.id)
      ? simulation.createMockReply(call)
      : undefined
}

export function createSchedulerEnvironment(
  tools: ReadonlyMap<string, ToolDefinition>,
  defaultModel: string | undefined,
): SchedulerEnvironment {
  return {
    defaultModel,
    isIdempotent(tool, params) {
      const idempotent = tools.get(tool)?.idempotent
      try {
        return (typeof idempotent === 'function' ? idempotent(params) : idempotent) === true
      } catch {
        // `params` has not been validated yet, so the tool's predicate may throw.
        return false
      }
    },
  }
}

import type { RunState } from '../../../core/log/run-state.ts'
import type { Act, Breakpoint } from '../../../core/scheduler/breakpoints.ts'
import { addBuiltinTools } from '../../../planner/add-builtin-tools.ts'
import type { beginRun, Run } from '../../../runtime/run.ts'
import type { Answer, Ask } from '../../../runtime/tool.ts'
import type { Access } from '../../../security/access.ts'
import type { WebClient } from '../../../security/web-client.ts'
import { createPageWebClient } from '../../../tools/remote/web-proxy.ts'
import type { RunListener, RunPublisher } from './run-publisher.ts'
import { createRunEnvironment, type PinChange, type WorkerConfig } from './worker-config.ts'

type RunCommand = 'pause' | 'resume' | 'step' | 'stop'

/** The commands that the page can send to the run in the worker. */
export class RunControls {
  private run: Run | undefined
  /** A pause or stop command that arrived while the run was initializing, which takes a while for a large run. */
  private pendingCommand: 'pause' | 'stop' | undefined
  private pendingPinChanges: PinChange[] = []
  /** Settles when the page has read the log of a resumed run. It shows the run's controls slightly earlier. */
  protected logDelivery: Promise<void> | void = undefined
  /** Replaced when the user allows the hosts of a node that is no longer pinned. */
  private web!: WebClient
  private readonly pendingQuestions = new Map<string, (answer: Answer) => void>()
  private speed = 1
  /** Whether idle time is being skipped up to the next event. */
  private isSkipping = false

  /** Discards the commands that were meant for an earlier run. Call it before starting a run. */
  expectRun(): void {
    this.pendingCommand = undefined
    this.pendingPinChanges = []
  }

  setBreakpoints(breakpoints: Breakpoint[]): void {
    this.run?.setBreakpoints(breakpoints)
  }

  changePins(changes: PinChange[]): void {
    if (!this.run) this.pendingPinChanges.push(...changes)
    else for (const [nodeId, output] of changes) this.run.setPin(nodeId, output)
  }

  setAccess(access: Access, serverConnection: WorkerConfig['serverConnection']): void {
    this.web = createPageWebClient(access, serverConnection)
  }

  runTo(node: string): void {
    this.run?.runTo(node)
  }

  async act(node: string, act: Act): Promise<void> {
    await this.logDelivery
    if (!this.run) throw new Error(`Cannot apply "${act.kind}" to node "${node}": the run is not in progress yet.`)
    await this.run.act(node, act)
  }

  async sendCommand(name: RunCommand): Promise<void> {
    if (!this.run && (name === 'pause' || name === 'stop')) this.pendingCommand = name
    else await this.logDelivery
    this.run?.[name]()
  }

  setSpeed(speed: number): void {
    this.speed = speed
    this.applySpeed()
  }

  /** Skips to the next event of a simulated run, unless a question is open. */
  skipIdle(): void {
    this.isSkipping = true
    this.applySpeed()
  }

  answerQuestion(node: string, answer: Answer): void {
    this.pendingQuestions.get(node)?.(answer)
  }

  /**
   * Creates the handler that forwards questions to the user. `listener` is notified when the first question opens and
   * when the last one closes.
   */
  protected createAskHandler(listener: RunListener): Ask {
    const { pendingQuestions } = this
    const notifyQuestionsChanged = (): void => {
      if (pendingQuestions.size > 1) return
      this.applySpeed()
      listener.onAskingChange(pendingQuestions.size > 0)
    }
    return ({ node }, { signal }) =>
      new Promise((resolve) => {
        const closeQuestion = (): void => void (pendingQuestions.delete(node) && notifyQuestionsChanged())
        pendingQuestions.set(node, (answer) => (closeQuestion(), resolve(answer)))
        signal.addEventListener('abort', closeQuestion)
        notifyQuestionsChanged()
      })
  }

  /** Starts `state` with `launch`, and resolves when the run has ended and `publisher` is flushed. */
  protected async executeRun(
    state: RunState,
    launch: typeof beginRun,
    config: WorkerConfig,
    publisher: RunPublisher,
    ask: Ask | undefined,
  ): Promise<void> {
    const { speed, breakpoints, runTo, pinChanges = [] } = config
    this.speed = speed
    this.isSkipping = false
    try {
      const environment = createRunEnvironment(config)
      this.web = environment.web
      const web: WebClient = (...args) => this.web(...args)
      const onEvent = (): void => this.stopSkipping()
      const options = { ...environment, web, speed, breakpoints, runTo, store: publisher, onEvent, ask }
      const run = (this.run = launch(state, addBuiltinTools(options)))
      this.changePins([...pinChanges, ...this.pendingPinChanges])
      if (this.pendingCommand) run[this.pendingCommand]()
      // A run that was interrupted at a breakpoint pauses there again.
      if (state.nodes.some(({ phase }) => phase === 'held')) run.pause()
      this.applySpeed()
      await run.result
    } finally {
      this.run = undefined
      await publisher.close()
    }
  }

  /** The speed is capped at 1 while a question is open, so that the user's response time does not dominate the timeline. */
  private applySpeed(): void {
    const { speed, isSkipping, pendingQuestions } = this
    this.run?.setSpeed(pendingQuestions.size > 0 ? Math.min(1, speed) : isSkipping ? Infinity : speed)
  }

  private stopSkipping(): void {
    if (!this.isSkipping) return
    this.isSkipping = false
    this.applySpeed()
  }
}

import type { Remote } from 'comlink'
import type { ServerConnection } from '../../tools/remote/remote-tools.ts'
import type { RunWorker } from '../services/workers/run-worker.ts'
import type { RunExecutor } from './playback.ts'
import type { RunSession } from './run-session.ts'
import { Store } from './store.ts'

interface RunHostState {
  /** Whether this tab's worker is starting or executing a run. */
  isHosting: boolean
  /** The session of that run, once its first events have arrived. */
  session: RunSession | null
  /** The local server that makes that run's calls. Its token is fixed when the run starts. */
  server: ServerConnection | undefined
  /** Whether that run is waiting for user input. */
  isAwaitingInput: boolean
  /** The ids of the runs that any tab is hosting. */
  hostedRunIds: ReadonlySet<string>
  /** The ids of the runs that other programs are executing and sending to this page. */
  incomingRunIds: ReadonlySet<string>
  /** The speed of playback and of simulated runs. */
  speed: number
}

/** Which runs are executing, in this tab's worker and elsewhere. */
export class RunHost extends Store<RunHostState> {
  #completion: Promise<void> = Promise.resolve()

  constructor(private readonly getWorker: () => Remote<RunWorker>) {
    super({
      isHosting: false,
      session: null,
      server: undefined,
      isAwaitingInput: false,
      hostedRunIds: new Set(),
      incomingRunIds: new Set(),
      speed: 1,
    })
  }

  /** Returns whether a tab or another program is executing the run `id`. */
  isRunLive(id: string): boolean {
    return this.state.incomingRunIds.has(id) || this.state.hostedRunIds.has(id)
  }

  getExecutor(session: RunSession): RunExecutor {
    return session === this.state.session ? 'worker' : this.isRunLive(session.id) ? 'remote' : 'none'
  }

  /** Marks this tab as hosting until `execute` settles. */
  hostWhile(server: ServerConnection | undefined, execute: () => Promise<void>): Promise<void> {
    this.setState({ isHosting: true, isAwaitingInput: false, server })
    return (this.#completion = execute().finally(() => this.setState({ isHosting: false, session: null })))
  }

  /** Stops the hosted run, if any, and resolves when it has ended. */
  async stopRun(): Promise<void> {
    await this.getWorker().sendCommand('stop')
    await this.#completion
  }

  setSession(session: RunSession): void {
    this.setState({ session })
  }

  setAwaitingInput(isAwaitingInput: boolean): void {
    this.setState({ isAwaitingInput })
  }

  setHostedRunIds(hostedRunIds: ReadonlySet<string>): void {
    this.setState({ hostedRunIds })
  }

  setIncomingRunIds(ids: readonly string[]): void {
    if (ids.length > 0 || this.state.incomingRunIds.size > 0) this.setState({ incomingRunIds: new Set(ids) })
  }

  setSpeed(speed: number): void {
    this.setState({ speed })
    if (this.state.isHosting) void this.getWorker().setSpeed(speed)
  }
}

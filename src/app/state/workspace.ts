import { isEqualIgnoringLayout } from '../editing/draft.ts'
import type { ServiceFactories, WorkspaceServices } from '../services/services.ts'
import { AccessSettings } from './access-settings.ts'
import type { Feature } from './feature.ts'
import { Library } from './library.ts'
import { LocalServer } from './local-server.ts'
import { Notices } from './notices.ts'
import { PendingEdits } from './pending-edits.ts'
import type { PlanDocument } from './plan-document.ts'
import { PlanSession, type PlanState } from './plan-session.ts'
import { Registry } from './registry.ts'
import { RunHost } from './run-host.ts'
import { RunSession, type OpenRun } from './run-session.ts'
import { SaveStatus } from './save-status.ts'
import { UserSettings } from './settings.ts'
import { Store } from './store.ts'
import { Tasks } from './tasks.ts'
import { listKnownToolNames } from './tool-list.ts'
import { ToolSettingsStore } from './tool-settings.ts'
import { View } from './view.ts'

interface OpenSessions {
  plans: readonly PlanSession[]
  runs: readonly RunSession[]
  /** The sessions that the page shows and that commands act on. `plan` is null only until the first plan opens. */
  plan: PlanSession | null
  run: RunSession | null
}

type Extension<Instance> = new (workspace: Workspace) => Instance

const EMPTY_DOCUMENT: PlanDocument = { draft: { nodes: [] }, text: '', textIs: 'behind' }

/** The root of the page's state: the open plans and runs, and the stores that they share. */
export class Workspace extends Store<OpenSessions> {
  readonly #lifetime = new AbortController()
  /** Aborted when the workspace is disposed. */
  readonly signal = this.#lifetime.signal
  readonly registry: Registry
  readonly view = new View()
  readonly notices = new Notices()
  readonly tasks = new Tasks()
  readonly settings = new UserSettings(this.signal)
  readonly toolSettings = new ToolSettingsStore(this.signal)
  readonly access = new AccessSettings(this.signal)
  readonly server = new LocalServer()
  readonly library = new Library(() => this.getService('store'))
  readonly saveStatus = new SaveStatus()
  readonly host = new RunHost(() => this.getService('runWorker'))
  readonly pendingEdits = new PendingEdits(this.view, this.notices)
  readonly #instances = new Map<unknown, unknown>()
  readonly #changeListeners = new Set<() => void>()

  constructor(
    private readonly serviceFactories: ServiceFactories,
    features: readonly Feature[] = [],
  ) {
    super({ plans: [], runs: [], plan: null, run: null })
    this.registry = new Registry(features)
    for (const store of [this, this.view, this.settings, this.server, this.library, this.saveStatus, this.host])
      store.subscribe(this.#notifyChange)
    this.host.subscribe(() => this.state.runs.forEach((run) => run.setExecutor(this.host.getExecutor(run))))
    this.toolSettings.subscribe(({ servers }, previous) => {
      if (servers !== previous.servers) for (const plan of this.state.plans) plan.refreshProblems()
    })
    this.activatePlan(this.openPlan('', EMPTY_DOCUMENT))
  }

  get plan(): PlanSession {
    return this.state.plan!
  }

  get run(): RunSession | null {
    return this.state.run
  }

  /** Returns the service `name`, which is created on first use. Throws if the entry does not provide it. */
  getService<Name extends keyof WorkspaceServices>(name: Name): WorkspaceServices[Name] {
    const createService: ServiceFactories[Name] = this.serviceFactories[name]
    if (!createService) throw new Error(`The service "${name}" is not available in this page.`)
    if (!this.#instances.has(name)) this.#instances.set(name, createService())
    return this.#instances.get(name) as WorkspaceServices[Name]
  }

  /** Returns this workspace's instance of `Class`, for state that only some features need. It is created on first use. */
  getExtension<Instance>(Class: Extension<Instance>): Instance {
    if (!this.#instances.has(Class)) this.#instances.set(Class, new Class(this))
    return this.#instances.get(Class) as Instance
  }

  /** Calls `listener` after any change to a session, the view, the settings, the server, the library or the host. */
  readonly subscribeToAll = (listener: () => void): (() => void) => {
    this.#changeListeners.add(listener)
    return () => void this.#changeListeners.delete(listener)
  }

  /** Calls `listener` with each plan session: those that are open now, and each that opens later. */
  observePlans(listener: (plan: PlanSession) => void): void {
    for (const plan of this.state.plans) listener(plan)
    this.subscribe(({ plans }, previous) => {
      for (const plan of plans) if (!previous.plans.includes(plan)) listener(plan)
    })
  }

  findPlan(id: string): PlanSession | undefined {
    return this.state.plans.find((plan) => plan.state.id === id)
  }

  /** Opens a session on `document`, without activating it. */
  openPlan(id: string, document: PlanDocument): PlanSession {
    const plan = new PlanSession(id, document, () => listKnownToolNames(this))
    plan.subscribe((state, previous) => this.#handlePlanChange(plan, state, previous), plan.signal)
    this.setState({ plans: [...this.state.plans, plan] })
    return plan
  }

  activatePlan(plan: PlanSession): void {
    this.setState({ plan })
    this.notices.dismissWhere(({ lifetime }) => lifetime === 'until edited')
  }

  /** Disposes `plan`. Throws if it is the active one. */
  closePlan(plan: PlanSession): void {
    if (plan === this.plan) throw new Error(`Cannot close the active plan "${plan.state.id}": activate another first.`)
    plan.flushUnparsedText()
    plan.dispose()
    this.setState({ plans: this.state.plans.filter((other) => other !== plan) })
  }

  /** Opens a session on `source`, without activating it. */
  openRun(source: OpenRun): RunSession {
    const run = new RunSession(source, this.host.isRunLive(source.history.state.header.id) ? 'remote' : 'none', {
      getPlaybackOptions: () => ({ ...this.host.state, skipsIdleTime: this.view.state.presenting }),
      skipWorkerIdleTime: () => void this.getService('runWorker').skipIdle(),
      onSeek: () => run === this.run && this.view.setShowing('run'),
    })
    run.subscribe(this.#notifyChange)
    this.setState({ runs: [...this.state.runs, run] })
    return run
  }

  activateRun(run: RunSession): void {
    this.setState({ run })
  }

  closeRun(run: RunSession): void {
    run.dispose()
    this.setState({ runs: this.state.runs.filter((other) => other !== run), ...(run === this.run && { run: null }) })
  }

  dispose(): void {
    for (const session of [...this.state.plans, ...this.state.runs]) session.dispose()
    this.#lifetime.abort()
  }

  readonly #notifyChange = (): void => this.#changeListeners.forEach((listener) => listener())

  #handlePlanChange(plan: PlanSession, state: PlanState, previous: PlanState): void {
    if (state.id !== previous.id || state.document !== previous.document)
      this.pendingEdits.followPlanChange(previous, state)
    if (plan === this.plan && state.draft !== previous.draft) {
      this.notices.dismissWhere(({ lifetime }) => lifetime === 'until edited')
      if (!isEqualIgnoringLayout(state.draft, previous.draft)) this.view.setShowing('plan')
    }
    this.#notifyChange()
  }
}

import { createForkState, type ForkRequest } from '../../../analysis/fork/fork.ts'
import { createSoloState } from '../../../analysis/fork/solo.ts'
import type { RunMode } from '../../../core/log/events.ts'
import { compilePlan } from '../../../formats/plan/plan-file.ts'
import { writeRun } from '../../../formats/run-file/run-file.ts'
import type { Json, JsonObject } from '../../../plan/values/json.ts'
import { addBuiltinTools } from '../../../planner/add-builtin-tools.ts'
import type { ProjectStore } from '../../../project/project-store.ts'
import { beginRun, createRunState, resumeRun, type Run } from '../../../runtime/run.ts'
import type { Answer, Ask } from '../../../runtime/tool.ts'
import { withRunLock } from '../storage/run-locks.ts'
import { loadRunState } from './load-run-state.ts'
import { RunControls } from './run-controls.ts'
import { RunPublisher, type RunListener } from './run-publisher.ts'
import { createRunEnvironment, type WorkerConfig } from './worker-config.ts'

export type ForkPoint = Omit<ForkRequest, 'plan'>

export interface NewRunRequest {
  plan: JsonObject
  planId: string
  mode: RunMode
  seed: number
  input?: Json
  pins?: Record<string, Json>
  /** Whether approvals use the plan's simulated answers, as in a forecast, instead of asking the user. */
  unattended?: boolean
}

/** Executes one run at a time, and writes it to `store`. */
export class RunWorker extends RunControls {
  private soloRun: Run | undefined

  constructor(private readonly store: ProjectStore) {
    super()
  }

  start(
    { plan, planId, mode, seed, input, pins, unattended }: NewRunRequest,
    config: WorkerConfig,
    listener: RunListener,
  ): Promise<void> {
    const state = createRunState(compilePlan(plan), { simulate: mode === 'simulated', seed, input, pins })
    const publisher = new RunPublisher(this.store, state, planId, listener)
    const ask = unattended ? undefined : this.createAskHandler(listener)
    return withRunLock(state.header.id, () => this.executeRun(state, beginRun, config, publisher, ask))
  }

  /** Resumes run `runId`. `listener` receives the whole log, because another tab may have appended to it. */
  resume(
    runId: string,
    config: WorkerConfig,
    listener: RunListener,
    initialAnswer?: [node: string, answer: Answer],
  ): Promise<void> {
    return withRunLock(runId, async () => {
      const state = await loadRunState(this.store, runId)
      const planId = (await this.store.getRun(runId))?.planId ?? null
      await (this.logDelivery = listener.onLines(writeRun(state)))
      const askUser = this.createAskHandler(listener)
      const ask: Ask = (question, context) =>
        question.node === initialAnswer?.[0] ? initialAnswer[1] : askUser(question, context)
      await this.executeRun(state, resumeRun, config, new RunPublisher(this.store, state, planId, listener), ask)
    })
  }

  /** Forks run `runId` at `point`. If `edited` is null, the fork uses the plan of the source run. */
  async fork(
    runId: string,
    point: ForkPoint,
    edited: Pick<NewRunRequest, 'plan' | 'planId'> | null,
    config: WorkerConfig,
    listener: RunListener,
  ): Promise<void> {
    const source = await loadRunState(this.store, runId)
    const state = createForkState(source, { ...point, ...(edited && { plan: compilePlan(edited.plan) }) })
    const publisher = new RunPublisher(this.store, state, edited?.planId ?? null, listener)
    const ask = this.createAskHandler(listener)
    return withRunLock(state.header.id, () => this.executeRun(state, beginRun, config, publisher, ask))
  }

  /** Runs `node` of run `runId` in isolation with `params`, and returns the resulting run file. */
  async runSolo(runId: string, node: string, params: Json, config: WorkerConfig): Promise<string> {
    const state = createSoloState(await loadRunState(this.store, runId), node, params)
    const run = (this.soloRun = beginRun(state, addBuiltinTools(createRunEnvironment(config))))
    await run.result
    return writeRun(run.log)
  }

  stopSolo(): void {
    this.soloRun?.stop()
  }
}

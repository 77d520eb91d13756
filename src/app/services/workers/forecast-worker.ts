import { simulateFromRuns } from '../../../analysis/forecast/calibrate.ts'
import { computeForecast, type Forecast } from '../../../analysis/forecast/forecast.ts'
import { compilePlan } from '../../../formats/plan/plan-file.ts'
import type { Simulate } from '../../../plan/schema.ts'
import type { JsonObject } from '../../../plan/values/json.ts'
import type { ProjectStore } from '../../../project/project-store.ts'
import { createAllTools } from '../../../tools/builtins.ts'
import { loadRunState } from './load-run-state.ts'
import { createRunEnvironment, type WorkerConfig } from './worker-config.ts'

export class ForecastWorker {
  private abortController: AbortController | undefined

  constructor(private readonly store: ProjectStore) {}

  /**
   * Runs a forecast. The tools are never called: as in any simulated run, they only determine which calls are retried
   * by default.
   */
  forecast(
    plan: JsonObject,
    runs: number,
    config: WorkerConfig,
    onProgress: (done: number) => void,
  ): Promise<Forecast> {
    this.abortController = new AbortController()
    const tools = createAllTools(createRunEnvironment(config))
    return computeForecast(compilePlan(plan), {
      runs,
      tools,
      signal: this.abortController.signal,
      onProgress: (done) => void onProgress(done),
    })
  }

  cancel(): void {
    this.abortController?.abort()
  }

  async calibrate(runIds: string[]): Promise<Map<string, Simulate>> {
    return simulateFromRuns(await Promise.all(runIds.map((runId) => loadRunState(this.store, runId))))
  }
}

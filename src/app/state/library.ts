import type { ProjectStore } from '../../project/project-store.ts'
import type { StoredPlan, StoredRun } from '../../project/records.ts'
import type { OpenRun } from './run-session.ts'
import { Store } from './store.ts'

/** The stored plans and runs, newest first. */
export class Library extends Store<{ plans: StoredPlan[]; runs: StoredRun[] }> {
  constructor(private readonly getStore: () => ProjectStore) {
    super({ plans: [], runs: [] })
  }

  /** Reloads both lists. If the store is unavailable they are empty, and the next save reports the error. */
  async refresh(): Promise<void> {
    try {
      const [plans, runs] = await Promise.all([this.getStore().listPlans(), this.getStore().listRuns()])
      const fileStems = new Map<string | null, string | undefined>(plans.map(({ id, fileStem }) => [id, fileStem]))
      for (const run of runs) run.name ||= fileStems.get(run.planId) ?? ''
      this.setState({
        plans: plans.toSorted((a, b) => b.updated - a.updated),
        runs: runs.toSorted((a, b) => b.started.localeCompare(a.started)),
      })
    } catch {
      this.setState({ plans: [], runs: [] })
    }
  }

  /** Returns the name of the run's plan, or else the stem of that plan's file name. */
  getRunTitle({ history, planId }: OpenRun): string | undefined {
    return history.state.header.plan.name ?? this.state.plans.find(({ id }) => id === planId)?.fileStem
  }
}

import { jsonEquals, type Json, type JsonObject } from '../../../plan/values/json.ts'
import type { StoredRun } from '../../../project/records.ts'
import { omitLayout, type Draft } from '../../editing/draft.ts'
import { t } from '../../ui/i18n/translate.ts'
import { startRun } from '../runs/run-commands.ts'
import { loadStoredRun } from '../runs/run-files.ts'
import { Store } from '../store.ts'
import type { Workspace } from '../workspace.ts'
import { summarizeRun, type RowSummary } from './row-summary.ts'

export interface BatchRow extends RowSummary {
  input: Json
  /** The draft and the pins that the run used. */
  draft: Draft
  pins: JsonObject
}

/** Returns whether `draft` or the current pins differ from those that `row` was run with. */
export function isRowOutdated({ plan }: Workspace, row: BatchRow, draft: Draft): boolean {
  return !jsonEquals(omitLayout(row.draft), omitLayout(draft)) || !jsonEquals(row.pins, plan.getActivePins())
}

/** The results of running a plan on each of its saved inputs. */
export class InputBatch extends Store<{ planId: string; rows: readonly BatchRow[]; busy: boolean }> {
  constructor(private readonly workspace: Workspace) {
    super({ planId: '', rows: [], busy: false })
    // The library is reloaded whenever any tab starts, ends or deletes a run.
    workspace.library.subscribe(({ runs }, previous) => this.syncRows(runs, previous.runs))
  }

  /** Runs `inputs` sequentially. Each run is stored in the history like any other. */
  async runBatch(inputs: readonly Json[]): Promise<void> {
    const { workspace } = this
    this.setState({ planId: workspace.plan.state.id, rows: [], busy: true })
    for (const input of inputs) {
      const previousRun = workspace.run
      await startRun(workspace, { input, unattended: true })
      const { run } = workspace
      if (!run || run === previousRun) break
      const row = { ...summarizeRun(run.log), input, draft: run.state.draft!, pins: run.log.header.pins ?? {} }
      this.setState({ rows: [...this.state.rows, row] })
      // Stops if the plan was replaced while the dialog was open: the remaining inputs must not run on the new plan.
      if (!this.state.busy || isRowOutdated(workspace, row, workspace.plan.state.draft)) break
    }
    this.setState({ busy: false })
  }

  cancelBatch(): void {
    if (this.state.busy) void this.workspace.host.stopRun()
    this.setState({ busy: false })
  }

  private syncRows(runs: readonly StoredRun[], previousRuns: readonly StoredRun[]): void {
    for (const { runId, status, duration } of this.state.rows) {
      const storedRun = runs.find(({ id }) => id === runId)
      if (storedRun && (storedRun.status !== status || storedRun.duration !== duration))
        this.refreshRow(runId).catch(this.workspace.notices.createErrorReporter(t('runs.cannotShow')))
      else if (!storedRun && previousRuns.some(({ id }) => id === runId))
        this.setState({ rows: this.state.rows.filter((row) => row.runId !== runId) })
    }
  }

  private async refreshRow(runId: string): Promise<void> {
    const summary = summarizeRun(await loadStoredRun(this.workspace, runId))
    this.setState({ rows: this.state.rows.map((row) => (row.runId === runId ? { ...row, ...summary } : row)) })
  }
}

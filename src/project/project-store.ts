import type { StoredDebugSettings, StoredPlan, StoredRun } from './records.ts'

/** A run that another program sent through the local server. */
export type IngestedRun = StoredRun & Required<Pick<StoredRun, 'sent'>>

/**
 * Persistent storage for a project's plans, debug settings and runs. Several clients may use one store at the same
 * time. Lists are in no particular order.
 */
export interface ProjectStore {
  listPlans(): Promise<StoredPlan[]>
  getPlan(id: string): Promise<StoredPlan | undefined>
  /**
   * Saves `plan`. Resolves to false without saving if the stored revision is already `plan.revision` or higher. A plan
   * with a `file` is always saved.
   */
  savePlan(plan: StoredPlan): Promise<boolean>
  deletePlan(id: string): Promise<void>

  getDebugSettings(planId: string): Promise<StoredDebugSettings | undefined>
  saveDebugSettings(settings: StoredDebugSettings): Promise<void>

  listRuns(): Promise<StoredRun[]>
  getRun(id: string): Promise<StoredRun | undefined>
  /** Returns, in order, the chunks of the run's file that start at line `firstSeq` or later. The header is line 0. */
  readRunLines(id: string, firstSeq?: number): Promise<string[]>
  /**
   * Atomically saves `run` and the chunk `text`, whose first line is `firstSeq`. Rejects if a chunk already starts
   * there, so only the first of two concurrent writers of a run succeeds.
   */
  appendRunLines(run: StoredRun, firstSeq: number, text: string): Promise<void>
  /**
   * Saves only the lines of `text` that are new, because every client receives the same lines. A different
   * `run.sent.revision` replaces all stored lines. Does nothing if lines before `firstSeq` are missing.
   */
  mergeIngestedLines(run: IngestedRun, firstSeq: number, text: string): Promise<void>
  deleteRun(id: string): Promise<void>
}

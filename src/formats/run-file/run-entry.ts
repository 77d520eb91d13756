import { readPlan } from '../plan/plan-file.ts'
import type { ImportedRun, ImportEntry } from '../shared/import-entry.ts'
import { createVerbatimMessage } from '../../plan/messages/common-messages.ts'

/** Creates the entry for a run. Its `readPlan` returns the plan in the run's header. */
export function createRunEntry(title: string, read: () => ImportedRun): ImportEntry {
  let imported: ImportedRun | undefined
  const run = (): ImportedRun => (imported ??= read())
  return {
    title,
    readRun: run,
    readPlan: (options) => ({
      ...readPlan(run().state.header.plan, options),
      changes: run().changes.map(createVerbatimMessage),
    }),
  }
}

import { openDB, type DBSchema, type IDBPDatabase } from 'idb'
import type { IngestedRun, ProjectStore } from '../../../project/project-store.ts'
import type { StoredDebugSettings, StoredPlan, StoredRun } from '../../../project/records.ts'

interface Schema extends DBSchema {
  plans: { key: string; value: StoredPlan }
  marks: { key: string; value: StoredDebugSettings }
  runs: { key: string; value: StoredRun }
  /** Chunks of a run file, each keyed by the `seq` of its first line. */
  lines: { key: [run: string, seq: number]; value: string }
}

const SCHEMA_VERSION = 1

function getLineKeyRange(runId: string, firstSeq = 0): IDBKeyRange {
  return IDBKeyRange.bound([runId, firstSeq], [runId, Infinity])
}

/** The `ProjectStore` in the browser's IndexedDB. It connects on first use. */
export class IndexedDbStore implements ProjectStore {
  private connection: Promise<IDBPDatabase<Schema>> | undefined

  constructor(private readonly databaseName = 'dagscope') {}

  async listPlans(): Promise<StoredPlan[]> {
    return (await this.connect()).getAll('plans')
  }

  async getPlan(id: string): Promise<StoredPlan | undefined> {
    return (await this.connect()).get('plans', id)
  }

  async savePlan(plan: StoredPlan): Promise<boolean> {
    const transaction = (await this.connect()).transaction('plans', 'readwrite')
    // Write first and roll back if stale, so that cloning a large plan and deserializing the stored one are separate
    // tasks.
    const isStale = transaction.store
      .get(plan.id)
      .then((stored) => !plan.file && (stored?.revision ?? 0) >= plan.revision)
    const rollback = isStale.then((stale) => stale && transaction.abort())
    try {
      await Promise.all([rollback, transaction.store.put(plan), transaction.done])
      return true
    } catch (error) {
      if (await isStale) return false
      throw error
    }
  }

  async deletePlan(id: string): Promise<void> {
    await (await this.connect()).delete('plans', id)
  }

  async getDebugSettings(planId: string): Promise<StoredDebugSettings | undefined> {
    return (await this.connect()).get('marks', planId)
  }

  async saveDebugSettings(settings: StoredDebugSettings): Promise<void> {
    await (await this.connect()).put('marks', settings)
  }

  async listRuns(): Promise<StoredRun[]> {
    return (await this.connect()).getAll('runs')
  }

  async getRun(id: string): Promise<StoredRun | undefined> {
    return (await this.connect()).get('runs', id)
  }

  async readRunLines(id: string, firstSeq = 0): Promise<string[]> {
    return (await this.connect()).getAll('lines', getLineKeyRange(id, firstSeq))
  }

  async appendRunLines(run: StoredRun, firstSeq: number, text: string): Promise<void> {
    const transaction = (await this.connect()).transaction(['runs', 'lines'], 'readwrite', {
      durability: run.mode === 'real' ? 'strict' : 'relaxed',
    })
    await Promise.all([
      transaction.objectStore('lines').add(text, [run.id, firstSeq]),
      transaction.objectStore('runs').put(run),
      transaction.done,
    ])
  }

  async mergeIngestedLines(run: IngestedRun, firstSeq: number, text: string): Promise<void> {
    const transaction = (await this.connect()).transaction(['runs', 'lines'], 'readwrite', { durability: 'relaxed' })
    const [runs, lines] = [transaction.objectStore('runs'), transaction.objectStore('lines')]
    const { sent } = (await runs.get(run.id)) ?? {}
    const storedLineCount = sent?.revision === run.sent.revision ? sent.lines : 0
    if (storedLineCount < firstSeq || storedLineCount >= run.sent.lines) return
    const overlap = storedLineCount - firstSeq
    const newText =
      overlap === 0
        ? text
        : text
            .split(/(?<=\n)/)
            .slice(overlap)
            .join('')
    await Promise.all([
      storedLineCount === 0 && lines.delete(getLineKeyRange(run.id)),
      lines.put(newText, [run.id, storedLineCount]),
      runs.put(run),
      transaction.done,
    ])
  }

  async deleteRun(id: string): Promise<void> {
    const transaction = (await this.connect()).transaction(['runs', 'lines'], 'readwrite')
    await Promise.all([
      transaction.objectStore('lines').delete(getLineKeyRange(id)),
      transaction.objectStore('runs').delete(id),
      transaction.done,
    ])
  }

  private connect(): Promise<IDBPDatabase<Schema>> {
    return (this.connection ??= openDB<Schema>(this.databaseName, SCHEMA_VERSION, {
      upgrade(database) {
        database.createObjectStore('plans', { keyPath: 'id' })
        database.createObjectStore('marks', { keyPath: 'planId' })
        database.createObjectStore('runs', { keyPath: 'id' })
        database.createObjectStore('lines')
      },
    }))
  }
}

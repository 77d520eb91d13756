import { EventEmitter, once } from 'node:events'
import { HTTPException } from 'hono/http-exception'
import type { IngestUpdate } from '../../../project/ingest-update.ts'
import { formatMegabytes } from '../../../plan/values/limits.ts'

export const MAX_BUFFERED_BYTES: number = 256 * 2 ** 20
const MAX_BUFFERED_RUNS = 1000

/** A run received from another process. */
export interface IngestedRun {
  /** Returns the lines of the run file received so far. */
  getLines(): readonly string[]
  /** Changes when the lines that `getLines` returned earlier become invalid. */
  readonly revision: string
  bytes: number
  /** Whether more data is expected. */
  live: boolean
}

interface BufferEntry {
  run: IngestedRun
  /** The buffer's `version` when this run last changed. */
  version: number
  idleTimer?: NodeJS.Timeout | undefined
}

/** Buffers received runs in memory until pages fetch them. When it is full, it evicts the oldest finished runs. */
export class IngestBuffer {
  /** Ordered by last change, oldest first. */
  private readonly entries = new Map<string, BufferEntry>()
  private readonly changes = new EventEmitter().setMaxListeners(0)
  private version = 0

  get(id: string): IngestedRun | undefined {
    return this.entries.get(id)?.run
  }

  /** Evicts finished runs other than `id` until `bytes` more bytes fit. Throws a 413 error if they still do not fit. */
  ensureCapacity(id: string, bytes: number): void {
    let totalBytes = [...this.entries.values()].reduce((sum, { run }) => sum + run.bytes, bytes)
    const hasCapacity = (): boolean =>
      totalBytes <= MAX_BUFFERED_BYTES && (this.entries.has(id) || this.entries.size < MAX_BUFFERED_RUNS)
    for (const [otherId, { run }] of this.entries) {
      if (hasCapacity()) return
      if (run.live || otherId === id) continue
      this.entries.delete(otherId)
      totalBytes -= run.bytes
    }
    if (!hasCapacity())
      throw new HTTPException(413, {
        message: `The server buffers at most ${MAX_BUFFERED_RUNS} runs and ${formatMegabytes(MAX_BUFFERED_BYTES)} in total.`,
      })
  }

  /**
   * Stores `run` and notifies waiting clients. A live run is marked as ended after `idleTimeoutMs` without a change.
   */
  recordChange(id: string, run: IngestedRun, idleTimeoutMs: number): void {
    clearTimeout(this.entries.get(id)?.idleTimer)
    const markEnded = (): void => this.recordChange(id, Object.assign(run, { live: false }), idleTimeoutMs)
    this.entries.delete(id)
    this.entries.set(id, {
      run,
      version: ++this.version,
      idleTimer: run.live ? setTimeout(markEnded, idleTimeoutMs).unref() : undefined,
    })
    this.changes.emit('change')
  }

  /** Resolves when `version` is greater than `afterVersion`. */
  async waitForChange(afterVersion: number, signal: AbortSignal): Promise<void> {
    if (this.version <= afterVersion) await once(this.changes, 'change', { signal })
  }

  getUpdatesSince(afterVersion: number): IngestUpdate {
    const entries = [...this.entries]
    return {
      version: this.version,
      changed: entries.filter(([, { version }]) => version > afterVersion).map(([id]) => id),
      live: entries.filter(([, { run }]) => run.live).map(([id]) => id),
    }
  }
}

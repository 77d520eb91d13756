import type { RunState } from '../../../core/log/run-state.ts'
import { toStoredRun } from '../../../project/records.ts'
import { describeStorageError } from '../../services/storage/storage-error.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'
import { IncrementalRunReader } from './incremental-reader.ts'

export type IngestFetch = (path: string, signal?: AbortSignal) => Promise<Response>

/** Downloads one ingested run from the local server incrementally, and stores it in the run history. */
export class IncomingRun {
  state!: RunState
  /**
   * Differs from the sender's `id` if the browser already stores a local run with that id, which must not be
   * overwritten.
   */
  storedId: string
  private reader = new IncrementalRunReader(() => {})
  private revision = ''
  private lineCount = 0

  constructor(
    private readonly workspace: Workspace,
    private readonly id: string,
    private readonly fetchPath: IngestFetch,
  ) {
    this.storedId = id
  }

  /** Fetches, folds and stores the lines that have not been received yet. Returns whether there were any. */
  async fetchNewLines(): Promise<boolean> {
    const response = await this.fetchPath(
      `/${encodeURIComponent(this.id)}?revision=${this.revision}&from=${this.lineCount}`,
    )
    let text = await response.text()
    if (!response.ok) throw new Error(text)
    if (!text) return false
    const revision = response.headers.get('revision')!
    if (revision !== this.revision) text = await this.resetToRevision(revision, text)
    this.reader.push(text)
    this.state = await this.reader.finish()
    const { header, status, time, events } = this.state
    const firstLineIndex = this.lineCount
    this.lineCount = events.length + 1
    const run = { ...toStoredRun(header, null, status, time), sent: { revision, lines: this.lineCount } }
    await this.workspace
      .getService('store')
      .mergeIngestedLines(run, firstLineIndex, text)
      .catch((error: unknown) =>
        this.workspace.notices.show({
          severity: 'error',
          title: t('runs.saveFailed'),
          lines: [describeStorageError(error)],
        }),
      )
    return true
  }

  private async resetToRevision(revision: string, text: string): Promise<string> {
    this.revision = revision
    this.lineCount = 0
    this.reader = new IncrementalRunReader(() => {})
    const existingRun = await this.workspace
      .getService('store')
      .getRun(this.id)
      .catch(() => undefined)
    this.storedId = existingRun && !existingRun.sent ? `${this.id}-sent` : this.id
    if (this.storedId === this.id) return text
    return text.replace(/^[^\n]*/, (header) => JSON.stringify({ ...JSON.parse(header), id: this.storedId }))
  }
}

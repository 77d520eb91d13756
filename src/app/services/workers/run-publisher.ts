import type { RunState } from '../../../core/log/run-state.ts'
import { RunWriter } from '../../../formats/run-file/run-file.ts'
import type { ProjectStore } from '../../../project/project-store.ts'
import { toStoredRun } from '../../../project/records.ts'
import type { RunStore } from '../../../runtime/session.ts'
import { describeStorageError } from '../storage/storage-error.ts'

/** About one frame, which is the page's maximum render rate. */
const BATCH_MS = 16
/** Backpressure threshold: the run waits while more characters than this are queued for the page. */
const MAX_UNSENT_LENGTH = 1_000_000

export interface RunListener {
  /** Receives the next lines of the run file. The next batch is sent after the returned promise resolves. */
  onLines(text: string): void | Promise<void>
  /** Reports whether a question to the user is open, which limits a simulated run to real time. */
  onAskingChange(isAsking: boolean): void
  /** Reports that a simulated run could not be stored. The run continues, because repeating it has no side effects. */
  onSaveError(message: string): void
}

/** Writes a run to `store`, and sends the same lines to the page in batches. */
export class RunPublisher implements RunStore {
  private readonly writer = new RunWriter()
  private unsentText = ''
  private unsavedText = ''
  /** The `seq` of the first line that is not stored yet. */
  private nextSeq: number
  private timer: ReturnType<typeof setTimeout> | undefined
  private sending: Promise<void> | undefined
  private saving: Promise<void> = Promise.resolve()

  constructor(
    private readonly store: ProjectStore,
    private readonly state: RunState,
    private readonly planId: string | null,
    private readonly listener: RunListener,
  ) {
    this.nextSeq = state.events.length + 1
  }

  begin(): Promise<void> | void {
    this.nextSeq = 0
    return this.write(this.writer.header(this.state.header))
  }

  append(events: RunState['events']): Promise<void> | void {
    return this.write(events.map((event) => this.writer.event(event)).join(''))
  }

  /** Flushes the buffers, and resolves when the page has received every line. */
  async close(): Promise<void> {
    this.flush()
    await Promise.allSettled([this.saving, this.sending])
  }

  private write(text: string): Promise<void> | void {
    this.unsentText += text
    this.unsavedText += text
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS)
    const saving = this.state.header.mode === 'real' ? this.save() : undefined
    return this.unsentText.length > MAX_UNSENT_LENGTH ? this.waitForListener(saving) : saving
  }

  private async waitForListener(saving: Promise<void> | undefined): Promise<void> {
    await saving
    await this.close()
  }

  private async send(): Promise<void> {
    try {
      while (this.unsentText) {
        const text = this.unsentText
        this.unsentText = ''
        await this.listener.onLines(text)
      }
    } finally {
      this.sending = undefined
    }
  }

  private flush(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    if (this.unsentText) this.sending ??= this.send()
    if (this.unsavedText) this.save().catch((error: Error) => this.listener.onSaveError(error.message))
  }

  /** Stores the buffered lines. Writes are chained, so that a failed write leaves no gap in the stored log. */
  private save(): Promise<void> {
    const { state, unsavedText, nextSeq } = this
    const run = toStoredRun(state.header, this.planId, state.status, state.time)
    this.unsavedText = ''
    this.nextSeq = state.events.length + 1
    return (this.saving = this.saving.then(() =>
      this.store
        .appendRunLines(run, nextSeq, unsavedText)
        .catch((error: unknown) => Promise.reject(new Error(describeStorageError(error)))),
    ))
  }
}

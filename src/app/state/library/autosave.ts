import type { StoredFile, StoredPlan } from '../../../project/records.ts'
import { generateId } from '../../services/generate-id.ts'
import { describeStorageError } from '../../services/storage/storage-error.ts'
import { t } from '../../ui/i18n/translate.ts'
import { yieldToEventLoop } from '../../ui/time-slicing.ts'
import type { PlanDocument } from '../plan-document.ts'
import type { PlanSession, PlanState } from '../plan-session.ts'
import type { Workspace } from '../workspace.ts'
import { stashPlan } from './stashed-plans.ts'

const RETRY_INTERVAL_MS = 2000

interface PlanWrite {
  document: PlanDocument
  file?: StoredFile | undefined
}

/** Writes every edit of an open plan to the project store. */
export class Autosave {
  /** The version of each plan that this tab last loaded or saved, by plan id. */
  private readonly savedPlans = new Map<string, PlanWrite & { revision: number }>()
  /** The latest unwritten change to each record, by plan id. `null` deletes the record. */
  private readonly pendingWrites = new Map<string, PlanWrite | null>()
  private queue: Promise<void> = Promise.resolve()
  private retryTimer: ReturnType<typeof setTimeout> | undefined

  constructor(private readonly workspace: Workspace) {}

  start(): void {
    const { workspace, pendingWrites } = this
    const { saveStatus, signal } = workspace
    workspace.observePlans((plan) => {
      this.queueIfChanged(plan.state)
      plan.subscribe((state, previous) => {
        // When a plan continues as a copy, its unsaved edits are written under the new id only.
        if (state.id !== previous.id) pendingWrites.delete(previous.id)
        if (state.id !== previous.id || state.document !== previous.document) this.queueIfChanged(state)
      })
    })
    const flushTyping = (): void => workspace.state.plans.forEach((plan) => plan.flushUnparsedText())
    const warnIfUnsaved = (event: Event): void => {
      flushTyping()
      if (saveStatus.state.storageError || saveStatus.hasUnsavedFileEdits()) event.preventDefault()
    }
    const stashPendingWrites = (): void => {
      flushTyping()
      for (const [id, write] of pendingWrites) if (write) stashPlan(this.createRecord(id, write), generateId())
    }
    addEventListener('beforeunload', warnIfUnsaved, { signal })
    addEventListener('pagehide', stashPendingWrites, { signal })
  }

  /** Records that the store has `document` at `revision`. Revision 0 means that it is not stored until it is edited. */
  markSaved(id: string, revision: number, document: PlanDocument, file?: StoredFile): void {
    this.savedPlans.set(id, { revision, document, file })
  }

  /** Stores `plan` if it is an unsaved example. Call it when user data, such as a breakpoint, is attached to it. */
  persistExample(plan: PlanSession): void {
    const { id, document } = plan.state
    if (this.savedPlans.get(id)?.revision !== 0) return
    this.savedPlans.delete(id)
    this.queueWrite(id, { document })
  }

  /** Queues `write` for the record `id`. It is retried until it succeeds or a later write for `id` replaces it. */
  queueWrite(id: string, write: PlanWrite | null): void {
    this.pendingWrites.set(id, write)
    this.scheduleFlush()
  }

  getPendingDocument(id: string): PlanDocument | undefined {
    return this.pendingWrites.get(id)?.document
  }

  waitForPendingWrites(): Promise<void> {
    return this.queue
  }

  private queueIfChanged({ id, document }: PlanState): void {
    const isChanged = this.pendingWrites.has(id) || this.savedPlans.get(id)?.document !== document
    if (isChanged && !this.workspace.saveStatus.isFilePlan(id)) this.queueWrite(id, { document })
  }

  private scheduleFlush(): void {
    // Defers the write to a later task, because editing a large plan already makes the current task long.
    this.queue = this.queue.then(yieldToEventLoop).then(() => this.flushWrites())
  }

  private async flushWrites(): Promise<void> {
    const { workspace, pendingWrites } = this
    clearTimeout(this.retryTimer)
    const documents: PlanDocument[] = []
    let message: string | undefined
    for (const [id, write] of pendingWrites)
      try {
        await (write ? this.writeRecord(id, write) : workspace.getService('store').deletePlan(id))
        if (pendingWrites.get(id) === write) pendingWrites.delete(id)
      } catch (error) {
        message = describeStorageError(error)
        if (write) documents.push(write.document)
      }
    if (message !== undefined && !workspace.signal.aborted)
      this.retryTimer = setTimeout(() => this.scheduleFlush(), RETRY_INTERVAL_MS)
    workspace.saveStatus.setStorageError(message !== undefined && documents.length > 0 ? { message, documents } : null)
  }

  private createRecord(id: string, { document, file }: PlanWrite): StoredPlan {
    const revision = file ? 1 : (this.savedPlans.get(id)?.revision ?? 0) + 1
    return { id, ...document, revision, updated: Date.now(), ...(file && { file }) }
  }

  private async writeRecord(id: string, write: PlanWrite): Promise<void> {
    const store = this.workspace.getService('store')
    const record = this.createRecord(id, write)
    if (write.file) return void (await store.savePlan(record))
    const { document } = write
    const savedPlan = this.savedPlans.get(id)
    if (savedPlan?.document === document) return
    // A file's record is reserved for the tabs that sync that file, which would overwrite this edit.
    if (!savedPlan?.file && (await store.savePlan(record))) this.markSaved(id, record.revision, document)
    else this.saveAsCopy(id, document, savedPlan?.file)
  }

  private saveAsCopy(id: string, document: PlanDocument, file: StoredFile | undefined): void {
    const { workspace } = this
    const plan = workspace.findPlan(id)
    if (plan) plan.continueAsCopy(generateId())
    else this.queueWrite(generateId(), { document })
    workspace.notices.show(
      file
        ? {
            severity: 'info',
            title: t('library.savedAsCopy', { name: file.name }),
          }
        : {
            severity: 'info',
            title: t('library.changedInOtherTab'),
            lines: [t('library.bothVersionsKept')],
          },
    )
  }
}

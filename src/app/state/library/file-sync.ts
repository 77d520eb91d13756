import { decodeFile, restoreBom } from '../../../formats/shared/file-encoding.ts'
import type { StoredFile } from '../../../project/records.ts'
import { omitLayout } from '../../editing/draft.ts'
import { generateId } from '../../services/generate-id.ts'
import { openTabChannel } from '../../services/tab-channel.ts'
import { t } from '../../ui/i18n/translate.ts'
import { checkDraft } from '../check-draft.ts'
import { getDocumentTextAsync } from '../editing/document-text.ts'
import { reportIfPlanHasKeys } from '../editing/inline-keys.ts'
import { editText, getDocumentText, replaceText } from '../editing/plan-text.ts'
import type { PlanDocument } from '../plan-document.ts'
import type { PlanState } from '../plan-session.ts'
import type { FilePlan } from '../save-status.ts'
import type { Workspace } from '../workspace.ts'
import { Autosave } from './autosave.ts'
import { readChangedFile, writeFile } from './file-requests.ts'

/** The file is polled with short requests, because all tabs share the browser's limit of six connections per server. */
const POLL_INTERVAL_MS = 400

/**
 * Synchronizes a plan with the file of `dagscope open`. One loop reads the file and then writes any edit, so every
 * failure is retried. The server rejects a write over a version that this tab has not read.
 */
export class FileSync {
  private readonly notifyOtherTabs: (etag: string) => void
  private wakeLoop = (): void => {}
  /** The last document that was not written because it contains an API key. */
  private blockedDocument: PlanDocument | undefined

  /** `file.etag` identifies the version that the plan is based on. */
  constructor(
    private readonly workspace: Workspace,
    private readonly planId: string,
    private file: StoredFile,
  ) {
    this.notifyOtherTabs = openTabChannel<string>('dagscope-file', workspace.signal, () => this.wakeLoop())
  }

  private get filePlan(): FilePlan {
    return this.workspace.saveStatus.state.filePlan!
  }

  start(document: PlanDocument): void {
    const { workspace, planId, file } = this
    const filePlan = { planId, name: file.name, path: file.path, document, backupId: generateId() }
    workspace.saveStatus.setFilePlan({ ...filePlan, savedDocument: undefined, error: undefined })
    if (file.isUnsaved) this.setDocument(document)
    else this.markSaved(document, file.etag)
    workspace.observePlans((plan) => {
      const adoptDocument = ({ id, document: current }: PlanState): void => {
        if (id === planId && current !== this.filePlan.document) this.setDocument(current)
      }
      adoptDocument(plan.state)
      plan.subscribe(adoptDocument)
    })
    for (const type of ['focus', 'blur', 'visibilitychange'])
      addEventListener(type, () => this.wakeLoop(), { signal: workspace.signal })
    void this.runLoop()
  }

  private async runLoop(): Promise<void> {
    while (!this.workspace.signal.aborted) {
      const wakeSignal = new Promise<void>((resolve) => (this.wakeLoop = resolve))
      let error: string | undefined
      try {
        await this.pullChanges()
        await this.pushChanges()
      } catch (caughtError) {
        error = (caughtError as Error).message
      }
      if (error !== this.filePlan.error) this.updateFilePlan({ error })
      setTimeout(this.wakeLoop, POLL_INTERVAL_MS)
      await wakeSignal
    }
  }

  private updateFilePlan(fields: Partial<FilePlan>): void {
    this.workspace.saveStatus.setFilePlan({ ...this.filePlan, ...fields })
  }

  private setDocument(document: PlanDocument): void {
    this.updateFilePlan({ document })
    const backup = this.workspace.saveStatus.hasUnsavedFileEdits()
      ? { document, file: { ...this.file, isUnsaved: true } }
      : null
    this.workspace.getExtension(Autosave).queueWrite(this.filePlan.backupId, backup)
  }

  private markSaved(savedDocument: PlanDocument, etag: string): void {
    this.file = { ...this.file, etag, isUnsaved: false }
    this.updateFilePlan({ savedDocument })
    this.workspace.getExtension(Autosave).queueWrite(this.planId, { document: savedDocument, file: this.file })
    this.setDocument(this.filePlan.document)
  }

  /** Applies the file's changes as an edit, so that one undo restores the page's version. */
  private async pullChanges(): Promise<void> {
    const { name, path, etag } = this.file
    const version = await readChangedFile(this.workspace, path, etag)
    if (!version) return
    const text = restoreBom(decodeFile(name, version.bytes), version.bytes)
    const plan = this.workspace.findPlan(this.planId)
    plan?.flushUnparsedText()
    const { document } = this.filePlan
    if (text !== getDocumentText(document)) {
      if (this.workspace.saveStatus.hasUnsavedFileEdits()) this.keepConflictingVersion()
      if (plan) editText(plan, text)
      else this.setDocument({ ...replaceText(document, text), autoLayout: document.autoLayout })
    }
    this.markSaved(this.filePlan.document, version.etag)
  }

  /** Switches to a new `backupId`, so that the backup under the previous id stays in the library. */
  private keepConflictingVersion(): void {
    this.updateFilePlan({ backupId: generateId() })
    this.workspace.notices.show({
      severity: 'info',
      lifetime: 'until dismissed',
      title: t('library.changedOnDisk', { name: this.file.name }),
      lines: [t('library.localVersionKept')],
    })
  }

  private async pushChanges(): Promise<void> {
    const { document } = this.filePlan
    if (
      !this.workspace.saveStatus.hasUnsavedFileEdits() ||
      document.textIs === 'broken' ||
      document === this.blockedDocument
    )
      return
    if (checkDraft(omitLayout(document.draft)).problems.some(({ code }) => code === 'key_in_plan')) {
      this.blockedDocument = document
      return void reportIfPlanHasKeys(this.workspace)
    }
    const etag = await writeFile(
      this.workspace,
      this.file.path,
      this.file.etag,
      await getDocumentTextAsync(this.workspace, document),
    )
    if (etag === undefined) return this.wakeLoop()
    this.markSaved(document, etag)
    this.notifyOtherTabs(etag)
  }
}

import type { PlanDocument } from './plan-document.ts'
import { Store } from './store.ts'

/** The plan that this tab saves to the file of `dagscope open`. */
export interface FilePlan {
  planId: string
  name: string
  path: string
  /** The page's version of the plan. It is retained while another plan is open. */
  document: PlanDocument
  /** The version known to be in the file, or undefined if the page has not loaded it. */
  savedDocument: PlanDocument | undefined
  /** The record id under which the browser stores `document` until it is written to the file. */
  backupId: string
  /** The current read or write error, if any. */
  error: string | undefined
}

interface SaveState {
  filePlan: FilePlan | null
  /** Set while writing `documents` to the browser's database fails. */
  storageError: { message: string; documents: readonly PlanDocument[] } | null
}

export class SaveStatus extends Store<SaveState> {
  constructor() {
    super({ filePlan: null, storageError: null })
  }

  isFilePlan(planId: string): boolean {
    return this.state.filePlan?.planId === planId
  }

  hasUnsavedFileEdits(): boolean {
    const { filePlan } = this.state
    return filePlan !== null && filePlan.document !== filePlan.savedDocument
  }

  setFilePlan(filePlan: FilePlan): void {
    this.setState({ filePlan })
  }

  setStorageError(storageError: SaveState['storageError']): void {
    this.setState({ storageError })
  }
}

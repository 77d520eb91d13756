import type { EntryListing } from '../../../formats/entry-reader.ts'
import type { Format } from '../../../formats/registry.ts'
import type { FileReaderHandle } from '../../services/services.ts'
import { Store } from '../store.ts'

export interface ImportBatch extends EntryListing, FileReaderHandle {
  name: string
  format: Format
}

interface ImportBatchState {
  batch?: ImportBatch
  /** The index of the opened entry. */
  current?: number | undefined
  isChooserOpen?: boolean
}

/** The last imported file that had several plans or traces. */
export class ImportBatchStore extends Store<ImportBatchState> {
  constructor() {
    super({})
  }

  setBatch(batch: ImportBatch): void {
    this.state.batch?.close?.()
    this.setState({ batch, current: undefined, isChooserOpen: true })
  }

  setCurrentEntry(index: number): void {
    this.setState({ current: index })
  }

  setChooserOpen(isChooserOpen: boolean): void {
    this.setState({ isChooserOpen })
  }
}

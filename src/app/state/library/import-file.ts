import { EntryReader } from '../../../formats/entry-reader.ts'
import { DETECTION_HEAD_BYTES, recognise } from '../../../formats/recognise.ts'
import { getFormatLabel, getSizeLimit } from '../../../formats/registry.ts'
import { createFileDecoder, decodeFileHead } from '../../../formats/shared/file-encoding.ts'
import { describeProblem, isError } from '../../../plan/problem.ts'
import { formatMegabytes } from '../../../plan/values/limits.ts'
import { getChildNodes } from '../../editing/draft.ts'
import type { FileReaderHandle } from '../../services/services.ts'
import { t, translateMessage } from '../../ui/i18n/translate.ts'
import { openRunFile } from '../runs/run-files.ts'
import type { Workspace } from '../workspace.ts'
import { ImportBatchStore, type ImportBatch } from './import-batch.ts'
import { openDraft } from './open-plan.ts'

/** Files larger than this are parsed in a worker. */
const WORKER_THRESHOLD_BYTES = 50_000

/**
 * Opens a plan, a run or a trace, or shows the chooser if `file` has several. If `isVerbatim` is set, `name` is not
 * used as a title.
 */
export async function importFile(workspace: Workspace, file: Blob, name: string, isVerbatim: boolean): Promise<void> {
  const format = recognise(decodeFileHead(await readHead(file)))
  const limit = getSizeLimit(format)
  if (file.size > limit) throw new Error(t('common.tooLarge', { limit: formatMegabytes(limit) }))
  workspace.notices.clear()
  if (format === 'run') return openRunFile(workspace, readTextChunks(file), file.size)
  const readerHandle: FileReaderHandle =
    file.size > WORKER_THRESHOLD_BYTES ? workspace.getService('fileReaderFactory')() : { reader: new EntryReader() }
  try {
    const listing = await workspace.tasks.runWithProgress(t('files.reading'), () =>
      readerHandle.reader.read(file, name, format),
    )
    const batch = { name, format, ...listing, ...readerHandle }
    if (listing.titles.length > 1) workspace.getExtension(ImportBatchStore).setBatch(batch)
    else await openEntry(workspace, batch, 0, isVerbatim ? undefined : getFileStem(name))
  } finally {
    if (workspace.getExtension(ImportBatchStore).state.batch?.reader !== readerHandle.reader) readerHandle.close?.()
  }
}

export async function openBatchEntry(workspace: Workspace, index: number): Promise<void> {
  const batch = workspace.getExtension(ImportBatchStore).state.batch!
  workspace.notices.clear()
  await openEntry(workspace, batch, index, `${getFileStem(batch.name)} #${index + 1}`)
  workspace.getExtension(ImportBatchStore).setCurrentEntry(index)
}

/**
 * Opens the entry at `index`. An invalid plan opens with its errors marked. Throws, and changes no state, if an invalid
 * plan has no nodes.
 */
async function openEntry(
  workspace: Workspace,
  { format, titles, reader }: ImportBatch,
  index: number,
  fileStem: string | undefined,
): Promise<void> {
  const title = t('files.imported', { format: getFormatLabel(format) })
  const action =
    titles.length > 1
      ? { label: t('files.chooseAnother'), run: () => workspace.getExtension(ImportBatchStore).setChooserOpen(true) }
      : undefined
  const contents = await workspace.tasks.runWithProgress(t('files.reading'), () => reader.getContents(index))
  if (contents instanceof Blob) {
    // The inspector lists the trace data that could not be imported.
    await openRunFile(workspace, readTextChunks(contents), contents.size)
    return action && workspace.notices.show({ severity: 'info', title, action })
  }
  const { draft, problems, changes, text } = contents
  const errors = problems.filter(isError)
  if (!draft || (errors.length && getChildNodes(draft).length === 0) || errors.some(({ code }) => code === 'too_large'))
    throw new Error(errors.map((error) => translateMessage(describeProblem(error))).join('\n'))
  const versioned = { version: 1, ...draft }
  if (text !== undefined) return openDraft(workspace, versioned, { changes, text, fileStem })
  await openDraft(workspace, versioned, { fileStem })
  // Syntax errors that the parser recovered from are shown expanded, not in a collapsed summary.
  if (errors.some(({ code }) => code === 'syntax'))
    workspace.notices.show({ severity: 'error', title, lines: changes.map(translateMessage), action })
  else
    workspace.notices.show({
      severity: 'info',
      title,
      lines: changes.map(translateMessage),
      summary: t('files.changeCount', { count: changes.length }),
      action,
    })
}

function getFileStem(name: string): string {
  return name.replace(/\.\w+$/, '')
}

function readHead(file: Blob): Promise<Uint8Array> {
  return file.slice(0, DETECTION_HEAD_BYTES).bytes()
}

async function* readTextChunks(file: Blob): AsyncGenerator<string> {
  const decodeChunk = createFileDecoder('It', await readHead(file))
  const reader = file.stream().getReader()
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) yield decodeChunk(chunk.value)
}

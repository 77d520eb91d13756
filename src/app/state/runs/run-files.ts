import type { RunState } from '../../../core/log/run-state.ts'
import { toStoredRun } from '../../../project/records.ts'
import { generateId } from '../../services/generate-id.ts'
import { withRunLock } from '../../services/storage/run-locks.ts'
import { describeStorageError } from '../../services/storage/storage-error.ts'
import { downloadFile, toFileName } from '../../ui/download.ts'
import { t } from '../../ui/i18n/translate.ts'
import { CancelledError } from '../tasks.ts'
import type { Workspace } from '../workspace.ts'
import { assertNotHosting, closeRun, showRun } from './active-run.ts'
import { OtherTabs } from './other-tabs.ts'
import { generateChunks, parseRunChunks, serializeRunFile, serializeRunLines } from './run-serialization.ts'

export async function downloadRun(workspace: Workspace): Promise<void> {
  const run = workspace.run!
  downloadFile(
    toFileName(workspace.library.getRunTitle(run.state), 'run.jsonl'),
    await serializeRunFile(workspace, run.log),
  )
}

export async function loadStoredRun(workspace: Workspace, id: string): Promise<RunState> {
  return (await parseRunChunks(workspace, await workspace.getService('store').readRunLines(id))).state
}

export async function openStoredRun(workspace: Workspace, id: string): Promise<void> {
  await showRun(workspace, await loadStoredRun(workspace, id))
  // Another tab may have appended lines during the read.
  void workspace.getExtension(OtherTabs).syncHostedRuns()
}

export async function openRunFile(
  workspace: Workspace,
  chunks: AsyncIterable<string> | readonly string[],
  size?: number,
): Promise<void> {
  const { state: parsedState, tornLine } = await parseRunChunks(workspace, chunks, size)
  const { state, storedLineCount } = await reconcileWithStoredRun(workspace, parsedState)
  await showRun(workspace, state)
  if (tornLine)
    workspace.notices.show({
      severity: 'info',
      title: t('files.truncatedLine', { line: tornLine }),
    })
  try {
    await storeRun(workspace, state, storedLineCount)
  } catch (error) {
    workspace.notices.show({
      severity: 'error',
      title: t('runs.saveFailed'),
      lines: [describeStorageError(error)],
    })
  }
  await workspace.library.refresh()
}

/**
 * Returns the state to show for an opened file, and how many of its lines are already stored. The shown state must
 * match what Resume and Fork read from storage: if one copy is a prefix of the other, the longer is used, and a file
 * that has diverged gets a new run id.
 */
async function reconcileWithStoredRun(
  workspace: Workspace,
  state: RunState,
): Promise<{ state: RunState; storedLineCount: number }> {
  const storedState = await loadStoredRun(workspace, state.header.id).catch((error: unknown) =>
    error instanceof CancelledError ? Promise.reject(error) : undefined,
  )
  if (!storedState) return { state, storedLineCount: 0 }
  const [storedLines, fileLines] = [await serializeRunLines(storedState), await serializeRunLines(state)]
  if (storedLines.every((line, index) => index >= fileLines.length || line === fileLines[index]))
    return { state: storedLines.length > fileLines.length ? storedState : state, storedLineCount: storedLines.length }
  const header = { ...state.header, id: generateId() }
  return {
    state: (await parseRunChunks(workspace, await serializeRunLines({ header, events: state.events }))).state,
    storedLineCount: 0,
  }
}

async function storeRun(workspace: Workspace, state: RunState, storedLineCount: number): Promise<void> {
  const { id } = state.header
  const planId = (await workspace.getService('store').getRun(id))?.planId ?? null
  const run = toStoredRun(state.header, planId, state.status, state.time)
  for await (const [firstLineIndex, text] of generateChunks(await serializeRunLines(state), storedLineCount))
    await workspace.getService('store').appendRunLines(run, firstLineIndex, text)
}

export async function removeRun(workspace: Workspace, id: string): Promise<void> {
  const isActive = (): boolean => workspace.run?.id === id
  if (isActive()) assertNotHosting(workspace)
  const [run, lines] = [
    await workspace.getService('store').getRun(id),
    await workspace.getService('store').readRunLines(id),
  ]
  await withRunLock(id, () => workspace.getService('store').deleteRun(id))
  if (isActive()) closeRun(workspace)
  await workspace.library.refresh()
  const restoreRun = (): void =>
    void workspace
      .getService('store')
      .appendRunLines(run!, 0, lines.join(''))
      .then(() => workspace.library.refresh(), workspace.notices.createErrorReporter(t('runs.saveFailed')))
  if (run)
    workspace.notices.show({
      severity: 'info',
      title: t('runs.deleted'),
      action: { label: t('common.undo'), run: restoreRun },
    })
}

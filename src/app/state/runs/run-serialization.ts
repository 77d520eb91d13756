import type { RunState } from '../../../core/log/run-state.ts'
import { t } from '../../ui/i18n/translate.ts'
import { mapInSlices, yieldToEventLoop, type TaskContext } from '../../ui/time-slicing.ts'
import type { Workspace } from '../workspace.ts'
import { IncrementalRunReader, loadRunFileModule } from './incremental-reader.ts'

const LINES_PER_CHUNK = 10_000

/**
 * Parses and folds a run file in time slices. If `chunks` is a stream, `size` is its approximate length in characters.
 */
export function parseRunChunks(
  workspace: Workspace,
  chunks: AsyncIterable<string> | readonly string[],
  size?: number,
): Promise<{ state: RunState; tornLine: number | null }> {
  const total = size ?? (chunks as readonly string[]).reduce((sum, { length }) => sum + length, 0)
  return workspace.tasks.runWithProgress(t('files.readingRun'), async ({ signal, reportProgress }) => {
    const reader = new IncrementalRunReader(() => {
      signal.throwIfAborted()
      reportProgress(reader.characterCount / total)
    })
    for await (const chunk of chunks) if (!(await reader.push(chunk))) break
    return { state: await reader.finish(), tornLine: reader.tornLine }
  })
}

/** Returns the lines of a run file, serialized in time slices so that the main thread is not blocked. */
export async function serializeRunLines(
  { header, events }: Pick<RunState, 'header' | 'events'>,
  task?: TaskContext,
): Promise<string[]> {
  const writer = new (await loadRunFileModule()).RunWriter()
  const first = writer.header(header)
  return [first].concat(await mapInSlices(events.slice(), (event) => writer.event(event), task))
}

/** Yields `lines` from index `start` in chunks of `LINES_PER_CHUNK`, each with the index of its first line. */
export async function* generateChunks(
  lines: readonly string[],
  start = 0,
): AsyncGenerator<[first: number, text: string]> {
  for (let first = start; first < lines.length; first += LINES_PER_CHUNK) {
    await yieldToEventLoop()
    yield [first, lines.slice(first, first + LINES_PER_CHUNK).join('')]
  }
}

export function serializeRunFile(workspace: Workspace, state: RunState): Promise<Blob[]> {
  return workspace.tasks.runWithProgress(t('files.writingRun'), async (task) => {
    const blobs: Blob[] = []
    for await (const [, text] of generateChunks(await serializeRunLines(state, task))) blobs.push(new Blob([text]))
    return blobs
  })
}

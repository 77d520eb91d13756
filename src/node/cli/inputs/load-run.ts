import type { RunState } from '../../../core/log/run-state.ts'
import { getFormatLabel, getReader } from '../../../formats/registry.ts'
import { readRun, RunFileError, RunReader, writeRun } from '../../../formats/run-file/run-file.ts'
import { createFileDecoder, decodeFile, EncodingError } from '../../../formats/shared/file-encoding.ts'
import { CommandError } from '../terminal/command-error.ts'
import { printWarning } from '../terminal/output.ts'
import {
  createInvalidPlanError,
  getDisplayName,
  loadSingleEntry,
  openInputSource,
  printImportNotes,
  type InputSource,
} from './input-files.ts'

export interface LoadedRun {
  state: RunState
  isTruncated: boolean
}

/** Loads a run file or an OTLP trace, up to `untilMs` if set. */
export async function loadRun(file: string, untilMs?: number): Promise<LoadedRun> {
  return loadRunFromSource(await openInputSource(file), untilMs)
}

export async function loadRunFromSource(source: InputSource, untilMs?: number): Promise<LoadedRun> {
  const { file, format } = source
  const { content } = getReader(format)
  // A run file with a corrupt header is detected as `plan` or `reply`, so the run reader reports those errors too.
  if (content === 'run' || content === 'native-plan') return readRunFile(source, untilMs)
  if (content !== 'trace')
    throw new CommandError(`${getDisplayName(file)} is a plan from ${getFormatLabel(format)}, not a run.`)
  const entry = await loadSingleEntry(source)
  if (!entry.readRun) throw createInvalidPlanError(file, entry.readPlan().problems)
  const { state, changes } = entry.readRun()
  printImportNotes(file, changes)
  return { state: untilMs === undefined ? state : readRun(writeRun(state), untilMs), isTruncated: false }
}

/** Loads a run file for appending. Throws if `file` is an imported trace. */
export async function loadRunToResume(file: string): Promise<LoadedRun> {
  const source = await openInputSource(file)
  const loaded = await loadRunFromSource(source)
  if (getReader(source.format).content !== 'trace' && !loaded.state.header.imported) return loaded
  throw new CommandError(`${file} is another program's trace, so it cannot be resumed. Use "dagscope replay".`)
}

async function readRunFile(
  { file, format, head, chunks }: InputSource,
  untilMs: number | undefined,
): Promise<LoadedRun> {
  const reader = new RunReader(untilMs)
  try {
    // A file that is not detected as a run may have an invalid encoding, so report that error first.
    if (format !== 'run') decodeFile('It', head, true)
    const decodeChunk = createFileDecoder('It', head)
    for await (const chunk of chunks) reader.push(decodeChunk(chunk))
    const state = reader.finish()
    if (reader.truncatedLineNumber)
      printWarning(
        `${getDisplayName(file)}:${reader.truncatedLineNumber}: the last line is truncated, and was ignored.`,
      )
    return { state, isTruncated: reader.truncatedLineNumber !== null }
  } catch (error) {
    const isInvalid = error instanceof RunFileError || error instanceof EncodingError
    throw isInvalid ? new CommandError(`${getDisplayName(file)}: ${error.message}`) : error
  }
}

import { createReadStream, existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { readEntries } from '../../../formats/read-entries.ts'
import { DETECTION_HEAD_BYTES, recognise } from '../../../formats/recognise.ts'
import { getReader, getSizeLimit, type Format } from '../../../formats/registry.ts'
import { writeRun } from '../../../formats/run-file/run-file.ts'
import { decodeFile, decodeFileHead } from '../../../formats/shared/file-encoding.ts'
import type { ImportEntry, PlanReadResult } from '../../../formats/shared/import-entry.ts'
import { createVerbatimMessage } from '../../../plan/messages/common-messages.ts'
import { convertErrorToMessage } from '../../../plan/messages/translatable-error.ts'
import { createProblem, isError, ROOT_LOCATION, type Problem } from '../../../plan/problem.ts'
import { formatMegabytes } from '../../../plan/values/limits.ts'
import { CommandError, createFileError, EXIT_CODES } from '../terminal/command-error.ts'
import { formatProblemLine, printWarning, quoteShellArg } from '../terminal/output.ts'
import { getEnglishText } from '../../../plan/messages/message.ts'

/** An open input file whose first bytes have been read to detect its format. */
export interface InputSource {
  /** The file argument as passed on the command line. */
  file: string
  format: Format
  /** The first item of `chunks`. */
  head: Buffer
  chunks: AsyncIterable<Buffer>
}

const MAX_LISTED_ENTRIES = 10

export function getDisplayName(file: string): string {
  return file === '-' ? 'standard input' : file
}

/** Splits `plans.jsonl#3` into a path and a 1-based entry number, unless a file with that exact name exists. */
export function parseEntrySelector(file: string): { path: string; number?: number } {
  const [, path, number] = /^(.+)#(\d+)$/s.exec(file) ?? []
  return path === undefined || existsSync(file) ? { path: file } : { path, number: Number(number) }
}

export async function openInputSource(file: string): Promise<InputSource> {
  const { path } = parseEntrySelector(file)
  const rejectWithFileError = (error: unknown): Promise<never> =>
    Promise.reject(createFileError('read', getDisplayName(path), error))
  const sizeOnDisk = path === '-' ? 0 : (await stat(path).catch(rejectWithFileError)).size
  const stream = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 })
  const iterator: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]()
  const readNextChunk = async (): Promise<Buffer | undefined> =>
    (await iterator.next().catch(rejectWithFileError)).value
  let head = Buffer.alloc(0)
  for (let chunk; head.length < DETECTION_HEAD_BYTES && (chunk = await readNextChunk());)
    head = Buffer.concat([head, chunk])
  const format = recognise(decodeFileHead(head))
  if (format === 'run' && path !== file) throw new CommandError(`${path} contains one run, so it takes no #number.`)
  const limit = getSizeLimit(format)
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let chunk: Buffer | undefined = head, size = 0; chunk; chunk = await readNextChunk()) {
      if (Math.max(sizeOnDisk, (size += chunk.length)) > limit) {
        const subject =
          format === 'run' ? 'A run file' : getReader(format).content === 'trace' ? 'A trace file' : 'A plan'
        throw createInvalidPlanError(file, [
          createProblem(
            'too_large',
            createVerbatimMessage(`${subject} may be at most ${formatMegabytes(limit)}.`),
            ROOT_LOCATION,
          ),
        ])
      }
      yield chunk
    }
  }
  return { file, format, head, chunks: chunks() }
}

function decodeSource({ file, format }: InputSource, bytes: Buffer): string {
  try {
    return decodeFile('It', bytes, getReader(format).content === 'trace')
  } catch (error) {
    throw createInvalidPlanError(file, [createProblem('syntax', convertErrorToMessage(error), ROOT_LOCATION)])
  }
}

/** Returns the plans or traces in `source`, or only the entry that its `#number` suffix selects. */
export async function loadEntries(source: InputSource): Promise<ImportEntry[]> {
  const { file, format, chunks } = source
  if (format === 'run')
    throw new CommandError(
      `${getDisplayName(file)} is a saved run, not a plan. Use "dagscope replay" or "dagscope resume".`,
    )
  const buffers: Buffer[] = []
  for await (const chunk of chunks) buffers.push(chunk)
  const entries = await readEntries(format, decodeSource(source, Buffer.concat(buffers)))
  const { path, number } = parseEntrySelector(file)
  if (number === undefined) return entries
  if (entries[number - 1]) return [entries[number - 1]!]
  throw new CommandError(`${getDisplayName(path)} has no #${number}: the last entry is #${entries.length}.`)
}

export async function loadSingleEntry(source: InputSource): Promise<ImportEntry> {
  const entries = await loadEntries(source)
  if (entries.length === 1) return entries[0]!
  const example = quoteShellArg(`${source.file === '-' ? '/dev/stdin' : source.file}#1`)
  const lines = [
    `${getDisplayName(source.file)} contains ${entries.length} ${entries[0]!.readRun ? 'traces' : 'plans'}. Choose one, as in ${example}.`,
    ...entries.slice(0, MAX_LISTED_ENTRIES).map(({ title }, index) => `  #${index + 1}  ${title}`),
    ...(entries.length > MAX_LISTED_ENTRIES ? ['"dagscope check" lists them all.'] : []),
  ]
  throw new CommandError(lines.join('\n'))
}

export function printImportNotes(file: string, changes: readonly string[]): void {
  for (const change of changes) printWarning(`${getDisplayName(file)}: note: ${change}`)
}

export async function loadPlan(file: string, tools?: readonly string[]): Promise<PlanReadResult> {
  const source = await openInputSource(file)
  const parsedPlan = (await loadSingleEntry(source)).readPlan({ tools })
  if (getReader(source.format).content !== 'native-plan') printImportNotes(file, parsedPlan.changes.map(getEnglishText))
  return parsedPlan
}

/**
 * Serializes the entry that `file` selects, such as `plans.jsonl#3`, in dagscope's format, even if the plan is invalid.
 */
export async function serializeSelectedEntry(file: string): Promise<string> {
  const entry = await loadSingleEntry(await openInputSource(file))
  if (entry.readRun) return writeRun(entry.readRun().state)
  const { draft, problems, changes } = entry.readPlan()
  if (!draft) throw createInvalidPlanError(file, problems)
  printImportNotes(file, changes.map(getEnglishText))
  return JSON.stringify(draft, null, 2)
}

export function createInvalidPlanError(file: string, problems: readonly Problem[]): CommandError {
  return new CommandError(
    problems
      .filter(isError)
      .map((planProblem) => formatProblemLine(getDisplayName(file), planProblem))
      .join('\n'),
    EXIT_CODES.invalid,
    problems,
  )
}

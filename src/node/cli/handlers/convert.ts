import { ConvertError, exportAsTarget } from '../../../formats/export-as.ts'
import type { Target } from '../../../formats/registry.ts'
import { createRunEntry } from '../../../formats/run-file/run-entry.ts'
import { isError, PlanError } from '../../../plan/problem.ts'
import {
  createInvalidPlanError,
  getDisplayName,
  loadSingleEntry,
  openInputSource,
  printImportNotes,
} from '../inputs/input-files.ts'
import { loadRunFromSource } from '../inputs/load-run.ts'
import type { CommonFlags } from '../inputs/load-tools.ts'
import { CommandError, EXIT_CODES } from '../terminal/command-error.ts'
import {
  formatProblemLine,
  printJson,
  printWarning,
  sanitizeText,
  toProblemJson,
  writeStdout,
} from '../terminal/output.ts'
import { getEnglishText } from '../../../plan/messages/message.ts'

/**
 * Prints `file` in the format `flags.to`. An invalid plan is still printed, so that it can be fixed, with exit code
 * `EXIT_CODES.invalid`.
 */
export async function handleConvertCommand(
  file: string,
  flags: CommonFlags & { to: Target; content?: boolean },
): Promise<number> {
  const source = await openInputSource(file)
  const savedState = source.format === 'run' ? (await loadRunFromSource(source)).state : undefined
  const entry = savedState
    ? createRunEntry('', () => ({ state: savedState, changes: [] }))
    : await loadSingleEntry(source)
  const parsedPlan = entry.readPlan()
  const chunks = await exportAsTarget(flags.to, parsedPlan, entry.readRun?.().state, flags).catch((error: unknown) => {
    if (error instanceof PlanError) throw createInvalidPlanError(file, error.problems)
    throw error instanceof ConvertError ? new CommandError(`${getDisplayName(file)}: ${error.message}`) : error
  })
  const { problems } = parsedPlan
  const changes = parsedPlan.changes.map(getEnglishText)
  const errors = entry.readRun ? [] : problems.filter(isError)
  if (flags.json) printJson({ text: chunks.join(''), changes, problems: problems.map(toProblemJson) })
  else {
    for (const chunk of chunks) writeStdout(process.stdout.isTTY ? sanitizeText(chunk) : chunk)
    printImportNotes(file, changes)
    for (const error of errors) printWarning(formatProblemLine(getDisplayName(file), error))
  }
  return errors.length ? EXIT_CODES.invalid : EXIT_CODES.ok
}

import { createUnreadablePlanResult } from './plan/plan-file.ts'
import { getFormatLabel, getReader, IMPORT_FORMATS, type Format } from './registry.ts'
import type { ImportEntry, Importer, PlanReadResult } from './shared/import-entry.ts'
import { createPositionResolver } from './shared/parsed-text.ts'
import { createSyntaxMessage } from './shared/syntax-messages.ts'

/** Returns the plans or runs in `text`, and loads the importer of `format` if necessary. */
export async function readEntries(format: Format, text: string): Promise<ImportEntry[]> {
  const { content, loadImporter } = getReader(format)
  const entries = runImporter(await loadImporter(), text)
  if (content !== 'native-plan') return entries
  return entries.map((entry) => ({ ...entry, readPlan: (options) => addFormatHint(entry.readPlan(options), text) }))
}

/**
 * Returns the entries in `rawText`. If `importer` throws a `TextError`, returns one entry whose plan reports it as a
 * problem.
 */
export function runImporter(importer: Importer, rawText: string): ImportEntry[] {
  const text = rawText.replace(/^\uFEFF/, '')
  try {
    return importer(text)
  } catch (error) {
    const planResult = createUnreadablePlanResult(error, createPositionResolver(text))
    return [{ title: '', readPlan: () => planResult }]
  }
}

/**
 * Appends the list of supported formats to the last problem if `text` does not resemble a plan, because unrecognized
 * text is read as a native plan.
 */
function addFormatHint(read: PlanReadResult, text: string): PlanReadResult {
  const lastProblem = read.problems.at(-1)
  const resemblesPlan = read.draft?.nodes || /\b(nodes|tasks|steps|id)["']?\s*:/i.test(text)
  if (!lastProblem || lastProblem.code === 'too_large' || resemblesPlan) return read
  const message = createSyntaxMessage('syntax.formatHint', {
    problem: lastProblem,
    period: /[.?]$/.test(lastProblem.message) ? '' : '.',
    formats: IMPORT_FORMATS.map(getFormatLabel).join(', '),
  })
  return { ...read, problems: read.problems.with(-1, { ...lastProblem, ...message }) }
}

import { RunState } from '../../core/log/run-state.ts'
import { formatMs } from '../../plan/values/duration.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import { createRunEntry } from '../run-file/run-entry.ts'
import type { ImportEntry, ImportedRun } from '../shared/import-entry.ts'
import { blankCommentsAndFence } from '../shared/blank-preamble.ts'
import { TextError } from '../shared/parsed-text.ts'
import { compilePlan } from '../plan/plan-file.ts'
import { readOtlpJson } from './read-json.ts'
import { groupSpansByTrace, toMilliseconds, type Span } from './span.ts'
import { countNodeSpans, createSpanLimitMessage, buildTraceLog } from './trace-log.ts'
import { createSyntaxMessage } from '../shared/syntax-messages.ts'

/** Returns one entry for each trace in the OTLP JSON `text`. */
export function importOtlp(text: string): ImportEntry[] {
  const { spans, isTruncated } = readOtlpJson(blankCommentsAndFence(text))
  if (spans.length === 0) throw new TextError(createSyntaxMessage('syntax.noSpans'), 0, 'schema')
  const traces = [...groupSpansByTrace(spans).values()]
  if (traces.some((trace) => countNodeSpans(trace) > LIMITS.nodes))
    throw new TextError(createSpanLimitMessage(), 0, 'too_large')
  const truncationNotes = isTruncated ? ['The last line is truncated, and was ignored.'] : []
  return traces.map((trace) => createRunEntry(formatTraceTitle(trace), () => convertTraceToRun(trace, truncationNotes)))
}

function convertTraceToRun(spans: readonly Span[], truncationNotes: readonly string[]): ImportedRun {
  const { header, events } = buildTraceLog(spans, true)
  const compiled = compilePlan(header.plan)
  header.imported.notes.push(...truncationNotes)
  const state = new RunState({ ...header, plan: compiled.plan }, compiled)
  for (const event of events) state.applyEvent(event)
  return { state, changes: header.imported.notes }
}

function formatTraceTitle(spans: readonly Span[]): string {
  const first = spans.reduce((earliest, span) => (span.start < earliest.start ? span : earliest))
  const end = spans.reduce((latest, span) => (span.end > latest ? span.end : latest), first.start)
  const { name, traceId } = spans.find(({ parentId }) => !parentId) ?? first
  const count = spans.length === 1 ? '1 span' : `${spans.length.toLocaleString('en')} spans`
  return `${name} · ${count} · ${formatMs(toMilliseconds(end - first.start))} · trace ${traceId}`
}

import type { JsonObject } from '../../plan/values/json.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { createPositionResolver, TextError } from '../shared/parsed-text.ts'
import { createPlanHeading, getProblemNodeIndex, createPlanEntry, type ImportNotes } from './plan-translation.ts'
import { createImporterMessage } from './importer-messages.ts'

/** One tool call in a plain-text plan. */
export interface NumberedStep {
  number: number
  tool: string
  /** The text between the step's brackets. */
  input: string
  /** The model's rationale for this step. */
  reason: string | undefined
  offset: number
}

export interface StepSyntax {
  /** Matches a step up to its opening bracket, and captures the step number and the tool name. */
  opening: RegExp
  closingBracket: string
  /** Matches a rationale line for the next step, and captures its text. */
  reason: RegExp
  /** Matches a line that starts like a step, so that a malformed step is reported. */
  stepCandidate: RegExp
  example: string
  createNodes(steps: readonly NumberedStep[], notes: ImportNotes): JsonObject[]
}

interface TextPlan {
  question?: string | undefined
  steps: NumberedStep[]
  /** Lines that are neither a step nor a rationale. */
  ignoredLines: string[]
  error?: TextError
}

const QUESTION_PATTERN = /^(?:Question|Task|Query)\s*:\s*(.+)/i
const MARKUP_PATTERN = /^(```\w*|#+|<END_OF_PLAN>|[.,;])$/

/** Reads the plans in `text`. A restart of the step numbers begins a new plan, as in few-shot prompts and logs. */
export function readNumberedSteps(text: string, syntax: StepSyntax): ImportEntry[] {
  const getPosition = createPositionResolver(text)
  const openings = [...text.matchAll(syntax.opening)]
  const plans: TextPlan[] = []
  let end = 0
  openings.forEach((opening, index) => {
    const number = Number(opening[1])
    if (index === 0 || (number <= 1 && number <= plans.at(-1)!.steps.at(-1)!.number))
      plans.push({ steps: [], ignoredLines: [] })
    const plan = plans.at(-1)!
    const reason = readTextBetweenSteps(text, end, opening.index, plan, syntax)
    const start = opening.index + opening[0].length
    const remainingText = text.slice(start, openings[index + 1]?.index)
    const length = measureInputLength(remainingText, opening[0].at(-1)!, syntax.closingBracket)
    if (length < 0)
      plan.error ??= new TextError(
        createImporterMessage('importer.unclosedStep', { bracket: syntax.closingBracket }),
        opening.index,
      )
    end = start + (length < 0 ? remainingText.length : length + 1)
    const input = remainingText.slice(0, length).replace(/\r\n?/g, '\n').trim()
    plan.steps.push({ number, tool: opening[2]!.trim(), input, reason, offset: opening.index })
  })
  if (!plans.length) throw new TextError(createImporterMessage('importer.expectedStep', { example: syntax.example }), 0)
  const trailingReason = readTextBetweenSteps(text, end, text.length, plans.at(-1)!, syntax)
  if (trailingReason) plans.at(-1)!.ignoredLines.push(trailingReason)

  return plans.map(({ question, steps, ignoredLines, error }) =>
    createPlanEntry(question ?? steps.map(({ tool }) => tool).join(', '), getPosition, (notes) => {
      if (error) throw error
      for (const line of ignoredLines)
        notes.recordChange(createImporterMessage('importer.textOmitted', { text: JSON.stringify(line.slice(0, 80)) }))
      return {
        draft: { ...createPlanHeading(question), nodes: syntax.createNodes(steps, notes) },
        getOffset: (problem) => steps[getProblemNodeIndex(problem) ?? 0]!.offset,
      }
    }),
  )
}

/** Parses `text` from `start` to `end`, updates `plan`, and returns the rationale of the next step. */
function readTextBetweenSteps(
  text: string,
  start: number,
  end: number,
  plan: TextPlan,
  syntax: StepSyntax,
): string | undefined {
  const reasons: string[] = []
  for (const { 0: rawLine, index } of text.slice(start, end).matchAll(/\S[^\r\n]*/g)) {
    const line = rawLine.trimEnd()
    const reason = syntax.reason.exec(line)?.[1]
    const question = plan.steps.length ? undefined : (QUESTION_PATTERN.exec(line)?.[1] ?? /^.*[?？]$/.exec(line)?.[0])
    if (reason !== undefined) reasons.push(reason)
    else if (syntax.stepCandidate.test(line))
      plan.error ??= new TextError(
        createImporterMessage('importer.expectedStep', { example: syntax.example }),
        start + index,
      )
    else if (question !== undefined && plan.question === undefined) plan.question = question
    else if (!MARKUP_PATTERN.test(line)) plan.ignoredLines.push(line)
  }
  return reasons.join(' ') || undefined
}

/**
 * Returns the index of the bracket that closes the step, or -1. If free text has unmatched closing brackets, the last
 * one on the line is used.
 */
function measureInputLength(remainingText: string, open: string, close: string): number {
  let depth = 1
  for (const { 0: line, index } of remainingText.matchAll(/[^\r\n]+/g)) {
    const unquotedLine = line.replace(/(?<!\\)"[^"\\]*(?:\\.[^"\\]*)*"/g, (quoted) => ' '.repeat(quoted.length))
    let balancedIndex: number | undefined
    for (let column = 0; column < unquotedLine.length; column++) {
      depth += unquotedLine[column] === open ? 1 : unquotedLine[column] === close ? -1 : 0
      if (depth === 0) balancedIndex ??= column
    }
    if (depth <= 0) return index + (depth === 0 ? balancedIndex! : line.lastIndexOf(close))
  }
  const trimmed = remainingText.replace(/^(Plan|Thought)\b[^]*/m, '').trimEnd()
  return trimmed.endsWith(close) ? trimmed.length - 1 : -1
}

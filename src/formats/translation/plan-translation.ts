import { isList, isObject, mapValues, type Json, type JsonObject } from '../../plan/values/json.ts'
import { createProblem, ROOT_LOCATION, type Problem } from '../../plan/problem.ts'
import { FieldNormalizer } from '../../plan/field-normalizer.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { TextError, type PositionResolver } from '../shared/parsed-text.ts'
import { readPlan, createUnreadablePlanResult } from '../plan/plan-file.ts'
import type { PlanReadOptions, PlanReadResult } from '../shared/import-entry.ts'
import { truncateLine } from '../shared/truncate-line.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createImporterMessage } from './importer-messages.ts'

/** A third-party plan converted to the native format. Its errors are preserved for validation to report. */
export interface PlanTranslation {
  draft: JsonObject
  /** Returns the offset in the source text that caused a problem in `draft`. */
  getOffset(problem: Problem): number
  /** A syntax error that the importer recovered from. */
  syntaxError?: TextError | undefined
}

/**
 * A format's syntax for referencing a step's output. `getPath` returns the path after `$.`, or undefined to leave the
 * match unchanged.
 */
export interface ReferenceSyntax {
  pattern: RegExp
  getPath(match: RegExpExecArray): string | undefined
}

const MAX_TITLE_LENGTH = 120
const MAX_NAME_LENGTH = 60

const OMITTED_FIELD_KEYS = {
  plan: 'importer.fieldOmitted',
  task: 'importer.taskFieldOmitted',
  dependency: 'importer.dependencyFieldOmitted',
  link: 'importer.linkFieldOmitted',
  node: 'importer.nodeFieldOmitted',
} as const

/** Collects notes on what an import converted or dropped. */
export class ImportNotes extends FieldNormalizer {
  noteDroppedFields(
    source: JsonObject,
    knownFields: readonly string[],
    owner: keyof typeof OMITTED_FIELD_KEYS = 'plan',
  ): void {
    for (const field of Object.keys(source))
      if (!knownFields.includes(field)) this.recordChange(createImporterMessage(OMITTED_FIELD_KEYS[owner], { field }))
  }

  escapeTemplateSyntax(text: string): string {
    return text.replace(/\{(?=\{\s*\$)/g, () => {
      this.recordChange(createImporterMessage('importer.referenceEscaped', { original: '{{ $', escaped: '{ { $' }))
      return '{ '
    })
  }

  /** Converts the matches of `references`, in every string in `value`, to `{{ $.path }}` templates. */
  convertReferences(value: Json, references: ReferenceSyntax): Json {
    if (isList(value)) return value.map((item) => this.convertReferences(item, references))
    if (isObject(value)) return mapValues(value, (field) => this.convertReferences(field, references))
    if (typeof value !== 'string') return value
    const text = this.escapeTemplateSyntax(value)
    let [result, end] = ['', 0]
    for (const match of text.matchAll(references.pattern)) {
      const path = references.getPath(match)
      if (path === undefined) continue
      result += `${text.slice(end, match.index)}{{ $.${path} }}`
      end = match.index + match[0].length
    }
    return result + text.slice(end)
  }
}

export function toSnakeCase(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('_')
}

/** Returns a plan's `name` and `goal`, derived from the user's `request`. */
export function createPlanHeading(request: Json | undefined): JsonObject {
  return typeof request === 'string' && request ? { name: truncateLine(request, MAX_NAME_LENGTH), goal: request } : {}
}

export function createPlanEntry(
  title: string,
  getPosition: PositionResolver,
  translate: (notes: ImportNotes) => PlanTranslation,
): ImportEntry {
  const readTranslatedPlan = (options?: PlanReadOptions): PlanReadResult => {
    const notes = new ImportNotes()
    const { draft, getOffset, syntaxError } = translate(notes)
    const read = readPlan(draft, options)
    const locateProblem = (problem: Problem): Problem => ({ ...problem, ...getPosition(getOffset(problem)) })
    const problems = read.problems.map(locateProblem)
    if (syntaxError)
      problems.unshift({
        ...createProblem('syntax', syntaxError.toMessage(), ROOT_LOCATION),
        ...getPosition(syntaxError.offset),
      })
    return { ...read, problems, locateProblem, changes: [...notes.listChanges(), ...read.changes] }
  }
  return {
    title: truncateLine(title, MAX_TITLE_LENGTH),
    readPlan(options) {
      try {
        return readTranslatedPlan(options)
      } catch (error) {
        return createUnreadablePlanResult(error, getPosition)
      }
    },
  }
}

/** Returns the index of the top-level node that contains a problem. */
export function getProblemNodeIndex({ path: [field, index] }: Problem): number | undefined {
  return field === 'nodes' && typeof index === 'number' ? index : undefined
}

export function createExpectationError(expectation: Message, offset: number): TextError {
  return new TextError(createImporterMessage('importer.expected', { expectation }), offset, 'schema')
}

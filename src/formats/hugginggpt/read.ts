import { createScanner } from 'jsonc-parser'
import { isList, isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { toText } from '../../plan/expressions/template.ts'
import type { ImportEntry } from '../shared/import-entry.ts'
import { parseJsonText } from '../shared/json-text.ts'
import { createPositionResolver, parseAtOffset, TextError, type ParsedText } from '../shared/parsed-text.ts'
import { blankCommentsAndFence } from '../shared/blank-preamble.ts'
import { listRecordItems, parseJsonRecords, unwrapRecord } from '../translation/json-records.ts'
import {
  createExpectationError,
  getProblemNodeIndex,
  createPlanEntry,
  type ImportNotes,
  type ReferenceSyntax,
  type PlanTranslation,
} from '../translation/plan-translation.ts'
import { createImporterMessage } from '../translation/importer-messages.ts'

/** The HuggingGPT implementation writes `<GENERATED>`, and its paper writes `<resource>`. */
const REFERENCE_SYNTAX: ReferenceSyntax = {
  pattern: /<(?:GENERATED|resource)(?:>-(\d+)|-(\d+)>)/g,
  getPath: ([, idAfterBracket, idInsideBracket]) => idAfterBracket ?? idInsideBracket,
}

/** Reads a list of `{ task, id, dep, args }`, or one such list per line. */
export function readHuggingGpt(text: string): ImportEntry[] {
  const getPosition = createPositionResolver(text)
  const records = parseJsonRecords(text)
  const lists = records.filter((record) => !(record instanceof TextError) && isList(record.value))
  if (records.length === 1 && records[0] instanceof TextError) {
    const syntaxError = records[0]
    const translateRecoveredTasks = (notes: ImportNotes): PlanTranslation => {
      const { line, column } = getPosition(syntaxError.offset)
      notes.recordChange(createImporterMessage('importer.tasksParsedSeparately', { line, column }))
      return { ...translateTasks(extractCompleteObjects(blankCommentsAndFence(text), syntaxError), notes), syntaxError }
    }
    return [createPlanEntry('', getPosition, translateRecoveredTasks)]
  }
  // If no record is a list, the records are the tasks of a single plan.
  const plans = lists.length ? records.map(listRecordItems) : [records]
  return plans.map((tasks) =>
    createPlanEntry(tasks.map(getTaskName).join(', '), getPosition, (notes) =>
      translateTasks(tasks.map(unwrapRecord), notes),
    ),
  )
}

function getTaskName(record: ParsedText | TextError): string {
  return record instanceof TextError || !isObject(record.value) ? '' : toText(record.value.task ?? null)
}

/**
 * Recovers the top-level objects in `text`, because models often misplace the brackets between tasks. Throws if a task
 * itself is malformed.
 */
function extractCompleteObjects(text: string, syntaxError: TextError): ParsedText[] {
  const scanner = createScanner(text, true)
  const objects: ParsedText[] = []
  let [depth, start] = [0, 0]
  while (scanner.getPosition() < text.length) {
    scanner.scan()
    const character = text[scanner.getTokenOffset()] ?? ','
    if (character === '{' && depth++ === 0) start = scanner.getTokenOffset()
    else if (depth === 0 && !'[],}'.includes(character)) throw syntaxError
    else if (character === '}' && depth > 0 && --depth === 0)
      objects.push(parseAtOffset(() => parseJsonText(text.slice(start, scanner.getPosition())), start))
  }
  // A list with no closing bracket may be truncated, so tasks may be missing.
  if (depth > 0 || !text.trimEnd().endsWith(']')) throw syntaxError
  return objects
}

function translateTasks(tasks: readonly ParsedText[], notes: ImportNotes): PlanTranslation {
  const nodes = tasks.map(({ value, getOffset }): JsonObject => {
    if (!isObject(value)) throw createExpectationError(createImporterMessage('importer.huggingGptTask'), getOffset([]))
    notes.noteDroppedFields(value, ['task', 'id', 'dep', 'args'], 'task')
    const { task, id, dep, args } = value
    const dependencies = [dep ?? []]
      .flat()
      .map(normalizeId)
      .filter((dependencyId) => dependencyId !== '-1')
    return {
      ...(id !== undefined && { id: normalizeId(id) }),
      ...(task ? { tool: task } : { type: 'tool' }),
      ...(args !== undefined && { params: notes.convertReferences(args, REFERENCE_SYNTAX) }),
      ...(dependencies.length && { depends_on: dependencies }),
    }
  })
  return { draft: { nodes }, getOffset: (problem) => tasks[getProblemNodeIndex(problem) ?? 0]?.getOffset([]) ?? 0 }
}

function normalizeId(id: Json): Json {
  return typeof id === 'number' ? String(id) : id
}

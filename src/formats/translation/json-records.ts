import { parseJsonText } from '../shared/json-text.ts'
import { extractJsonValues } from '../shared/model-reply.ts'
import { parseAtOffset, TextError, type ParsedText } from '../shared/parsed-text.ts'
import { blankCommentsAndFence } from '../shared/blank-preamble.ts'
import { createImporterMessage } from './importer-messages.ts'

/**
 * Parses one JSON value, JSON Lines, or the JSON values in a model reply. A malformed line yields a `TextError` without
 * affecting the other lines.
 */
export function parseJsonRecords(rawText: string): (ParsedText | TextError)[] {
  const text = blankCommentsAndFence(rawText)
  if (!/^\s*[[{]/.test(text) || /^```/m.test(text)) {
    const values = extractJsonValues(rawText)
    return values.length
      ? values
      : [new TextError(createImporterMessage('importer.unreadableJson'), rawText.indexOf('{'))]
  }
  const single = tryParseJson(text, 0)
  if (!(single instanceof TextError)) return [single]
  const lines = [...text.matchAll(/\S[^\r\n]*/g)]
  const startsWithRecord = /^(\[\s*)?\{./.test(lines[0]![0])
  if (!startsWithRecord || lines.slice(0, 2).every((line) => tryParseJson(line[0], 0) instanceof TextError))
    return [single]
  return lines.map((line) => tryParseJson(line[0], line.index))
}

function tryParseJson(json: string, start: number): ParsedText | TextError {
  try {
    return parseAtOffset(() => parseJsonText(json), start)
  } catch (error) {
    if (error instanceof TextError) return error
    throw error
  }
}

export function unwrapRecord(record: ParsedText | TextError): ParsedText {
  if (record instanceof TextError) throw record
  return record
}

export function getRecordChild({ value, getOffset }: ParsedText, key: string | number): ParsedText {
  return { value: (value as Record<string, unknown>)[key], getOffset: (path) => getOffset([key, ...path]) }
}

/** Returns the items of `record` if it is a list, otherwise `[record]`. */
export function listRecordItems(record: ParsedText | TextError): (ParsedText | TextError)[] {
  if (record instanceof TextError || !Array.isArray(record.value)) return [record]
  return record.value.map((_, index) => getRecordChild(record, index))
}

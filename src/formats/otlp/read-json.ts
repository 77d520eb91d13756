import type { Json } from '../../plan/values/json.ts'
import { parseJsonText } from '../shared/json-text.ts'
import { TextError, type ParsedText } from '../shared/parsed-text.ts'
import { OtlpError, readRequestSpans } from './read-request.ts'
import type { Span } from './span.ts'
import { createSyntaxMessage } from '../shared/syntax-messages.ts'

/** Matches OTLP's 64-bit integer fields. It cannot match inside a string, where the quotes would be escaped. */
const INT64_FIELD_PATTERN = /((?:UnixNano|_unix_nano|intValue|int_value)"\s*:\s*)(-?\d{16,})(?![\d.eE])/g
/** Matches the end of one value and the start of another on a later line, which cannot occur inside a JSON value. */
const VALUE_BOUNDARY_PATTERN = /[}\]][ \t]*[\r\n]\s*(?=[{[])/g

export interface OtlpReadResult {
  spans: Span[]
  /** Whether the last of several requests was truncated and skipped, as in a file that is still being written. */
  isTruncated: boolean
}

/**
 * Reads one export request, a JSON array of requests, or concatenated requests. Throws a `TextError` if `text` is
 * invalid.
 */
export function readOtlpJson(text: string): OtlpReadResult {
  const starts = [
    0,
    ...Array.from(text.matchAll(VALUE_BOUNDARY_PATTERN), (boundary) => boundary.index + boundary[0].length),
  ]
  let isTruncated = false
  const spans = starts.flatMap((start, index) => {
    const requestText = text.slice(start, starts[index + 1])
    try {
      return parseRequestText(requestText)
    } catch (error) {
      if (!(error instanceof TextError)) throw error
      isTruncated = index > 0 && index === starts.length - 1 && error.code === 'syntax' && !/[\r\n]/.test(requestText)
      if (isTruncated) return []
      throw new TextError(error.toMessage(), start + error.offset, error.code)
    }
  })
  return { spans, isTruncated }
}

function parseRequestText(text: string): Span[] {
  try {
    return readRequestSpans(parseJsonWithInt64(text))
  } catch (error) {
    if (!(error instanceof OtlpError)) throw error
    throw new TextError(
      createSyntaxMessage('syntax.invalidOtlp', { reason: error.messageWithPath }),
      parseForOffsets(text).getOffset(error.path),
      'schema',
    )
  }
}

function parseJsonWithInt64(text: string): Json {
  const quotedText = text.replace(INT64_FIELD_PATTERN, '$1"$2"')
  try {
    return JSON.parse(quotedText)
  } catch {
    // The slower parser reports the error's offset, and accepts comments and trailing commas.
    parseForOffsets(text)
    return parseJsonText(quotedText).value as Json
  }
}

/** Parses `text` for its offsets only: 64-bit integers are replaced with a zero padded to the same length. */
function parseForOffsets(text: string): ParsedText {
  return parseJsonText(
    text.replace(INT64_FIELD_PATTERN, (_, key: string, digits: string) => key + '0'.padEnd(digits.length)),
  )
}

import type { JsonKey } from '../../plan/values/json.ts'
import type { Message } from '../../plan/messages/message.ts'
import { TranslatableError } from '../../plan/messages/translatable-error.ts'
import { createSyntaxMessage } from './syntax-messages.ts'

/** A parsed value with the source offsets of its descendants. */
export interface ParsedText {
  value: unknown
  /** Returns the offset of the value at `path`, or of its nearest existing ancestor. */
  getOffset(path: readonly JsonKey[]): number
}

export class TextError extends TranslatableError {
  constructor(
    message: Message,
    readonly offset: number,
    readonly code: 'syntax' | 'schema' | 'too_large' = 'syntax',
  ) {
    super(message)
  }
}

export function createInexactNumberError(numberText: string, offset: number): TextError {
  return new TextError(createSyntaxMessage('syntax.inexactNumber', { number: numberText }), offset, 'schema')
}

export function isInexactInteger(numberText: string): boolean {
  return /^[-+]?\d{16,}$/.test(numberText) && !Number.isSafeInteger(Number(numberText))
}

const fieldIndexes = new WeakMap<object, Map<unknown, unknown>>()

/**
 * Returns the field with `key`. The index is cached, because nodes keyed by id form one large object and each may have
 * a problem to locate.
 */
export function findField<Field>(
  key: JsonKey,
  fields: readonly Field[],
  getKey: (field: Field) => unknown,
): Field | undefined {
  const index = fieldIndexes.get(fields) ?? new Map(fields.map((field) => [getKey(field), field]))
  fieldIndexes.set(fields, index)
  return index.get(key) as Field | undefined
}

/** Converts an offset to a 1-based line and column. */
export type PositionResolver = (offset: number) => { line: number; column: number }

export function createPositionResolver(text: string): PositionResolver {
  let lineStarts: number[] | undefined
  return (offset) => {
    lineStarts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)]
    let line = 0
    for (let step = 2 ** 30; step >= 1; step /= 2) if (lineStarts[line + step]! <= offset) line += step
    return { line: line + 1, column: offset - lineStarts[line]! + 1 }
  }
}

/** Calls `parse` on a substring that begins at `start`, and makes its offsets relative to the full text. */
export function parseAtOffset(parse: () => ParsedText, start: number): ParsedText {
  try {
    const { value, getOffset } = parse()
    return { value, getOffset: (path) => start + getOffset(path) }
  } catch (error) {
    throw error instanceof TextError ? new TextError(error.toMessage(), start + error.offset, error.code) : error
  }
}

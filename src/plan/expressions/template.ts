import { runWithBudget } from './budget.ts'
import { truncateText } from './errors.ts'
import { isList, isObject, setOwn, type Json } from '../values/json.ts'
import { LIMITS, formatMegabytes } from '../values/limits.ts'
import {
  BadInputError,
  ExpressionError,
  parsePath,
  QUOTED_STRING_PATTERN,
  readPathInBudget,
  flattenPath,
  type ParsedPath,
  type ValueReader,
} from './path.ts'
import { convertErrorToMessage } from '../messages/translatable-error.ts'
import { createExpressionMessage } from '../messages/expression-messages.ts'

/** A JSON value with its references parsed. */
export type Template =
  | { readonly kind: 'literal'; readonly value: Json }
  | { readonly kind: 'reference'; readonly path: ParsedPath }
  | { readonly kind: 'text'; readonly parts: readonly (string | ParsedPath)[]; readonly join?: JoinText }
  | { readonly kind: 'list'; readonly items: readonly Template[] }
  | { readonly kind: 'object'; readonly fields: readonly (readonly [string, Template])[] }

/** A value to insert into text. `name` identifies it in an error, as in `$.input.city`. */
export interface Insertion {
  readonly name: string
  readonly value: Json
  readonly text: string
}

export type TextPart = string | Insertion

/**
 * Joins literal text and values, escaping each value for the text's syntax. Throws `BadInputError` if a value cannot be
 * escaped.
 */
export type JoinText = (parts: readonly TextPart[], reader: ValueReader) => string

/**
 * Matches `{{ $.path }}`. Group 2 is empty if the reference is unclosed. A backslash outside quotes ends the match,
 * which keeps the search linear.
 */
export const REFERENCE_PATTERN: RegExp = new RegExp(
  String.raw`\{\{\s*(\$(?:${QUOTED_STRING_PATTERN}|[^}'"\\]+)*)(\}\})?`,
  'g',
)

export function parseTemplate(value: Json): Template {
  if (typeof value === 'string') return parseText(value)
  if (isList(value)) return { kind: 'list', items: value.map(parseTemplate) }
  if (!isObject(value)) return { kind: 'literal', value }
  return { kind: 'object', fields: Object.entries(value).map(([key, field]) => [key, parseTemplate(field)]) }
}

function parseText(text: string): Template {
  if (!text.includes('{{')) return { kind: 'literal', value: text }
  const parts: (string | ParsedPath)[] = []
  let end = 0
  for (const { 0: match, 1: path, 2: closed, index } of text.matchAll(REFERENCE_PATTERN)) {
    if (!closed)
      throw new ExpressionError(
        createExpressionMessage('expression.unclosedReference', {
          reference: match.slice(0, 40).trim(),
          delimiter: '}}',
        }),
      )
    if (index > end) parts.push(text.slice(end, index))
    try {
      parts.push(parsePath(path!.trim()))
    } catch (error) {
      const reason = convertErrorToMessage(error)
      throw new ExpressionError(
        createExpressionMessage('expression.invalid', { expression: truncateText(match), reason, hint: '' }),
      )
    }
    end = index + match.length
  }
  if (end < text.length) parts.push(text.slice(end))
  const [first] = parts
  if (parts.length > 1) return { kind: 'text', parts }
  return typeof first === 'object' ? { kind: 'reference', path: first } : { kind: 'literal', value: text }
}

export function listTemplatePaths(template: Template): ParsedPath[] {
  switch (template.kind) {
    case 'literal':
      return []
    case 'reference':
      return flattenPath(template.path)
    case 'text':
      return template.parts.flatMap((part) => (typeof part === 'string' ? [] : flattenPath(part)))
    case 'list':
      return template.items.flatMap(listTemplatePaths)
    case 'object':
      return template.fields.flatMap(([, field]) => listTemplatePaths(field))
  }
}

/**
 * Evaluates `template`. Literal containers are newly allocated, so the caller may mutate them. Referenced values are
 * shared and frozen.
 */
export function fillTemplate(template: Template, reader: ValueReader): Json {
  return runWithBudget(() => fillPart(template, reader))
}

function fillPart(template: Template, reader: ValueReader): Json {
  switch (template.kind) {
    case 'literal':
      return template.value
    case 'reference':
      return readPathInBudget(template.path, reader)
    case 'text':
      return template.join ? fillEscapedText(template.parts, template.join, reader) : fillText(template.parts, reader)
    case 'list':
      return template.items.map((item) => fillPart(item, reader))
    case 'object': {
      const filled: Record<string, Json> = {}
      for (const [key, field] of template.fields) setOwn(filled, key, fillPart(field, reader))
      return filled
    }
  }
}

function fillText(parts: readonly (string | ParsedPath)[], reader: ValueReader): string {
  let text = ''
  for (const part of parts) {
    text += typeof part === 'string' ? part : toText(readPathInBudget(part, reader))
    assertTextLength(text.length)
  }
  return text
}

function fillEscapedText(parts: readonly (string | ParsedPath)[], join: JoinText, reader: ValueReader): string {
  let length = 0
  const filled = parts.map((part): TextPart => {
    if (typeof part === 'string') return part
    const value = readPathInBudget(part, reader)
    const text = toText(value)
    assertTextLength((length += text.length))
    return { name: part.text, value, text }
  })
  const joined = join(filled, reader)
  assertTextLength(joined.length)
  return joined
}

function assertTextLength(length: number): void {
  if (length > LIMITS.output)
    throw new BadInputError(`The filled-in text is larger than ${formatMegabytes(LIMITS.output)}.`)
}

export function toText(value: Json): string {
  if (value === null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

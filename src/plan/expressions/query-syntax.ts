import { jsonpath, type JSONPathQuery } from 'json-p3'
import { ExpressionError } from './errors.ts'
import { LIMITS } from '../values/limits.ts'
import { createExpressionMessage } from '../messages/expression-messages.ts'

/**
 * Regex source for a quoted string. The loop is unrolled, since a repeated alternation uses stack for each character.
 */
export const QUOTED_STRING_PATTERN: string = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"`
const ID_NEEDING_BRACKETS = new RegExp(
  String.raw`${QUOTED_STRING_PATTERN}|(\$(?:\.meta)?)\.([\d-][\p{L}\p{M}\p{N}_-]*)`,
  'gu',
)

const NUMBER_BELOW_ONE = new RegExp(
  String.raw`${QUOTED_STRING_PATTERN}|(?<=[\s=<>(,?&|])(0(?:\.\d+)?[eE][-+]?\d+|0\.\d+)`,
  'g',
)

const STRUCTURAL_TOKEN = /\\.|['"[\]()]|&&|\|\||[=!<>]=?/gs

/** The parser and every walk of the syntax tree recurse, so the tree's depth is bounded before parsing. */
function assertWithinLimits(text: string): void {
  if (text.length > LIMITS.expressionLength)
    throw new ExpressionError(createExpressionMessage('expression.tooLong', { limit: LIMITS.expressionLength }))
  let openQuote: string | undefined
  let depth = 0
  let operatorCount = 0
  for (const token of text.match(STRUCTURAL_TOKEN) ?? []) {
    if (openQuote) openQuote = token === openQuote ? undefined : openQuote
    else if (token === '"' || token === "'") openQuote = token
    else if (token === '[' || token === '(') depth++
    else if (token === ']' || token === ')') depth--
    else if (token.startsWith('\\')) throw new ExpressionError(createExpressionMessage('expression.unquotedBackslash'))
    else operatorCount++
    if (depth > LIMITS.expressionDepth)
      throw new ExpressionError(createExpressionMessage('expression.tooDeep', { limit: LIMITS.expressionDepth }))
  }
  if (openQuote) throw new ExpressionError(createExpressionMessage('expression.unclosedString', { quote: openQuote }))
  if (operatorCount > LIMITS.expressionOperators)
    throw new ExpressionError(
      createExpressionMessage('expression.tooManyOperators', { limit: LIMITS.expressionOperators }),
    )
}

export function isDescendantSegment(segment: jsonpath.JSONPathSegment): boolean {
  return segment.token.kind === jsonpath.TokenKind.DDOT
}

export function compileQuery(text: string): JSONPathQuery {
  assertWithinLimits(text)
  // RFC 9535 has no shorthand for names that start with a digit, but plans number their nodes.
  const standard = text
    .replace(ID_NEEDING_BRACKETS, (match, root?: string, id?: string) => (root ? `${root}['${id}']` : match))
    // json-p3 rejects 0.7, which the RFC allows, but accepts 7e-1.
    .replace(NUMBER_BELOW_ONE, (match, number?: string) =>
      number ? (Number(number) ? Number(number).toExponential() : '0') : match,
    )
  try {
    return jsonpath.compile(standard)
  } catch (error) {
    // Strip json-p3's position and excerpt, which refer to the rewritten text.
    throw new ExpressionError(
      (error as Error).message.replace(/ \('.*':\d+\)$/s, '').replace('filter selector token ', ''),
    )
  }
}

import { jsonpath } from 'json-p3'
import { runWithBudget } from './budget.ts'
import { BadInputError, ExpressionError, truncateText } from './errors.ts'
import { isList, describeType, type Json } from '../values/json.ts'
import { COMPARISONS, getLength, type Comparison } from './operators.ts'
import { convertQueryToPath, resolvePath, flattenPath, type ParsedPath, type ValueReader } from './path.ts'
import { compileQuery, QUOTED_STRING_PATTERN } from './query-syntax.ts'
import { testFunctionPattern, validateFunctionPattern } from './regex.ts'
import type { Message } from '../messages/message.ts'
import { createValueTypeMessage } from '../messages/common-messages.ts'
import { convertErrorToMessage } from '../messages/translatable-error.ts'
import { createExpressionMessage } from '../messages/expression-messages.ts'

export type { Comparison } from './operators.ts'

const { expressions, selectors } = jsonpath
type Expression = jsonpath.expressions.FilterExpression

export type Operand =
  | { readonly kind: 'literal'; readonly value: Json }
  | { readonly kind: 'path'; readonly path: ParsedPath }
  | { readonly kind: 'length'; readonly of: Operand }

export type TestExpression =
  | { readonly kind: 'and' | 'or'; readonly left: TestExpression; readonly right: TestExpression }
  | { readonly kind: 'not'; readonly test: TestExpression }
  | { readonly kind: 'present'; readonly path: ParsedPath }
  | { readonly kind: Comparison | 'match' | 'search'; readonly left: Operand; readonly right: Operand }

export interface Condition {
  readonly text: string
  readonly test: TestExpression
}

/**
 * Parses `text` as a JSONPath filter expression. The semantics are stricter than json-p3's, so only its parser is used.
 */
export function parseCondition(text: string): Condition {
  try {
    const { segments } = compileQuery(`$[?${text}]`)
    const [filter, secondSelector] = segments.flatMap((segment) => segment.selectors)
    if (secondSelector || !(filter instanceof selectors.FilterSelector))
      throw new ExpressionError(createExpressionMessage('condition.notSingle'))
    return { text, test: toTest(filter.expression) }
  } catch (error) {
    const expression = truncateText(text)
    const reason = convertErrorToMessage(error)
    throw new ExpressionError(
      createExpressionMessage('expression.invalid', { expression, reason, hint: getSyntaxHint(expression) }),
    )
  }
}

function getSyntaxHint(text: string): Message | '' {
  if (/[\u00A0\u3000\uFF01-\uFF5E\u2018-\u201D]/.test(text.replace(new RegExp(QUOTED_STRING_PATTERN, 'g'), '')))
    return createExpressionMessage('condition.confusableHint')
  if (/[^=!<>]=[^=]|===/.test(text)) return createExpressionMessage('condition.equalityHint')
  if (/\s(and|or)\s|^not\s/i.test(text)) return createExpressionMessage('condition.operatorHint')
  if (/[=<>]\s*(?!true|false|null)\p{L}+\s*$/u.test(text)) return createExpressionMessage('condition.quoteHint')
  return text.includes('$') ? '' : createExpressionMessage('condition.pathHint')
}

function toTest(expression: Expression): TestExpression {
  if (expression instanceof expressions.LogicalExpression) return toTest(expression.expression)
  if (expression instanceof expressions.PrefixExpression) return { kind: 'not', test: toTest(expression.right) }
  if (expression instanceof expressions.RootQuery) return { kind: 'present', path: convertQueryToPath(expression.path) }
  if (expression instanceof expressions.InfixExpression) {
    if (expression.logical)
      return {
        kind: expression.operator === '&&' ? 'and' : 'or',
        left: toTest(expression.left),
        right: toTest(expression.right),
      }
    return {
      kind: expression.operator as Comparison,
      left: toOperand(expression.left),
      right: toOperand(expression.right),
    }
  }
  if (
    expression instanceof expressions.FunctionExtension &&
    (expression.name === 'match' || expression.name === 'search')
  ) {
    const [left, right] = expression.args.map(toOperand) as [Operand, Operand]
    if (right.kind === 'literal') validateFunctionPattern(assertText(expression.name, right.value))
    return { kind: expression.name, left, right }
  }
  throw new ExpressionError(createExpressionMessage('condition.notTest', { expression: String(expression) }))
}

function toOperand(expression: Expression): Operand {
  if (expression instanceof expressions.RootQuery) return { kind: 'path', path: convertQueryToPath(expression.path) }
  if (expression instanceof expressions.FilterExpressionLiteral) {
    const value = (expression as { value?: Json }).value ?? null
    if (/^-?\d+$/.test(expression.token.value) && typeof value === 'number' && !Number.isSafeInteger(value))
      throw new ExpressionError(createExpressionMessage('condition.unsafeInteger', { number: expression.token.value }))
    return { kind: 'literal', value }
  }
  const call = expression as Expression
  if (call instanceof expressions.FunctionExtension && (call.name === 'length' || call.name === 'count'))
    return { kind: 'length', of: toOperand(call.args[0]!) }
  throw new ExpressionError(createExpressionMessage('condition.notComparable', { expression: String(call) }))
}

export function listTestPaths(test: TestExpression): ParsedPath[] {
  switch (test.kind) {
    case 'and':
    case 'or':
      return [...listTestPaths(test.left), ...listTestPaths(test.right)]
    case 'not':
      return listTestPaths(test.test)
    case 'present':
      return flattenPath(test.path)
    default:
      return [test.left, test.right].flatMap(listOperandPaths)
  }
}

function listOperandPaths(operand: Operand): ParsedPath[] {
  if (operand.kind === 'length') return listOperandPaths(operand.of)
  return operand.kind === 'path' ? flattenPath(operand.path) : []
}

export function evaluatesTrue(condition: Condition, reader: ValueReader): boolean {
  try {
    return runWithBudget(() => evaluateTest(condition.test, reader))
  } catch (error) {
    throw new BadInputError(`In ${truncateText(condition.text)}: ${(error as Error).message}`)
  }
}

function evaluateTest(test: TestExpression, reader: ValueReader): boolean {
  switch (test.kind) {
    case 'and':
      return evaluateTest(test.left, reader) && evaluateTest(test.right, reader)
    case 'or':
      return evaluateTest(test.left, reader) || evaluateTest(test.right, reader)
    case 'not':
      return !evaluateTest(test.test, reader)
    case 'present': {
      const value = resolvePath(test.path, reader, null)
      return test.path.query && isList(value) ? value.length > 0 : value !== null && value !== false
    }
    default:
      return compareValues(test.kind, evaluateOperand(test.left, reader), evaluateOperand(test.right, reader))
  }
}

function evaluateOperand(operand: Operand, reader: ValueReader): Json {
  if (operand.kind === 'literal') return operand.value
  if (operand.kind === 'path') return resolvePath(operand.path, reader)
  const value = evaluateOperand(operand.of, reader)
  const length = value === null ? null : getLength(value)
  if (length === undefined) throw new BadInputError(`${describeType(value)} has no length.`)
  return length
}

/** Applies `operator` to `left` and `right`, under the caller's step budget. */
export function compareValues(operator: Comparison | 'match' | 'search', left: Json, right: Json): boolean {
  if (operator === '==' || operator === '!=') return COMPARISONS[operator](left, right)
  if (left === null || right === null) return false
  if (operator === 'match' || operator === 'search')
    return testFunctionPattern(operator, assertText(operator, right), assertText(operator, left))
  if (typeof left !== typeof right || (typeof left !== 'number' && typeof left !== 'string'))
    throw new BadInputError(`cannot order ${describeType(left)} against ${describeType(right)}.`)
  return COMPARISONS[operator](left, right)
}

function assertText(functionName: string, argument: Json): string {
  if (typeof argument !== 'string')
    throw new BadInputError(
      createExpressionMessage('condition.argumentType', {
        name: functionName,
        actual: createValueTypeMessage(argument),
      }),
    )
  return argument
}

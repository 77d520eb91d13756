import { jsonpath, type JSONPathQuery } from 'json-p3'
import { chargeSteps } from './budget.ts'
import { ExpressionError } from './errors.ts'
import { getChild, isList, isObject, type Json, type JsonList } from '../values/json.ts'
import { COMPARISONS, getLength, listKeys, type Comparison } from './operators.ts'
import { isDescendantSegment } from './query-syntax.ts'
import { testFunctionPattern } from './regex.ts'

// Evaluates json-p3's syntax tree by RFC 9535. json-p3's own evaluator has no bound on its work, passes
// whole lists as call arguments, and matches patterns by backtracking.

const { selectors, expressions } = jsonpath
type Expression = jsonpath.expressions.FilterExpression
type Visitor = (value: Json) => void

/** All that a filter can observe of a subquery's result. `value` is set if `count` is 1. */
interface SubqueryResult {
  count: number
  value: Json | undefined
}

/** Returns the values that `query` selects from `root`, under the active step budget. */
export function selectValues(query: JSONPathQuery, root: Json): Json[] {
  const values: Json[] = []
  new QueryEvaluator(root).visitMatches(query, 0, root, (value) => {
    // Bounds the list's memory as well.
    chargeSteps(4)
    values.push(value)
  })
  return values
}

class QueryEvaluator {
  /** A subquery from `$` has the same result for every item that a filter tests. */
  private readonly rootResults = new Map<JSONPathQuery, SubqueryResult>()

  constructor(private readonly root: Json) {}

  /** Depth first. Each segment descends at least one level, so the value's depth bounds the recursion. */
  visitMatches(query: JSONPathQuery, segmentIndex: number, value: Json, visit: Visitor): void {
    const segment = query.segments[segmentIndex]
    if (!segment) return visit(value)
    if (typeof value !== 'object' || value === null) return
    const visitSelected: Visitor = (selected) => this.visitMatches(query, segmentIndex + 1, selected, visit)
    for (const selector of segment.selectors) this.applySelector(selector, value, visitSelected)
    if (isDescendantSegment(segment))
      visitChildren(value, (item) => this.visitMatches(query, segmentIndex, item, visit))
  }

  private applySelector(selector: jsonpath.JSONPathSelector, value: Json, visit: Visitor): void {
    chargeSteps(1)
    if (selector instanceof selectors.NameSelector || selector instanceof selectors.IndexSelector) {
      const selected = getChild(value, selector instanceof selectors.NameSelector ? selector.name : selector.index)
      if (selected !== undefined) visit(selected)
    } else if (selector instanceof selectors.FilterSelector) {
      visitChildren(value, (item) => this.testExpression(selector.expression.expression, item) && visit(item))
    } else if (selector instanceof selectors.SliceSelector) {
      if (isList(value)) visitSlice(value, selector, visit)
    } else visitChildren(value, visit)
  }

  private testExpression(expression: Expression, current: Json): boolean {
    chargeSteps(1)
    if (expression instanceof expressions.InfixExpression) {
      const { left, operator, right } = expression
      if (operator === '&&') return this.testExpression(left, current) && this.testExpression(right, current)
      if (operator === '||') return this.testExpression(left, current) || this.testExpression(right, current)
      return COMPARISONS[operator as Comparison](this.getOperand(left, current), this.getOperand(right, current))
    }
    if (expression instanceof expressions.PrefixExpression) return !this.testExpression(expression.right, current)
    if (expression instanceof expressions.FilterQuery) return this.runSubquery(expression, current).count > 0
    return this.getOperand(expression, current) !== false
  }

  /** Returns undefined for RFC 9535's `Nothing`. */
  private getOperand(expression: Expression, current: Json): Json | undefined {
    if (expression instanceof expressions.FilterQuery) return this.runSubquery(expression, current).value
    if (expression instanceof expressions.FunctionExtension) return this.callFunction(expression, current)
    if (expression instanceof expressions.FilterExpressionLiteral) return (expression as { value?: Json }).value ?? null
    return this.testExpression(expression, current)
  }

  private callFunction({ name, args }: jsonpath.expressions.FunctionExtension, current: Json): Json | undefined {
    chargeSteps(1)
    if (name === 'count') return this.runSubquery(args[0] as jsonpath.expressions.FilterQuery, current).count
    const [value, pattern] = args.map((argument) => this.getOperand(argument, current))
    if (name === 'length') return getLength(value)
    if (name !== 'match' && name !== 'search') return value
    try {
      return typeof value === 'string' && typeof pattern === 'string' && testFunctionPattern(name, pattern, value)
    } catch (error) {
      // By the RFC, a pattern with a syntax error matches nothing.
      if (error instanceof ExpressionError) return false
      throw error
    }
  }

  private runSubquery(expression: jsonpath.expressions.FilterQuery, current: Json): SubqueryResult {
    const isRootQuery = expression instanceof expressions.RootQuery
    const cached = isRootQuery && this.rootResults.get(expression.path)
    if (cached) return cached
    const result: SubqueryResult = { count: 0, value: undefined }
    this.visitMatches(expression.path, 0, isRootQuery ? this.root : current, (value) => {
      result.value = ++result.count === 1 ? value : undefined
    })
    if (isRootQuery) this.rootResults.set(expression.path, result)
    return result
  }
}

function visitChildren(value: Json, visit: Visitor): void {
  if (isList(value)) {
    chargeSteps(value.length)
    for (let index = 0; index < value.length; index++) visit(value[index]!)
  } else if (isObject(value)) for (const key of listKeys(value)) visit(value[key]!)
}

function visitSlice(list: JsonList, slice: jsonpath.selectors.SliceSelector, visit: Visitor): void {
  const { length } = list
  const { step = 1 } = slice
  const [minIndex, maxIndex] = step < 0 ? [-1, length - 1] : [0, length]
  const clampIndex = (index: number): number =>
    Math.min(Math.max(index < 0 ? length + index : index, minIndex), maxIndex)
  const start = clampIndex(slice.start ?? (step < 0 ? Infinity : -Infinity))
  const stop = clampIndex(slice.stop ?? (step < 0 ? -Infinity : Infinity))
  for (let index = start; (stop - index) * step > 0; index += step) {
    chargeSteps(1)
    visit(list[index]!)
  }
}

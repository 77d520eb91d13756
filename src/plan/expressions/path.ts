import { jsonpath, type JSONPathQuery } from 'json-p3'
import { chargeReferenceSize, chargeSteps, registerInput, runWithBudget } from './budget.ts'
import { BadInputError, EvaluationLimitError, ExpressionError, truncateText } from './errors.ts'
import { getJsonSize } from '../values/freeze.ts'
import {
  getChild,
  isList,
  isObject,
  describeType,
  formatJsonPath,
  setOwn,
  type Json,
  type JsonKey,
} from '../values/json.ts'
import { compileQuery, isDescendantSegment } from './query-syntax.ts'
import { selectValues } from './query.ts'
import { formatTruncatedList } from '../values/suggestions.ts'
import { createExpressionMessage } from '../messages/expression-messages.ts'

export { BadInputError, ExpressionError } from './errors.ts'
export { QUOTED_STRING_PATTERN } from './query-syntax.ts'

const { selectors, expressions } = jsonpath

/** Resolves the root name of a path: a node, a race group or a reserved word. */
export interface ValueReader {
  getValue(name: string): Json
  getMeta(name: string): Json
}

/** A path step that can select several values: a wildcard, slice, filter or descendant segment. */
export const MULTI_SELECTOR: unique symbol = Symbol('each')
export type PathStep = JsonKey | typeof MULTI_SELECTOR

export interface ParsedPath {
  readonly text: string
  /** The root name: a node, a race group or a reserved word. */
  readonly name: string
  /** Whether the path starts with `$.meta`. */
  readonly meta: boolean
  /** The steps after `name`. */
  readonly steps: readonly PathStep[]
  /** Non-null if the path is not singular, and so evaluates to a list. */
  readonly query: JSONPathQuery | null
  /** The absolute paths inside its filter expressions. */
  readonly inner: readonly ParsedPath[]
}

export class MissingFieldError extends BadInputError {
  /** `found` describes the parent value that lacks the field. */
  constructor(
    path: ParsedPath,
    readonly found: string,
  ) {
    super(`${path.text} is missing: ${found}.`)
  }
}

export function parsePath(text: string): ParsedPath {
  return convertQueryToPath(compileQuery(text), text)
}

export function convertQueryToPath(query: JSONPathQuery, sourceText?: string): ParsedPath {
  const steps = query.segments.map(toPathStep)
  const meta = steps[0] === 'meta'
  const [name, ...remainingSteps] = meta ? steps.slice(1) : steps
  if (typeof name !== 'string') throw new ExpressionError(createExpressionMessage('expression.missingRoot'))
  const singular = query.singularQuery()
  const text = sourceText ?? (singular ? formatJsonPath(steps as JsonKey[]) : query.toString())
  return { text, name, meta, steps: remainingSteps, query: singular ? null : query, inner: listNestedPaths(query) }
}

function toPathStep(segment: jsonpath.JSONPathSegment): PathStep {
  const [selector, secondSelector] = segment.selectors
  if (secondSelector || isDescendantSegment(segment)) return MULTI_SELECTOR
  if (selector instanceof selectors.NameSelector) return selector.name
  return selector instanceof selectors.IndexSelector ? selector.index : MULTI_SELECTOR
}

function listNestedPaths(query: JSONPathQuery): ParsedPath[] {
  const listExpressionPaths = (part: jsonpath.expressions.FilterExpression): ParsedPath[] => {
    if (part instanceof expressions.RootQuery) return flattenPath(convertQueryToPath(part.path))
    if (part instanceof expressions.RelativeQuery) return listNestedPaths(part.path)
    if (part instanceof expressions.LogicalExpression) return listExpressionPaths(part.expression)
    if (part instanceof expressions.PrefixExpression) return listExpressionPaths(part.right)
    if (part instanceof expressions.InfixExpression) return [part.left, part.right].flatMap(listExpressionPaths)
    return part instanceof expressions.FunctionExtension ? part.args.flatMap(listExpressionPaths) : []
  }
  return query.segments.flatMap((segment) =>
    segment.selectors.flatMap((selector) =>
      selector instanceof selectors.FilterSelector ? listExpressionPaths(selector.expression) : [],
    ),
  )
}

export function flattenPath(path: ParsedPath): ParsedPath[] {
  return [path, ...path.inner]
}

/**
 * Returns the value at `path`. For a missing field, returns `defaultValue` if it is defined, and otherwise throws
 * `MissingFieldError`.
 */
export function readPath(path: ParsedPath, reader: ValueReader, defaultValue?: Json): Json {
  return runWithBudget(() => readPathInBudget(path, reader, defaultValue))
}

/** Like `readPath`, for a caller that has an active step budget. */
export function readPathInBudget(path: ParsedPath, reader: ValueReader, defaultValue?: Json): Json {
  try {
    const value = resolvePath(path, reader, defaultValue)
    // The caller may serialize the result, and a list can contain the same large value many times.
    if (path.query && isList(value)) for (const item of value) chargeSteps(getJsonSize(item))
    else chargeReferenceSize(getJsonSize(value))
    return value
  } catch (error) {
    throw error instanceof EvaluationLimitError
      ? new BadInputError(`In ${truncateText(path.text)}: ${error.message}`)
      : error
  }
}

/** Like `readPath`, for a value that is only tested. Runs under the caller's step budget. */
export function resolvePath(path: ParsedPath, reader: ValueReader, defaultValue?: Json): Json {
  let value = readRoot(path, reader)
  for (let index = 0; index < path.steps.length && value !== null; index++) {
    const step = path.steps[index]!
    if (step === MULTI_SELECTOR) return selectValues(path.query!, buildQueryRoot(path, reader))
    const next = getChild(value, step)
    if (next === undefined && defaultValue !== undefined) return defaultValue
    if (next === undefined) throw createMissingFieldError(path, index, value)
    value = next
  }
  return value
}

function readRoot({ name, meta }: ParsedPath, reader: ValueReader): Json {
  return registerInput(meta ? reader.getMeta(name) : reader.getValue(name))
}

function buildQueryRoot(path: ParsedPath, reader: ValueReader): Json {
  const meta: Record<string, Json> = {}
  const root: Record<string, Json> = { meta }
  for (const part of flattenPath(path)) setOwn(part.meta ? meta : root, part.name, readRoot(part, reader))
  return root
}

function createMissingFieldError(path: ParsedPath, stepIndex: number, value: Json): BadInputError {
  const parent = formatJsonPath(
    [path.name, ...(path.steps.slice(0, stepIndex) as JsonKey[])],
    path.meta ? '$.meta' : '$',
  )
  const description = isObject(value)
    ? `has ${truncateText(formatTruncatedList(Object.keys(value), 30), 2000) || 'no fields'}`
    : `is ${isList(value) ? `a list of ${value.length}` : describeType(value)}`
  return new MissingFieldError(path, `${parent} ${description}`)
}

/**
 * Returns the message of a `BadInputError`, which fails its node. Rethrows any other `error`, since that is an internal
 * bug.
 */
export function getBadInputMessage(error: unknown): string {
  if (error instanceof BadInputError) return error.message
  throw error
}

import type { CallRequest } from '../core/scheduler/messages.ts'
import { getCallOwner } from '../core/log/run-node.ts'
import { runWithBudget } from '../plan/expressions/budget.ts'
import type { CompiledPlan } from '../plan/check.ts'
import { compareValues } from '../plan/expressions/condition.ts'
import { freezeJson, getJsonSize } from '../plan/values/freeze.ts'
import { isList, isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import { getOutputSchema, getChildSchema } from '../plan/output-schemas.ts'
import { ConstraintTree, ConstraintCollector, type ValueConstraint } from './output-constraints.ts'

const DEFAULT_LIST_LENGTH = 3
const MAX_LIST_LENGTH = 1000
/** Each candidate is tested against every constraint, so only this many constraints generate candidates. */
const MAX_CANDIDATE_SOURCES = 20
/** Nested lists grow multiplicatively, so the values of a mock output beyond this size are null. */
const MAX_MOCK_SIZE = 500_000
/** `createMatchingText` takes time quadratic in the pattern length. */
const MAX_MOCKED_PATTERN_LENGTH = 1000
const UNCONSTRAINED = new ConstraintTree()

/** Returns a mock output for `call` that contains every field that the plan reads from it. */
export type MockOutputProvider = (call: CallRequest) => Json

/** Cached because a forecast requests the same mock outputs thousands of times. */
const providerCache = new WeakMap<CompiledPlan, MockOutputProvider>()

export function getMockOutputProvider(compiled: CompiledPlan): MockOutputProvider {
  if (!providerCache.has(compiled)) providerCache.set(compiled, createMockOutputProvider(compiled))
  return providerCache.get(compiled)!
}

function createMockOutputProvider(compiled: CompiledPlan): MockOutputProvider {
  let collector: ConstraintCollector | undefined
  const outputCache = new WeakMap<object, Json>()
  return ({ node, kind }) => {
    const { spec } = kind === 'fallback' ? node : getCallOwner(node)
    const caller = kind === 'fallback' ? spec.fallback! : spec
    let mockOutput = outputCache.get(caller)
    if (mockOutput === undefined) {
      const tree = (collector ??= new ConstraintCollector(compiled)).byId.fields.get(spec.id)
      const shape = kind === 'fallback' ? undefined : getOutputSchema(spec)
      mockOutput = freezeJson(
        runWithBudget(() => createMockValue(tree, shape, spec.id, { size: 0 })),
        Infinity,
      )
      outputCache.set(caller, mockOutput)
    }
    return mockOutput
  }
}

function createMockValue(
  tree: ConstraintTree = UNCONSTRAINED,
  schema: Json | undefined,
  label: string,
  total: { size: number },
): Json {
  if ((total.size += 2) > MAX_MOCK_SIZE) return null
  const shape: JsonObject = isObject(schema) ? schema : {}
  const type = isList(shape.type) ? shape.type[0] : shape.type
  const constraints = tree.constraints.toSorted((a, b) => a.rank - b.rank)
  if (tree.fields.size || type === 'object' || shape.properties) {
    const keys = new Set([...Object.keys(shape.properties ?? {}), ...tree.fields.keys()])
    return Object.fromEntries(
      [...keys].map((key) => [key, createMockValue(tree.fields.get(key), getChildSchema(shape, key), key, total)]),
    )
  }
  if (tree.items || type === 'array' || (!type && constraints.some((constraint) => constraint.appliesToLength))) {
    const lengths = [DEFAULT_LIST_LENGTH, tree.minItemCount, ...listBoundaryNumbers(constraints)].filter(
      (length) => Number.isInteger(length) && length >= tree.minItemCount,
    )
    const length = selectBestCandidate(
      lengths,
      constraints
        .filter((constraint) => constraint.appliesToLength)
        .map((constraint) => ({ ...constraint, appliesToLength: false })),
    ) as number
    return Array.from({ length: Math.min(length, MAX_LIST_LENGTH) }, (_, index) =>
      createMockValue(tree.items, shape.items, `${label} ${index + 1}`, total),
    )
  }
  const leaf = shape.const === undefined ? chooseLeaf(shape, type, constraints, label) : shape.const
  total.size += getJsonSize(leaf)
  return leaf
}

function chooseLeaf(
  shape: JsonObject,
  type: Json | undefined,
  constraints: readonly ValueConstraint[],
  label: string,
): Json {
  const candidates = isList(shape.enum) ? shape.enum : listScalarCandidates(constraints, shape, `made-up ${label}`)
  const validCandidates = candidates.filter((value) => matchesTypeAndRange(value, type, shape))
  return selectBestCandidate(validCandidates, constraints) ?? null
}

function listScalarCandidates(
  constraints: readonly ValueConstraint[],
  { minimum, maximum }: JsonObject,
  text: string,
): Json[] {
  const derivedValues = constraints
    .slice(0, MAX_CANDIDATE_SOURCES)
    .flatMap(({ operator, comparedValue, appliesToLength }): Json[] => {
      if (typeof comparedValue === 'number' && appliesToLength)
        return [comparedValue + 1, comparedValue, 0].map((length) => ''.padEnd(Math.min(length, 100_000), `${text} `))
      if (typeof comparedValue !== 'string') return [comparedValue]
      return operator === 'match' || operator === 'search'
        ? [createMatchingText(comparedValue)]
        : [comparedValue, `${comparedValue}+`, '']
    })
  return [text, ...listBoundaryNumbers(constraints), ...derivedValues, true, false, 1, minimum ?? 0, maximum ?? 0, null]
}

/** Returns each compared number, that number plus and minus 1, and the midpoint of each pair. */
function listBoundaryNumbers(constraints: readonly ValueConstraint[]): number[] {
  const numbers = [...new Set(constraints.map(({ comparedValue }) => comparedValue))]
    .filter((comparedValue) => typeof comparedValue === 'number')
    .slice(0, MAX_CANDIDATE_SOURCES)
  return [
    ...numbers.flatMap((number) => [number, number + 1, number - 1]),
    ...numbers.flatMap((a) => numbers.map((b) => (a + b) / 2)),
  ]
}

/**
 * Returns a string that matches a simple `pattern`, using its first alternative and one instance of each repetition.
 */
function createMatchingText(pattern: string): string {
  return pattern
    .slice(0, MAX_MOCKED_PATTERN_LENGTH)
    .replace(/\(([^|()]*)(\|[^()]*)?\)/g, '$1')
    .split('|')[0]!
    .replace(/\[(\\?.)[^\]]*\]/g, '$1')
    .replace(/(.)\{(\d+)(,\d*)?\}/g, (_, repeated: string, repeatCount: string) =>
      repeated.repeat(Math.min(Number(repeatCount), 1000)),
    )
    .replace(/\\(.)|[*+?^$]/g, '$1')
}

function matchesTypeAndRange(value: Json, type: Json | undefined, { minimum, maximum }: JsonObject): boolean {
  if (
    typeof value === 'number' &&
    (value < ((minimum ?? -Infinity) as number) || value > ((maximum ?? Infinity) as number))
  )
    return false
  return type === undefined || (type === 'integer' ? Number.isInteger(value) : typeof value === type)
}

/**
 * Returns the first candidate with the fewest evaluation errors. Ties go to the one that satisfies the earliest
 * constraints.
 */
function selectBestCandidate(candidates: readonly Json[], constraints: readonly ValueConstraint[]): Json | undefined {
  const scored = candidates.map((value) => {
    const results = constraints.map((constraint) => satisfiesConstraint(value, constraint))
    return {
      value,
      errorCount: results.filter((result) => result === undefined).length,
      misses: results.map((result) => (result ? 0 : 1)).join(''),
    }
  })
  return scored.toSorted((a, b) => a.errorCount - b.errorCount || a.misses.localeCompare(b.misses))[0]?.value
}

function satisfiesConstraint(
  value: Json,
  { operator, comparedValue, appliesToLength, expectedResult }: ValueConstraint,
): boolean | undefined {
  if (operator === 'present') return (value !== null && value !== false) === expectedResult
  if (appliesToLength && typeof value !== 'string') return undefined
  try {
    return compareValues(operator, appliesToLength ? (value as string).length : value, comparedValue) === expectedResult
  } catch {
    return undefined
  }
}

import { MaxEvaluationsError, Validator, type OutputUnit, type SchemaDraft } from '@cfworker/json-schema'
import { registerInput, runWithBudget } from '../plan/expressions/budget.ts'
import { truncateText } from '../plan/expressions/errors.ts'
import { getJsonSize } from '../plan/values/freeze.ts'
import type { Json, JsonObject } from '../plan/values/json.ts'
import { UnsupportedPatternError } from '../plan/expressions/regex-syntax.ts'
import { compileRegex, testPattern } from '../plan/expressions/regex.ts'
import { ToolError, type StandardSchema, type ToolDefinition } from './tool.ts'

/**
 * With `$ref`, a small schema can apply exponentially many subschemas, so evaluations are bounded by the value's size.
 */
const DEFAULT_MAX_EVALUATIONS = 200_000
const EVALUATIONS_PER_CHARACTER = 4
const MAX_ERROR_COUNT = 1000

/**
 * The source of a schema. A tool's author can already run any code, but a plan's author must not be able to block a
 * run.
 */
export type SchemaOrigin = 'plan' | 'tool'
type Matcher = Pick<RegExp, 'test'>

const MATCHER_FACTORIES: Record<SchemaOrigin, (pattern: string) => Matcher> = {
  plan: (pattern) => ({ test: (text) => testPattern(pattern, 'javaScript', text) }),
  tool(pattern) {
    try {
      return compileRegex(pattern, 'javaScript')
    } catch (error) {
      // A user cannot edit a server's schema, so a pattern with no linear-time equivalent must still work.
      if (error instanceof UnsupportedPatternError) return new RegExp(pattern, 'u')
      throw error
    }
  },
}

const validators = { plan: new WeakMap<object, Validator>(), tool: new WeakMap<object, Validator>() }

/**
 * Removes `$schema`, because the library rejects unsupported drafts and schemas that mix two drafts. Tools declare
 * both.
 */
function createValidator(schema: JsonObject, origin: SchemaOrigin, maxEvaluations: number): Validator {
  const schemaJson = JSON.stringify(schema, (key, value) =>
    key === '$schema' && typeof value === 'string' ? undefined : value,
  )
  const matchers = new Map<string, Matcher>()
  return new Validator(JSON.parse(schemaJson), {
    defaultDraft: detectSchemaDraft(String(schema.$schema), schemaJson),
    maxEvaluations,
    maxErrors: MAX_ERROR_COUNT,
    regExp: (pattern) =>
      matchers.get(pattern) ?? matchers.set(pattern, MATCHER_FACTORIES[origin](pattern)).get(pattern)!,
  })
}

/**
 * Each draft ignores the other drafts' tuple keywords, so the keywords in `text` take precedence over `declaredDraft`.
 */
function detectSchemaDraft(declaredDraft: string, text: string): SchemaDraft {
  if (text.includes('"prefixItems":[')) return '2020-12'
  if (declaredDraft.includes('draft-04')) return '4'
  if (/draft-0[67]/.test(declaredDraft)) return '7'
  return declaredDraft.includes('2019-09') || text.includes('"additionalItems":') ? '2019-09' : '2020-12'
}

function listErrors(schema: JsonObject, value: Json, origin: SchemaOrigin): OutputUnit[] {
  const validator = validators[origin].get(schema) ?? createValidator(schema, origin, DEFAULT_MAX_EVALUATIONS)
  validators[origin].set(schema, validator)
  try {
    return validator.validate(value).errors
  } catch (error) {
    const maxEvaluations = EVALUATIONS_PER_CHARACTER * getJsonSize(value)
    if (!(error instanceof MaxEvaluationsError) || maxEvaluations <= DEFAULT_MAX_EVALUATIONS) throw error
    return createValidator(schema, origin, maxEvaluations).validate(value).errors
  }
}

/**
 * Returns how `value` violates `schema`, or undefined if it is valid. Throws a permanent `ToolError` if `schema` cannot
 * be applied.
 */
export function findSchemaMismatch(schema: JsonObject, value: Json, origin: SchemaOrigin = 'plan'): string | undefined {
  let errors: OutputUnit[]
  try {
    errors = runWithBudget(() => listErrors(schema, registerInput(value), origin))
  } catch (error) {
    const message = `The JSON Schema cannot be applied: ${truncateText((error as Error).message)}`
    // A tool's schema is validated before the call, and a plan's schema after it.
    throw new ToolError(message, { permanent: true, noEffect: origin === 'tool' })
  }
  // Errors are ordered from outermost to innermost. For a forbidden field, the innermost is only "false schema".
  const mismatch = errors.findLast(({ keyword }) => keyword !== 'false')
  return mismatch && `${mismatch.instanceLocation.replace('#', '$').replaceAll('/', '.')}: ${mismatch.error}`
}

export async function validateParams(schema: NonNullable<ToolDefinition['params']>, params: Json): Promise<unknown> {
  const throwInvalidParams = (mismatch: string): never => {
    throw new ToolError(`The params do not match the tool schema. ${mismatch}`, { permanent: true, noEffect: true })
  }
  if (!('~standard' in schema)) {
    const mismatch = findSchemaMismatch(schema, params, 'tool')
    return mismatch ? throwInvalidParams(mismatch) : params
  }
  const result = await (schema as StandardSchema<unknown>)['~standard'].validate(params)
  return result.issues
    ? throwInvalidParams(
        result.issues.map(({ path = [], message }) => `${['$', ...path].join('.')}: ${message}`).join('; '),
      )
    : result.value
}

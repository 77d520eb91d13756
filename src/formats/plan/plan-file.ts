import { checkPlan, findUnknownTools, type CompiledPlan } from '../../plan/check.ts'
import { freezeJson, ValueError } from '../../plan/values/freeze.ts'
import { isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { LIMITS, formatMegabytes } from '../../plan/values/limits.ts'
import { isError, PlanError, createProblem, ROOT_LOCATION, type Problem } from '../../plan/problem.ts'
import { PLAN_VERSION, type Plan } from '../../plan/schema.ts'
import { importPlan } from '../../plan/import-plan.ts'
import type { PlanReadOptions, PlanReadResult } from '../shared/import-entry.ts'
import { parseJsonText } from '../shared/json-text.ts'
import { findPlanInReply, isModelReply } from '../shared/model-reply.ts'
import { createPositionResolver, TextError, type ParsedText, type PositionResolver } from '../shared/parsed-text.ts'
import { parseYamlText, writeYaml } from '../shared/yaml-text.ts'
import { createSyntaxMessage } from '../shared/syntax-messages.ts'

const compiledPlans = new WeakMap<object, CompiledPlan>()

/** Reads a plan from text or an object. Errors in the plan are returned in `problems`, never thrown. */
export function readPlan(source: unknown, options: PlanReadOptions = {}): PlanReadResult {
  const text = typeof source === 'string' ? source.replace(/^\uFEFF/, '') : undefined
  const getPosition = text === undefined ? undefined : createPositionResolver(text)
  let parsed: ParsedText = { value: source, getOffset: () => 0 }
  try {
    if (text !== undefined) parsed = parsePlanText(text)
    const imported = importPlan(freezeJson(parsed.value, LIMITS.jsonPlan))
    const draft = freezeJson(
      isObject(imported.draft) ? { version: PLAN_VERSION, ...imported.draft } : imported.draft,
      Infinity,
    )
    const checked = checkPlan(draft)
    const locateProblem = (planProblem: Problem): Problem => ({
      ...planProblem,
      ...getPosition?.(parsed.getOffset(imported.getSourcePath(planProblem.path))),
    })
    const problems = [...checked.problems, ...(options.tools ? findUnknownTools(checked.graph, options.tools) : [])]
      .map(locateProblem)
      .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
    const plan = problems.some(isError) ? checked.plan : (draft as Plan)
    const read = {
      ...checked,
      plan,
      problems,
      draft: isObject(draft) ? draft : null,
      changes: imported.changes,
      locateProblem,
    }
    if (plan === draft) compiledPlans.set(plan, { ...checked, plan })
    return read
  } catch (error) {
    if (!(error instanceof ValueError)) return createUnreadablePlanResult(error, getPosition)
    const code = error.tooLarge ? 'too_large' : 'schema'
    const message = createSyntaxMessage('syntax.unreadablePlan', { reason: error.toMessage() })
    return createUnreadablePlanResult(new TextError(message, parsed.getOffset(error.path), code), getPosition)
  }
}

/**
 * Returns a result that reports `error` as its only problem. Rethrows `error` unless it is a `TextError`, since that
 * indicates a bug.
 */
export function createUnreadablePlanResult(error: unknown, getPosition: PositionResolver | undefined): PlanReadResult {
  if (!(error instanceof TextError)) throw error
  const { code, offset } = error
  return {
    ...checkPlan({ nodes: [] }),
    draft: null,
    changes: [],
    locateProblem: (planProblem) => planProblem,
    problems: [{ ...createProblem(code, error.toMessage(), ROOT_LOCATION), ...getPosition?.(offset) }],
  }
}

function parsePlanText(text: string): ParsedText {
  const createSizeError = (format: string, limit: number): TextError =>
    new TextError(createSyntaxMessage('syntax.planTooLarge', { format, limit: formatMegabytes(limit) }), 0, 'too_large')
  if (text.length > LIMITS.jsonPlan) throw createSizeError('JSON', LIMITS.jsonPlan)
  if (text.trim() === '') throw new TextError(createSyntaxMessage('syntax.emptyText'), 0)
  if (text.includes('\0')) throw new TextError(createSyntaxMessage('syntax.notUtf8'), 0)
  if (/^\s*([[{]|\/[/*])/.test(text) && !/^```/m.test(text)) return parseJsonOrFlowYaml(text)
  if (text.length > LIMITS.yamlPlan) throw createSizeError('YAML', LIMITS.yamlPlan)
  return isModelReply(text) ? findPlanInReply(text) : parseYamlText(text)
}

/**
 * Parses `text` that starts with a bracket as JSON, unless its first key is unquoted as in YAML. Malformed JSON must
 * not be accepted as YAML.
 */
function parseJsonOrFlowYaml(text: string): ParsedText {
  return /^[\s[{]*(['#]|[\p{L}\p{N}_-]+\s*:)/u.test(text) && text.length <= LIMITS.yamlPlan
    ? parseYamlText(text)
    : parseJsonText(text)
}

/** Compiles `source` to a runnable plan. Throws a `PlanError` with every problem if it is invalid. */
export function compilePlan(source: unknown): CompiledPlan {
  const cached = compiledPlans.get(source as object)
  if (cached) return cached
  const read = readPlan(source)
  if (read.problems.some(isError)) throw new PlanError(read.problems)
  return compiledPlans.get(read.plan)!
}

/**
 * Compiles the plan of a recorded run. Ignores `key_in_plan` errors, so that a run whose plan contains an API key still
 * opens.
 */
export function compileRecordedPlan(source: unknown): CompiledPlan {
  const { plan, graph, output, problems } = readPlan(source)
  if (problems.some((planProblem) => isError(planProblem) && planProblem.code !== 'key_in_plan'))
    throw new PlanError(problems)
  return compiledPlans.get(plan) ?? { plan, graph, output }
}

export function writePlan(plan: Plan | JsonObject): string {
  return writeYaml({ version: PLAN_VERSION, ...plan } as Json)
}

import { distance } from 'fastest-levenshtein'
import { listAllSpecs, type CompiledPlan } from '../plan/check.ts'
import { isObject, type JsonObject } from '../plan/values/json.ts'
import type { ParsedPath } from '../plan/expressions/path.ts'
import { createProblem, type Problem } from '../plan/problem.ts'
import { listTemplatePaths } from '../plan/expressions/template.ts'
import { createProblemMessage } from '../plan/messages/problem-messages.ts'

interface InputUsage {
  /** The input fields that a path references. */
  readFields: Set<string>
  /** Whether a path reads every field, as `$.input` and `$.input.*` do. */
  readsAll: boolean
}

const usages = new WeakMap<CompiledPlan, InputUsage>()

function getInputUsage(compiled: CompiledPlan): InputUsage {
  if (!usages.has(compiled)) {
    const paths: (ParsedPath | null)[] = [
      ...listAllSpecs(compiled.graph).flatMap(({ references }) => references.map(({ path }) => path)),
      ...(compiled.output ? listTemplatePaths(compiled.output) : []),
    ]
    const firstSteps = paths.filter((path) => path?.name === 'input').map((path) => path!.steps[0])
    const fields = firstSteps.filter((step) => typeof step === 'string')
    usages.set(compiled, { readFields: new Set(fields), readsAll: fields.length < firstSteps.length })
  }
  return usages.get(compiled)!
}

/**
 * Returns whether the names differ only by case, separators, transposed letters or one edit (two edits for names of
 * eight or more letters).
 */
function isMisspelling(actual: string, expected: string): boolean {
  const [a, b] = [actual, expected].map((name) => name.toLowerCase().replace(/[\s_-]/g, '')) as [string, string]
  const length = Math.max(a.length, b.length)
  const editCount = distance(a, b)
  const isSwap = editCount === 2 && [...a].toSorted().join('') === [...b].toSorted().join('')
  return editCount === 0 || (length >= 3 && (editCount === 1 || isSwap)) || (length >= 8 && editCount === 2)
}

/**
 * Returns a problem for each field of `input` that the plan never reads and that is a likely misspelling of a field
 * missing from `input`. The run would otherwise use the plan's default value for the missing field.
 */
export function findInputTypos(compiled: CompiledPlan, input: JsonObject): Problem[] {
  const defaults = isObject(compiled.plan.input) ? compiled.plan.input : {}
  const undeclared = Object.keys(input).filter((field) => !Object.hasOwn(defaults, field))
  if (undeclared.length === 0) return []
  const { readFields, readsAll } = getInputUsage(compiled)
  // A plan that forwards its whole input may use any field, so only the fields that it references are compared.
  const expectedFields = readsAll ? readFields : readFields.union(new Set(Object.keys(defaults)))
  const unsetFields = [...expectedFields].filter((field) => !Object.hasOwn(input, field))
  return undeclared.flatMap((field) => {
    const expected = readFields.has(field) ? undefined : unsetFields.find((unset) => isMisspelling(field, unset))
    if (expected === undefined) return []
    const message = createProblemMessage('input.misspelledField', { field, expected })
    return createProblem('schema', message, { node: null, path: ['input'] })
  })
}

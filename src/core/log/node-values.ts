import { evaluatesTrue, type Condition } from '../../plan/expressions/condition.ts'
import { freezeJson, ValueError } from '../../plan/values/freeze.ts'
import type { Json, JsonObject } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import type { ComputePrimitive } from '../../plan/node-types/primitives.ts'
import { RESERVED_NAMES } from '../../plan/schema.ts'
import type { NodeReference } from '../../plan/spec.ts'
import { fillTemplate, listTemplatePaths } from '../../plan/expressions/template.ts'
import type { RunNode } from './run-node.ts'

function getDependencyValues({ scope }: RunNode, needs: readonly NodeReference[]): JsonObject {
  return Object.fromEntries(needs.map(({ name }) => [name, scope.getValue(name)]))
}

function listDeclaredDependencies(node: RunNode): NodeReference[] {
  const { references } = node.spec
  // An edge that a tool added is last in `references`, but must be ordered with the other hard edges.
  return references.filter(({ kind }) => kind === 'hard').concat(references.filter(({ kind }) => kind === 'soft'))
}

/** Returns the outputs of the dependencies of `node`, keyed by the names that it uses for them. */
export function getUpstreamValues(node: RunNode): JsonObject {
  return getDependencyValues(
    node,
    node.spec.references.filter(({ kind, name }) => kind !== 'peek' && !RESERVED_NAMES.includes(name)),
  )
}

/** Returns the outputs of the declared dependencies that the params of `node` do not reference. A race counts once. */
export function getUnreferencedValues(node: RunNode): JsonObject {
  const { scope, spec } = node
  const covered = new Set(
    listTemplatePaths(spec.params).map((path) => (path.meta ? undefined : scope.resolveName(path.name))),
  )
  return getDependencyValues(
    node,
    listDeclaredDependencies(node).filter(
      ({ name }) => !covered.has(scope.resolveName(name)) && covered.add(scope.resolveName(name)),
    ),
  )
}

/**
 * Returns the params that the call of `node` received or is about to receive, or null. They are recomputed, not stored,
 * because settled dependencies are immutable.
 */
export function getCallParams(node: RunNode): Json {
  if (node.paramsOverride) return node.paramsOverride
  const { work } = node.spec
  const isAgent = work.kind === 'group' && work.agent !== undefined
  const hasStarted = node.attempts > 0 || node.askedApproval || (isAgent && node.startedAt !== null && !node.pinned)
  const takesParams = work.kind === 'call' || work.kind === 'approval' || isAgent
  return hasStarted || (takesParams && (node.hold || (node.reused && !node.pinned))) ? tryResolveParams(node) : null
}

/** Returns the node's plan params with references resolved, or null if they cannot be resolved. */
export function tryResolveParams({ spec, scope }: RunNode): Json {
  try {
    return fillTemplate(spec.params, scope)
  } catch (error) {
    if (error instanceof BadInputError) return null
    throw error
  }
}

export function isOutputAccepted(node: RunNode, accept: Condition, output: Json): boolean {
  const { scope, spec } = node
  return evaluatesTrue(accept, {
    getValue: (name) => (name === spec.id ? output : scope.getValue(name)),
    getMeta: (name) => scope.getMeta(name),
  })
}

/**
 * Freezes an output that the scheduler computed. Throws if `value` exceeds the limits that apply to a tool's output.
 */
export function freezeOutput(value: Json): Json {
  try {
    return freezeJson(value)
  } catch (error) {
    throw error instanceof ValueError ? new BadInputError(`Invalid output: ${error.message}.`) : error
  }
}

/** Evaluates `work`, the computation of `node`, and returns its frozen output. Throws a `BadInputError`. */
export function computeOutput(node: RunNode, work: ComputePrimitive): Json {
  return freezeOutput(
    work.evaluate(
      node.scope,
      listDeclaredDependencies(node).map(({ name }) => name),
    ),
  )
}

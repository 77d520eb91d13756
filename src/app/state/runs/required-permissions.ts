import { listCallableSpecs } from '../../../core/log/callable-specs.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { listAllSpecs, type CompiledPlan } from '../../../plan/check.ts'
import { listSpecEntries } from '../../../plan/ids.ts'
import type { CallSources } from '../../../plan/planned-calls.ts'
import { getBodyGraph, type NodeSpec } from '../../../plan/spec.ts'
import type { Json, JsonObject } from '../../../plan/values/json.ts'

/** The nodes and calls for which a real run needs consent. */
export interface RequiredPermissions extends CallSources {
  /** The nodes whose tools must be available, if a fork or a pin makes some calls unnecessary. */
  callers?: readonly NodeSpec[] | undefined
  /** Whether the run is a fork that inherits nodes added dynamically to its source run. */
  inheritsNodes: boolean
  /** The ids of the nodes that return a pinned output instead of making a call. */
  pinned: string[]
}

export function getPlanPermissions(
  { graph, plan }: CompiledPlan,
  input: Json | undefined,
  pins: JsonObject,
): RequiredPermissions {
  const specs = listSpecEntries(graph, (id) => Object.hasOwn(pins, id)).map(([, spec]) => spec)
  return { specs, input: input ?? plan.input ?? null, manualCalls: [], inheritsNodes: false, pinned: Object.keys(pins) }
}

/**
 * Returns the permissions needed to continue `state`, covering its plan, dynamically added nodes and manually edited
 * params. `next` is the fork's state, if forking.
 */
export function getRunPermissions(state: RunState, next: RunState = state): RequiredPermissions {
  const { header, compiled, nodes } = state
  const planned = new Set(listAllSpecs(compiled.graph))
  const added = [...new Set(nodes.map(({ spec }) => spec))].flatMap((spec) => {
    const body = getBodyGraph(spec)
    return body ? listAllSpecs(body) : spec
  })
  const specs = [...listAllSpecs(next.compiled.graph), ...added.filter((spec) => !planned.has(spec))]
  const editedCalls = nodes.flatMap(({ spec: { work }, paramsOverride }) =>
    work.kind === 'call' && paramsOverride ? { tool: work.tool, params: paramsOverride } : [],
  )
  return {
    specs,
    callers: listCallableSpecs(next),
    input: next.header.input,
    manualCalls: editedCalls,
    inheritsNodes: header.fork?.reused.some((record) => record.added || record.replan) ?? false,
    pinned: Object.keys(next.pins ?? {}),
  }
}

export function getCallPermissions(tool: string, params: Json): RequiredPermissions {
  return { specs: [], input: null, manualCalls: [{ tool, params }], inheritsNodes: false, pinned: [] }
}

import { fillTemplate } from '../../plan/expressions/template.ts'
import type { Json } from '../../plan/values/json.ts'
import type { RunNode } from '../log/run-node.ts'

/** Returns the tool of the node's next call, or the kind of its work if it calls no tool. */
export function getToolName({ spec, gaveUp }: RunNode): string {
  if (gaveUp) return spec.fallback!.tool!
  return spec.work.kind === 'call' ? spec.work.tool : spec.work.kind
}

/** Returns a new copy of the params for the node's next call, because a tool may mutate its params. */
export function createCallParams({ spec, gaveUp, scope, paramsOverride }: RunNode): Json {
  if (gaveUp && spec.fallback?.tool) return fillTemplate(spec.fallback.params, scope)
  return paramsOverride ? JSON.parse(JSON.stringify(paramsOverride)) : fillTemplate(spec.params, scope)
}

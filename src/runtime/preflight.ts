import { listCallableSpecs } from '../core/log/callable-specs.ts'
import type { RunState } from '../core/log/run-state.ts'
import { listAllSpecs, findUnknownTools, type CompiledPlan } from '../plan/check.ts'
import { PlanError, createProblem, type Problem } from '../plan/problem.ts'
import { listNodeTools, type NodeSpec } from '../plan/spec.ts'
import type { ToolDefinition } from './tool.ts'
import { createVerbatimMessage } from '../plan/messages/common-messages.ts'

const firstCallersCache = new WeakMap<CompiledPlan, Map<string, NodeSpec>>()

/** Returns the first node that calls each tool of the plan, by tool name. */
function getFirstCallers(compiled: CompiledPlan): Map<string, NodeSpec> {
  if (!firstCallersCache.has(compiled)) firstCallersCache.set(compiled, findFirstCallers(listAllSpecs(compiled.graph)))
  return firstCallersCache.get(compiled)!
}

function findFirstCallers(specs: readonly NodeSpec[]): Map<string, NodeSpec> {
  const callers = new Map<string, NodeSpec>()
  for (const spec of specs) {
    for (const name of listNodeTools(spec)) if (name && !callers.has(name)) callers.set(name, spec)
  }
  return callers
}

/**
 * Throws a `PlanError` if the run needs a tool that is missing from `tools` or unavailable, so that it does not fail
 * midway.
 */
export function assertToolsAvailable(state: RunState, tools: ReadonlyMap<string, ToolDefinition>): void {
  const { compiled } = state
  const callers = listCallableSpecs(state)
  const usedTools = [...(callers ? findFirstCallers(callers) : getFirstCallers(compiled))]
  const problems: Problem[] = usedTools.some(([name]) => !tools.has(name))
    ? findUnknownTools(compiled.graph, [...tools.keys()], callers)
    : []
  for (const [name, { location }] of usedTools) {
    const unavailable = tools.get(name)?.unavailable
    if (unavailable) problems.push(createProblem('unknown_tool', createVerbatimMessage(unavailable), location))
  }
  if (problems.length) throw new PlanError(problems.map((toolProblem) => ({ ...toolProblem, severity: 'error' })))
}

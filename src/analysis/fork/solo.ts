import { createStateWithHeader } from '../../runtime/new-run.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { tryResolveParams, getUnreferencedValues, getUpstreamValues } from '../../core/log/node-values.ts'
import { checkPlan } from '../../plan/check.ts'
import { freezeJson } from '../../plan/values/freeze.ts'
import { isObject, describeType, type Json } from '../../plan/values/json.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { isError, PlanError } from '../../plan/problem.ts'

export const SOLO_NODE_ID = 'solo-call'

/**
 * Returns a run with no events that repeats only the call of `nodeId`. Its dependencies are pinned to their recorded
 * values. Its params are passed as the run's input, so their text is never parsed for references.
 */
export function createSoloState(source: RunState, nodeId: string, params?: Json): RunState {
  source.assertNotImported()
  const node = source.getNode(nodeId)
  const { id: parent, mode, seed, plan } = source.header
  if (node.spec.work.kind !== 'call') throw new BadInputError(`"${nodeId}" makes no call, so it cannot be run alone.`)
  if (node.vertex.ins.some(({ from }) => node.scope.units[from.index]!.edge === null))
    throw new BadInputError(`"${nodeId}" has no recorded inputs: not all its dependencies have settled.`)
  const callParams = params === undefined ? (node.paramsOverride ?? tryResolveParams(node)) : params
  if (params === undefined && callParams === null)
    throw new BadInputError(`The params of "${nodeId}" cannot be resolved from this run. Enter them manually.`)
  if (!isObject(callParams))
    throw new BadInputError(`The params of "${nodeId}" must be an object, not ${describeType(callParams)}.`)

  const pins = getUpstreamValues(node)
  const unreferencedValues = getUnreferencedValues(node)
  const referencedNames = Object.keys(pins).filter((name) => !Object.hasOwn(unreferencedValues, name))
  const { type, tool, agent, retry, timeout, attempt_timeout, simulate } = node.spec.source
  const replaysOutput = mode === 'simulated' && node.status === 'done' && !node.madeUp
  const call = {
    id: SOLO_NODE_ID,
    name: nodeId,
    type,
    tool,
    agent,
    retry,
    timeout,
    attempt_timeout,
    params: Object.fromEntries(
      Object.keys(callParams).map((key) => [key, `{{ $.input.params[${JSON.stringify(key)}] }}`]),
    ),
    depends_on: Object.keys(unreferencedValues),
    // Referencing a node without listing it in `depends_on` adds it to `upstream`, but not to the context of a `think`
    // node.
    condition: referencedNames.map((name) => `$.meta["${name}"]`).join(' && ') || undefined,
    simulate: { latency: simulate?.latency, output: replaysOutput ? '{{ $.input.output }}' : undefined },
  }
  const nodes = [...Object.keys(pins).map((id) => ({ id, type: 'aggregate' })), call]
  const settings = { defaults: { ...plan.settings?.defaults, on_failure: undefined } }
  const compiled = checkPlan(freezeJson({ name: plan.name, settings, agents: plan.agents, nodes }, Infinity))
  if (compiled.problems.some(isError)) throw new PlanError(compiled.problems)
  const input = freezeJson({ params: callParams, output: replaysOutput ? node.output : undefined }, Infinity)
  return createStateWithHeader(compiled, { mode, seed, input, pins, solo: { parent, node: nodeId } })
}

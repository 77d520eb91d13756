import { findAnswerNode } from '../plan/answer-node.ts'
import { checkPlan } from '../plan/check.ts'
import type { Graph } from '../plan/graph.ts'
import { generateUniqueName } from '../plan/ids.ts'
import type { Json, JsonObject } from '../plan/values/json.ts'
import type { Plan, PlanNode } from '../plan/schema.ts'
import type { Turn } from './request.ts'
import { getLabels } from './labels.ts'

/** The user's prompt is stored in the plan's input, which is never parsed for references. */
export const REQUEST_REFERENCE = '{{ $.input.request }}'
const HISTORY_PROMPT = 'Earlier in this conversation: {{ $.input.earlier }}'

/** `earlier` is declared empty. The turns are passed to each run, so that the plan can be shared without them. */
export function createPlanInput(prompt: string, history: readonly Turn[] | undefined): JsonObject {
  return { request: prompt, ...(history?.length && { earlier: [] }) }
}

/** Returns a `think` node that sends the user's request, and any earlier turns, to the model. */
export function createAnswerNode(prompt: string, input: JsonObject, guidance?: string): PlanNode {
  const system = [guidance, input.earlier && HISTORY_PROMPT].filter(Boolean).join('\n\n')
  return {
    id: 'answer',
    name: getLabels(prompt).answer,
    type: 'think',
    params: { prompt: REQUEST_REFERENCE, ...(system && { system }) },
  }
}

export const ANSWER_FROM_RESULTS_PROMPT =
  "Answer the user's request from the results given, in the language of the request. Where a result is missing, say so, and do not guess."

/**
 * Returns `plan` with a final `think` node that soft-depends on every result, so that it answers even after a failure.
 */
export function appendAnswerNode(plan: Plan, prompt: string, history: readonly Turn[] | undefined): Plan {
  const { graph } = checkPlan(plan as Json)
  const input = createPlanInput(prompt, history)
  const existingNode = findAnswerNode(graph)?.spec!.source
  const defaultNode = createAnswerNode(prompt, input, ANSWER_FROM_RESULTS_PROMPT)
  const id = existingNode?.id ?? generateUniqueName(new Set(graph.listNames()), defaultNode.id)
  const { depends_on: _hard, join: _join, ...answerFields } = existingNode ?? defaultNode
  const task =
    typeof existingNode?.params?.prompt === 'string' &&
    `${existingNode.params.prompt}\n\nThe user's request: ${REQUEST_REFERENCE}`
  const params = { ...defaultNode.params, ...existingNode?.params, ...(task && { prompt: task }) }
  const results = listResultNames(graph, id)
  return {
    ...plan,
    input: { ...(plan.input as JsonObject), ...input },
    nodes: [
      ...plan.nodes.filter((node) => node.id !== id),
      { ...answerFields, id, params, ...(results.length > 0 && { soft_depends_on: results }) },
    ],
  }
}

/** Returns the names of all nodes and race groups except `excludedName`. Race members are omitted. */
function listResultNames(graph: Graph, excludedName: string): string[] {
  return graph.vertices.filter(({ race, name }) => !race && name !== excludedName).map(({ name }) => name)
}

import { findAnswerNode } from '../plan/answer-node.ts'
import type { CheckedPlan } from '../plan/check.ts'
import type { Vertex } from '../plan/graph.ts'
import { isList, isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import { parsePath } from '../plan/expressions/path.ts'
import { deduplicateMessages, type Message } from '../plan/messages/message.ts'
import { describeProblem, type Problem } from '../plan/problem.ts'
import type { PlanNode } from '../plan/schema.ts'
import { REFERENCE_PATTERN } from '../plan/expressions/template.ts'
import { createPlannerMessage } from './planner-messages.ts'

/**
 * Removes the nodes that call an unknown tool or agent, and the nodes that require them, which would otherwise run
 * without their guard or input. The answer node is kept, and uses the remaining results.
 */
export function removeUnknownToolNodes({ plan, graph, problems }: CheckedPlan): {
  nodes: PlanNode[]
  notes: Message[]
} {
  const unknownToolProblems = problems.filter(({ code }) => code === 'unknown_tool')
  const answer = findAnswerNode(graph)
  const notes: Message[] = []
  const removed = new Set<Vertex>()
  const removedFallbackIds = new Set<string>()
  for (const { path, messageValues } of unknownToolProblems) {
    const { id } = plan.nodes[path[1] as number]!
    if (path[2] === 'fallback') removedFallbackIds.add(id)
    else removed.add(graph.getNode(id)!)
    notes.push(
      createPlannerMessage(path[2] === 'fallback' ? 'planning.fallbackRemoved' : 'planning.nodeRemoved', {
        reason: messageValues.reason!,
        id,
      }),
    )
  }
  for (const vertex of removed)
    for (const { to, hard, read } of vertex.outs) {
      if (removed.has(to)) continue
      if (!to.spec) {
        if (to.ins.every(({ from }) => removed.has(from))) removed.add(to)
      } else if (
        to !== answer &&
        (hard || read || to.spec.references.some(({ name, path }) => path && name === vertex.name))
      ) {
        removed.add(to)
        notes.push(createPlannerMessage('planning.dependentRemoved', { id: to.name, dependency: vertex.name }))
      } else notes.push(createPlannerMessage('planning.dependentKept', { id: to.name, dependency: vertex.name }))
    }
  // A reference to a removed race member is redirected to its race group, if that remains.
  const replacements = new Map(
    [...removed].map(({ name, race }) => [name, race && !removed.has(race) ? race.name : null]),
  )
  const nodes = plan.nodes
    .filter(({ id }) => !removed.has(graph.getNode(id)!))
    .map(({ fallback, ...node }) =>
      replaceReferences({ ...node, ...(fallback && !removedFallbackIds.has(node.id) && { fallback }) }, replacements),
    )
  return { nodes, notes: deduplicateMessages(notes) }
}

/** Describes an `unknown_tool` problem to the model, without the remark that the node can be simulated. */
export function describeUnknownTool(problem: Problem): Message {
  const { reason, suggestion } = problem.messageValues
  return describeProblem({
    ...problem,
    ...createPlannerMessage('planning.unknownTool', { reason: reason!, suggestion: suggestion! }),
  })
}

/** Returns `node` with each name in `replacements` replaced by its value, or removed if the value is null. */
export function replaceReferences(node: PlanNode, replacements: ReadonlyMap<string, string | null>): PlanNode {
  const replaceIds = (ids: readonly string[]): string[] => [
    ...new Set(ids.flatMap((id) => (replacements.has(id) ? (replacements.get(id) ?? []) : id))),
  ]
  const replaceInValue = (value: Json): Json => {
    if (isList(value)) return value.map(replaceInValue)
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, replaceInValue(field)]))
    if (typeof value !== 'string') return value
    return value.replace(REFERENCE_PATTERN, (match, path: string) => {
      const { name } = parsePath(path.trim())
      const replacement = replacements.get(name)
      return replacement === undefined
        ? match
        : replacement === null
          ? `(no result from ${name})`
          : match.replace(name, replacement)
    })
  }
  const { depends_on: hard, soft_depends_on: soft, params, goal } = node
  return {
    ...node,
    ...(params && { params: replaceInValue(params) as JsonObject }),
    ...(goal && { goal: replaceInValue(goal) as string }),
    ...(hard && { depends_on: replaceIds(hard) }),
    ...(soft && { soft_depends_on: replaceIds(soft) }),
  }
}

import { findAnswerNode } from '../plan/answer-node.ts'
import { checkPlan } from '../plan/check.ts'
import { listTestPaths } from '../plan/expressions/condition.ts'
import type { Vertex } from '../plan/graph.ts'
import { generateUniqueName } from '../plan/ids.ts'
import { isList, isObject, jsonEquals, type Json, type JsonObject } from '../plan/values/json.ts'
import type { Plan, PlanNode } from '../plan/schema.ts'
import { stripPadding } from './clauses.ts'
import { replaceReferences } from './unknown-tools.ts'
import { FOLLOW_UP_PATTERN, REMOVAL_PATTERN } from './keywords.ts'
import { planByRules } from './rules.ts'
import { TranslatableError } from '../plan/messages/translatable-error.ts'
import { createPlannerMessage } from './planner-messages.ts'

const CONTROL_FLOW_FIELDS =
  'id depends_on soft_depends_on condition join race_group delay for_each repeat timeout on_failure'.split(' ')

/** The ids of the top-level nodes that a revision adds, changes or removes. */
export interface PlanDiff {
  added: string[]
  changed: string[]
  removed: string[]
}

export function diffPlans(before: Plan, after: Plan): PlanDiff {
  const [oldNodes, newNodes] = [before, after].map(({ nodes }) => new Map(nodes.map((node) => [node.id, node as Json])))
  return {
    added: [...newNodes!.keys()].filter((id) => !oldNodes!.has(id)),
    changed: [...newNodes!.keys()].filter(
      (id) => oldNodes!.has(id) && !jsonEquals(oldNodes!.get(id), newNodes!.get(id)),
    ),
    removed: [...oldNodes!.keys()].filter((id) => !newNodes!.has(id)),
  }
}

/** Serializes a plan for a prompt, without the fields that only simulation and the canvas use. */
export function serializePlanForModel({ goal, input, nodes }: Plan): string {
  return JSON.stringify({ goal, input, nodes }, (key, value: unknown) => (key === 'simulate' ? undefined : value))
}

/** Merges the nodes of `reply` into `plan` field by field, so that fields which the reply omits are preserved. */
export function applyRevision(plan: Plan, reply: Json): Plan {
  const { nodes: replyNodes = [], remove = [] } = isObject(reply) ? reply : { nodes: reply }
  const edits = (isList(replyNodes) ? replyNodes : [replyNodes]) as PlanNode[]
  const removed = new Map(
    (isList(remove) ? remove : [])
      .filter((id) => !edits.some((edit) => edit?.id === id))
      .map((id) => [String(id), null]),
  )
  const graph = removed.size ? checkPlan(plan as Json).graph : undefined
  const retainedNodes = plan.nodes
    .filter(({ id }) => !removed.has(id))
    .map((node) =>
      mergeNodeEdit(
        graph ? bypassRemovedNodes(graph.getNode(node.id)!, removed) : node,
        edits.find((edit) => edit?.id === node.id),
      ),
    )
  return {
    ...plan,
    nodes: [...retainedNodes, ...edits.filter((edit) => !plan.nodes.some(({ id }) => id === edit?.id))],
  }
}

/**
 * Returns the node of `vertex` with the dependencies and conditions of its `removed` hard dependencies, so that no
 * precondition is lost.
 */
function bypassRemovedNodes(vertex: Vertex, removed: ReadonlyMap<string, null>): PlanNode {
  const visited = new Set([vertex])
  const inheritedDependencies: string[] = []
  for (const current of visited)
    for (const { from, hard } of current.ins) {
      if (hard && from.spec && removed.has(from.name)) visited.add(from)
      else if (hard && current !== vertex) inheritedDependencies.push(from.name)
    }
  const { source } = vertex.spec!
  const conditions = [...visited].flatMap(({ spec }) => {
    const { condition } = spec!
    const readsRemoved = condition && listTestPaths(condition.test).some(({ name }) => removed.has(name))
    return condition && (spec === vertex.spec || !readsRemoved) ? condition.text : []
  })
  const hard = inheritedDependencies.filter((name) => !source.soft_depends_on?.includes(name))
  const node = replaceReferences(
    {
      ...source,
      ...(hard.length && { depends_on: [...(source.depends_on ?? []), ...hard] }),
      ...(conditions.length && {
        condition: conditions.reduce((combined, conditionText) => `(${combined}) && (${conditionText})`),
      }),
    },
    removed,
  )
  // A model can interpret the "no result" placeholder, but a tool would use it as input. Keep a tool's params, so that
  // validation reports the reference.
  return source.tool && source.params ? { ...node, params: source.params } : node
}

/**
 * Returns the fields that still apply when a node's tool or type changes: scheduling, repetition and failure handling.
 */
function pickControlFlowFields(node: PlanNode): PlanNode {
  return Object.fromEntries(Object.entries(node).filter(([field]) => CONTROL_FLOW_FIELDS.includes(field))) as PlanNode
}

function mergeNodeEdit(before: PlanNode, edit: PlanNode | undefined): PlanNode {
  if (!edit) return before
  const { tool, type = 'tool' } = before
  const node = (edit.tool ?? tool) === tool && (edit.type ?? type) === type ? before : pickControlFlowFields(before)
  const soft = new Set([edit.soft_depends_on ?? node.soft_depends_on ?? []].flat())
  const { depends_on: hard, ...merged } = {
    ...node,
    ...edit,
    ...(node.params && edit.params && { params: patchParams(node.params, edit.params) }),
  }
  // An existing soft dependency remains soft.
  const hardDependencies = isList(hard as Json) ? hard!.filter((id) => !soft.has(id)) : hard
  return { ...merged, ...(hardDependencies?.length && { depends_on: hardDependencies }) }
}

/** Merges `edit` into `params`. A null value deletes the param. */
function patchParams(params: JsonObject, edit: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries({ ...params, ...edit }).filter(([name]) => edit[name] !== null))
}

/** Adds the new nodes as soft dependencies of the answer node, and appends `prompt` to the goal and `input.request`. */
export function reconnectAnswerNode(before: Plan, after: Plan, prompt: string): Plan {
  const id = findAnswerNode(checkPlan(before as Json).graph)?.name
  const { graph } = checkPlan(after as Json)
  const answer = id === undefined ? undefined : graph.getNode(id)
  const answerDependencies = new Set(answer?.ins.map(({ from }) => from))
  const newVertices = diffPlans(before, after)
    .added.map((added) => graph.find(added)!)
    .filter((vertex) => !answerDependencies.has(vertex))
  const addAnswerDependencies = (node: PlanNode): PlanNode =>
    node.id === id && answer!.outs.length === 0 && newVertices.length > 0
      ? {
          ...node,
          soft_depends_on: [...new Set([...(node.soft_depends_on ?? []), ...newVertices.map(({ name }) => name)])],
        }
      : node
  const { input, goal } = after
  return {
    ...after,
    goal: goal ? `${goal}\n${prompt}` : prompt,
    ...(isObject(input) &&
      typeof input.request === 'string' && { input: { ...input, request: `${input.request}\n${prompt}` } }),
    nodes: after.nodes.map(addAnswerDependencies),
  }
}

/** Adds lookup nodes in parallel with the existing nodes. Throws if `prompt` requests a removal or replacement. */
export function reviseByRules(plan: Plan, prompt: string): Plan {
  if (REMOVAL_PATTERN.test(prompt)) throw new TranslatableError(createPlannerMessage('planning.unsupportedRevision'))
  const listLookupNodes = (text: string): PlanNode[] =>
    planByRules(text).nodes.filter(({ tool, depends_on }) => tool && !depends_on)
  const requestText = stripPadding(prompt.replace(FOLLOW_UP_PATTERN, ''))
  const explicitLookups = listLookupNodes(requestText)
  const lookups = explicitLookups.length
    ? explicitLookups
    : listLookupNodes(`${/\p{Script=Han}/u.test(requestText) ? '搜索' : 'search '}${requestText}`)
  const usedNames = new Set(checkPlan(plan as Json).graph.listNames())
  const names = new Map<string, string>()
  for (const name of new Set(lookups.flatMap(({ id, race_group }) => [id, race_group ?? id]))) {
    names.set(name, generateUniqueName(usedNames, name))
    usedNames.add(names.get(name)!)
  }
  const added = lookups.map(({ id, race_group: race, accept, ...node }) => ({
    id: names.get(id)!,
    ...node,
    ...(race && { race_group: names.get(race)!, accept: accept!.replace(id, names.get(id)!) }),
  }))
  return { ...plan, nodes: [...plan.nodes, ...added] }
}

import {
  getChild,
  isList,
  isObject,
  jsonEquals,
  getOwn,
  setOwn,
  type Json,
  type JsonObject,
  type JsonKey,
} from '../../plan/values/json.ts'
import { PLAN_VERSION } from '../../plan/schema.ts'
import { importPlan } from '../../plan/import-plan.ts'
import { findNodeId, matchItems } from './match.ts'

function addDefaultVersion(plan: Json): Json {
  return isObject(plan) ? { version: PLAN_VERSION, ...plan } : plan
}

/** Returns the normalized plan that `sourceValue`, the parsed content of a plan file, is imported as. */
export function normalizePlanValue(sourceValue: Json): Json {
  return addDefaultVersion(importPlan(sourceValue).draft)
}

/** Updates `sourceValue` so that it normalizes to `plan`, preserving its field aliases and structure where possible. */
export function applyPlanToSource(sourceValue: Json, plan: JsonObject): Json {
  const { draft, getSourcePath } = importPlan(sourceValue)
  if (isList(sourceValue)) {
    if (jsonEquals(addDefaultVersion(draft), addDefaultVersion(plan))) return sourceValue
    // A top-level list remains a list as long as the plan has only `nodes`.
    const nodes = getChild(applyPlanToSource({ nodes: sourceValue }, plan), 'nodes')
    return isList(nodes) && nodes.length > 0 && jsonEquals(normalizePlanValue(nodes), normalizePlanValue(plan))
      ? nodes
      : plan
  }
  if (!isObject(sourceValue)) return plan
  const [outer, inner] = getSourcePath(['nodes'])
  if (inner !== undefined) return { [outer!]: applyPlanToSource(sourceValue[outer!]!, plan) }

  /** If `strict` is set, a node that does not normalize correctly in isolation is rewritten in canonical form. */
  function applyChanges(
    current: Json | undefined,
    before: Json | undefined,
    after: Json,
    path: JsonKey[],
    strict: boolean,
  ): Json {
    if (current === undefined) return after
    if (!strict && jsonEquals(before, after)) return current
    const getSourceKey = (key: JsonKey): JsonKey => getSourcePath([...path, key]).at(-1)!
    const applyChildChanges = (key: JsonKey, value: Json): Json =>
      applyChanges(getChild(current, getSourceKey(key)), getChild(before, key), value, [...path, key], strict)
    if (isList(before) && isList(after) && typeof current === 'object') {
      const indexesById = new Map(before.map((node, index) => [findNodeId(node), index]))
      const convertItem = (item: Json, index: number | undefined): Json => {
        const converted = index === undefined ? convertNewGroup(item) : applyChildChanges(index, item)
        return strict &&
          path.at(-1) === 'nodes' &&
          !jsonEquals(normalizePlanValue([converted]), normalizePlanValue([item]))
          ? item
          : converted
      }
      // Nodes that move into a new group keep their field aliases.
      const convertNewGroup = (group: Json): Json => {
        const members = getChild(group, 'nodes')
        if (!isList(members)) return group
        const nodes = members.map((member) => convertItem(member, indexesById.get(findNodeId(member))))
        return { ...(group as JsonObject), nodes: isList(current) ? nodes : keyNodesById(nodes, members) }
      }
      const items = matchItems(before, after).map((index, newIndex) => convertItem(after[newIndex]!, index))
      return isList(current) ? items : keyNodesById(items, after)
    }
    if (!isObject(current) || !isObject(before) || !isObject(after)) return jsonEquals(before, after) ? current : after
    const fields = { ...current }
    for (const key of Object.keys(before)) if (!Object.hasOwn(after, key)) delete fields[getSourceKey(key)]
    for (const [key, value] of Object.entries(after)) {
      const source = String(getSourceKey(key))
      if (Object.hasOwn(current, source)) setOwn(fields, source, applyChildChanges(key, value))
      else if (!jsonEquals(getOwn(before, key), value) || (strict && key === 'depends_on')) setOwn(fields, key, value)
    }
    return fields
  }

  const normalizedPlan = normalizePlanValue(plan)
  const { edges: _edges, ...withoutEdges } = sourceValue
  const tryApplyChanges = (current: Json, strict: boolean): Json | undefined => {
    const result = applyChanges(current, addDefaultVersion(draft), addDefaultVersion(plan), [], strict)
    return jsonEquals(normalizePlanValue(result), normalizedPlan) ? result : undefined
  }
  return tryApplyChanges(sourceValue, false) ?? tryApplyChanges(withoutEdges, true) ?? plan
}

function keyNodesById(nodes: readonly Json[], normalizedNodes: readonly Json[]): Json {
  if (!nodes.every(isObject)) return nodes
  return Object.fromEntries(
    nodes.map(({ id: _key, ...node }, newIndex) => [String(getChild(normalizedNodes[newIndex], 'id')), node]),
  )
}

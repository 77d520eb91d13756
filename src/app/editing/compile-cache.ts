import { compileNodes } from '../../plan/compile.ts'
import { sanitizeNodes, getDraftNodeId, getNodeLocation } from '../../plan/sanitize.ts'
import { isList, isObject, type Json, type JsonObject, type JsonKey } from '../../plan/values/json.ts'
import { LIMITS } from '../../plan/values/limits.ts'
import type { PlanLocation, Problem } from '../../plan/problem.ts'
import type { Plan, PlanNode } from '../../plan/schema.ts'
import { getBodyGraph, type NodeSpec } from '../../plan/spec.ts'

/** A node's draft and its location in the plan. */
interface SourceNode {
  draft: Json
  parent: PlanLocation
  index: number
}

interface CompiledNode {
  node: PlanNode
  spec: NodeSpec
  problems: Problem[]
  /** The id of the parent. With `children` and `plan`, it determines whether the cache entry is valid. */
  parent: string | null
  children: CompiledNode[] | undefined
  /** The plan of the last check that used this entry. */
  plan: Plan
}

/**
 * Keyed by object identity: edits copy only the objects that they change, so an identical node needs no recompilation.
 */
const compileCache = new WeakMap<object, CompiledNode>()

/** Returns the nesting depth. `path` has two keys per container: `nodes` and an index. */
function getDepth({ path }: PlanLocation): number {
  return path.length / 2
}

/** Returns a group's children. Returns undefined past `LIMITS.groupDepth`, so that validation reports the nesting. */
function listChildren({ draft, parent, index }: SourceNode): SourceNode[] | undefined {
  if (!isObject(draft) || draft.type !== 'group' || !isList(draft.nodes) || getDepth(parent) >= LIMITS.groupDepth)
    return undefined
  const location = getNodeLocation(parent, getDraftNodeId(draft, index), index)
  return draft.nodes.map((childDraft, childIndex) => ({ draft: childDraft, parent: location, index: childIndex }))
}

/** Returns `nodes` and their descendants, children first, so that compiling each entry takes one short step. */
export function listNodesPostOrder(nodes: readonly Json[], parent: PlanLocation): SourceNode[] {
  const visitNode = (sourceNode: SourceNode): SourceNode[] => [
    ...(listChildren(sourceNode)?.flatMap(visitNode) ?? []),
    sourceNode,
  ]
  return nodes.flatMap((draft, index) => visitNode({ draft, parent, index }))
}

/**
 * Sets `key` at `keyIndex` in every path of `spec`, as after an earlier sibling is deleted. This is faster than
 * recompiling.
 */
function updatePathKey(spec: NodeSpec, keyIndex: number, key: JsonKey): void {
  spec.location.path = spec.location.path.with(keyIndex, key)
  for (const { location } of spec.references) location.path = location.path.with(keyIndex, key)
  for (const childSpec of getBodyGraph(spec)?.listSpecs() ?? []) updatePathKey(childSpec, keyIndex, key)
}

function findCachedNode(
  { draft, parent, index }: SourceNode,
  plan: Plan,
  children?: CompiledNode[],
): CompiledNode | undefined {
  const cached = compileCache.get(draft as object)
  if (
    !cached ||
    cached.parent !== parent.node ||
    children?.some((childNode, childIndex) => childNode !== cached.children![childIndex])
  )
    return undefined
  if (cached.plan.settings?.defaults !== plan.settings?.defaults || cached.plan.agents !== plan.agents) return undefined
  const { path } = cached.spec.location
  if (path.length !== parent.path.length + 2) return undefined
  for (let keyIndex = 1; keyIndex < path.length; keyIndex += 2) {
    const key = keyIndex < parent.path.length ? parent.path[keyIndex]! : index
    if (key === path[keyIndex]) continue
    // Cached problems contain the old path, and one object can occur twice in a plan. Both cases need recompilation.
    if (cached.problems.length || cached.plan === plan) return undefined
    updatePathKey(cached.spec, keyIndex, key)
  }
  cached.plan = plan
  return cached
}

/**
 * Compiles `sourceNode`, or returns its cached result. `plan` supplies the defaults and agents, and must be a new
 * object for each check.
 */
export function compileNodeCached(sourceNode: SourceNode, plan: Plan): CompiledNode {
  const { draft, parent, index } = sourceNode
  // The children of a cached group are visited too, because another version of the group may have changed their paths.
  const children = listChildren(sourceNode)?.map((childNode) => compileNodeCached(childNode, plan))
  const cached = findCachedNode(sourceNode, plan, children)
  if (cached) return cached

  const problems = children?.flatMap((childNode) => childNode.problems) ?? []
  const shallowDraft = children ? { ...(draft as JsonObject), nodes: [] } : draft
  const [conformed] = sanitizeNodes([shallowDraft], parent, problems, getDepth(parent), index)
  const node = children ? { ...conformed!, nodes: children.map((childNode) => childNode.node) } : conformed!
  const context = {
    settings: plan.settings,
    agents: plan.agents,
    compiledChildren: children?.map((childNode) => childNode.spec),
  }
  const [spec] = compileNodes([node], parent, context, problems, index)
  const result = { node, spec: spec!, problems, parent: parent.node, plan, children }
  if (isObject(draft)) compileCache.set(draft, result)
  return result
}

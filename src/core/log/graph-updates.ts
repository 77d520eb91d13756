import { reportUnknownReferences } from '../../plan/check.ts'
import { compileNodes } from '../../plan/compile.ts'
import { sanitizeNodes } from '../../plan/sanitize.ts'
import { Graph } from '../../plan/graph.ts'
import { isList, isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { filterDescendants, findReachableVertices } from '../../plan/graph-traversal.ts'
import { BadInputError } from '../../plan/expressions/path.ts'
import { isError, PlanError, ROOT_LOCATION, type Problem } from '../../plan/problem.ts'
import { getGroupBody, type NodeReference, type NodeSpec } from '../../plan/spec.ts'
import type { Plan } from '../../plan/schema.ts'
import type { NodeEvent } from './events.ts'
import type { NodeRegistry } from './node-registry.ts'
import { RunNode } from './run-node.ts'
import type { Scope } from './scope.ts'

function listUndecidedDescendants({ scope, vertex }: RunNode): RunNode[] {
  const units = [...findReachableVertices([vertex])].slice(1).map(({ index }) => scope.units[index])
  return units.filter((unit): unit is RunNode => unit instanceof RunNode && unit.undecided)
}

/** Returns the ids in the `before` lists of `drafts` that name undecided descendants of the adding node. */
export function findValidBeforeTargets({ scope, vertex }: RunNode, drafts: readonly Json[]): Set<Json> {
  const ids = drafts.flatMap((draft) => (isObject(draft) && isList(draft.before) ? draft.before : []))
  const nodes = ids.flatMap((id) => scope.findNode(id as string) ?? []).filter((node) => node.undecided)
  return new Set([...filterDescendants(vertex, new Set(nodes.map((node) => node.vertex)))].map(({ name }) => name))
}

/** Adds `drafts` to the scope of `addingNode` atomically. Throws if any of them is invalid. */
export function addNodes(
  registry: NodeRegistry,
  plan: Plan,
  addingNode: RunNode,
  drafts: readonly Json[],
  seq: number,
): void {
  const { scope } = addingNode
  const omitBefore = ({ before: _targets, ...node }: JsonObject): Json => node
  const specs = compileDrafts(
    plan,
    scope,
    drafts.map((draft) => (isObject(draft) ? omitBefore(draft) : draft)),
  )
  const before = parseBeforeLists(addingNode, drafts as JsonObject[])
  registry.assertNodeCapacity(specs.length)
  if (!scope.ownsGraph) registry.replaceGraph(scope, buildGraph(scope.graph.listSpecs(), []).graph, seq)

  const problems: Problem[] = []
  const vertexCount = scope.graph.vertices.length
  reportOutOfScopeReferences(scope.graph.add(specs, problems, before).outer, scope, scope.graph, problems)
  if (problems.some(isError)) {
    scope.graph.truncate(vertexCount)
    throw createValidationError(problems)
  }
  registry.populateScope(scope, seq)
  for (const unit of scope.units.slice(vertexCount)) {
    if (unit instanceof RunNode) unit.recountEdges()
    for (const { to } of unit.vertex.outs.filter((link) => link.to.index < vertexCount)) {
      const target = scope.units[to.index] as RunNode
      target.spec = to.spec!
      target.openEdges++
    }
  }
}

function parseBeforeLists(addingNode: RunNode, drafts: readonly JsonObject[]): Map<string, string[]> {
  const lists = new Map(
    drafts.flatMap(({ id, before }) => (isList(before) ? [[id as string, before as string[]] as const] : [])),
  )
  if (drafts.some(({ before }) => before !== undefined && !isList(before)))
    throw new BadInputError('"before" must be a list of ids.')
  const allowed = findValidBeforeTargets(addingNode, drafts)
  for (const [id, targets] of lists) {
    const invalidTarget = targets.find((target) => !allowed.has(target))
    if (invalidTarget !== undefined)
      throw new BadInputError(
        `"before" of "${id}" lists "${invalidTarget}", which is not a waiting descendant of "${addingNode.id}".`,
      )
  }
  return lists
}

/** Replaces the blocked descendants of `failedNode` with the planner's `nodes`. */
export function applyReplan(
  registry: NodeRegistry,
  plan: Plan,
  failedNode: RunNode,
  { nodes, dropped, seq }: NodeEvent & { type: 'replanned' },
): void {
  const { scope } = failedNode
  const reply = compileDrafts(plan, scope, nodes)
  if (reply.length === 0) throw new BadInputError('The reply has no nodes.')
  const droppedIds = new Set(dropped)
  const blockedNames = new Set(listUndecidedDescendants(failedNode).map((node) => node.vertex.name))
  const redefined = new Map<string, NodeSpec>()
  const newSpecs = reply.filter(
    (spec) => !blockedNames.has(spec.id) || redefined.has(spec.id) || !redefined.set(spec.id, spec),
  )
  registry.assertNodeCapacity(newSpecs.length)

  const existingSpecs = scope
    .listNodes()
    .map(({ id, spec }) =>
      droppedIds.has(id) ? { ...spec, references: [], raceGroup: null } : (redefined.get(spec.id) ?? spec),
    )
  const problems: Problem[] = []
  const { graph, outer } = buildGraph([...existingSpecs, ...newSpecs], problems)
  const replyNeeds = new Set(reply.flatMap((spec) => spec.references))
  reportOutOfScopeReferences(
    outer.filter((need) => replyNeeds.has(need)),
    scope,
    graph,
    problems,
  )
  if (problems.some(isError)) throw createValidationError(problems)
  for (const { id } of reply) {
    for (const { from, hard } of graph.getNode(id)!.ins) {
      const dependency = from.spec && scope.findNode(from.name)
      if (dependency === failedNode && hard)
        throw new BadInputError(`"${id}" depends on "${from.name}", the node that failed.`)
      if (dependency && (dependency.dropped || droppedIds.has(dependency.id)))
        throw new BadInputError(`"${id}" depends on "${from.name}", which a replan removed.`)
    }
  }
  ;(scope.formerGraphs ??= []).push({ graph: scope.graph, until: seq })
  for (const node of scope.listNodes()) if (droppedIds.has(node.id)) node.allocateRareFields().dropped = true
  registry.replaceGraph(scope, graph, seq)
}

function buildGraph(specs: readonly NodeSpec[], problems: Problem[]): { graph: Graph; outer: NodeReference[] } {
  const graph = new Graph()
  return { graph, outer: graph.add(specs, problems).outer }
}

function compileDrafts(plan: Plan, scope: Scope, drafts: readonly Json[]): NodeSpec[] {
  let depth = 0
  for (let { container } = scope; container; container = container.scope.container)
    if (getGroupBody(container.spec)) depth++
  const problems: Problem[] = []
  const nodes = sanitizeNodes(drafts, ROOT_LOCATION, problems, depth)
  const specs = compileNodes(nodes, ROOT_LOCATION, plan, problems)
  if (problems.some(isError)) throw createValidationError(problems)
  // A new node must not shadow an outer node that the container's other nodes read.
  const outerNames = new Set(scope.container?.spec.references.map(({ name }) => name))
  const shadowedName = specs
    .flatMap(({ id, raceGroup }) => [id, raceGroup])
    .find((name) => name !== null && outerNames.has(name) && !scope.graph.find(name))
  if (shadowedName)
    throw new BadInputError(`The id "${shadowedName}" shadows a node that "${scope.container!.id}" reads.`)
  return specs
}

/**
 * Reports references in `outer` that are out of scope. Outside its container, an added node may read only the
 * container's dependencies.
 */
function reportOutOfScopeReferences(
  outer: readonly NodeReference[],
  scope: Scope,
  graph: Graph,
  problems: Problem[],
): void {
  const isInScope = ({ name, kind, path }: NodeReference): boolean =>
    kind === 'peek' ||
    (path !== null && !path.meta && scope.getVariable(name) !== undefined) ||
    (scope.container?.spec.references.some((need) => need.name === name && need.kind !== 'peek') ?? false)
  reportUnknownReferences(
    outer.filter((need) => !isInScope(need)),
    graph,
    problems,
  )
}

function createValidationError(problems: readonly Problem[]): BadInputError {
  return new BadInputError(new PlanError(problems).message)
}

import type { RunHeader } from '../../core/log/events.ts'
import { Race, type RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import type { Scope } from '../../core/log/scope.ts'
import type { CompiledPlan } from '../../plan/check.ts'
import { freezeJson } from '../../plan/values/freeze.ts'
import type { Graph, Vertex } from '../../plan/graph.ts'
import { isObject, jsonEquals, getOwn, type Json } from '../../plan/values/json.ts'
import { BadInputError, readPath, type ParsedPath } from '../../plan/expressions/path.ts'
import type { Plan, PlanNode } from '../../plan/schema.ts'
import { getBodyGraph, type NodeReference, type NodeSpec } from '../../plan/spec.ts'
import { listTemplatePaths } from '../../plan/expressions/template.ts'
import type { StalenessTracker } from './fork-staleness.ts'

/** The fields of a container that do not affect the behavior of an individual child. */
const CONTAINER_ONLY_FIELDS = { nodes: undefined, output: undefined, for_each: undefined, repeat: undefined }
const ABSENT: Json = Object.freeze({ absent: 'a value that no input holds' })

/**
 * Returns the source run's input with the edits to the plan's `input` applied. The run's overrides of unedited fields
 * are preserved.
 */
export function mergeEditedInput(
  { input, plan: { input: before = {} } }: RunHeader,
  { input: after = {} }: Plan,
): Json {
  if (jsonEquals(before, after)) return input
  if (!isObject(before) || !isObject(after) || !isObject(input)) return freezeJson(after, Infinity)
  const isEdited = (key: string): boolean => !jsonEquals(getOwn(before, key), getOwn(after, key))
  const uneditedEntries = Object.entries(input).filter(([key]) => !isEdited(key))
  return freezeJson(
    Object.fromEntries([...uneditedEntries, ...Object.entries(after).filter(([key]) => isEdited(key))]),
    Infinity,
  )
}

/** Marks as stale what `edited` changes in `source`: nodes, their edges, and the nodes that read changed input. */
export function markEdits(stale: StalenessTracker, source: RunState, edited: CompiledPlan): void {
  if (edited === source.compiled) return
  new PlanComparer(stale, source, edited.plan).compareGraphs(source.root, source.compiled.graph, edited.graph)
  if (stale.input === source.header.input) return
  const readsChangedInput = ({ name, path }: Pick<NodeReference, 'name' | 'path'>): boolean =>
    name === 'input' && !readsSameValue(path!, source.header.input, stale.input)
  for (const node of source.root.listNodes())
    if (node.spec.references.some((need) => stale.isRelevantDependency(need) && readsChangedInput(need)))
      stale.invalidateReferences(node, readsChangedInput)
}

/**
 * Returns whether `path` has the same value in both inputs. Returns false if it reads other names in a filter or cannot
 * be evaluated.
 */
function readsSameValue(path: ParsedPath, sourceInput: Json, editedInput: Json): boolean {
  const readValue = (input: Json): Json => readPath(path, { getValue: () => input, getMeta: () => null }, ABSENT)
  try {
    return path.inner.length === 0 && jsonEquals(readValue(sourceInput), readValue(editedInput))
  } catch (error) {
    if (error instanceof BadInputError) return false
    throw error
  }
}

class PlanComparer {
  constructor(
    private readonly stale: StalenessTracker,
    private readonly source: RunState,
    private readonly plan: Plan,
  ) {}

  compareGraphs(scope: Scope, before: Graph, after: Graph): void {
    for (const vertex of before.vertices)
      if (vertex.spec) this.compareNode(scope.findNode(vertex.name)!, vertex, after.getNode(vertex.name))
    for (const vertex of after.vertices) {
      if (!vertex.spec || before.getNode(vertex.name)) continue
      const conflictingNode = scope.findNode(vertex.name)
      if (conflictingNode)
        throw new BadInputError(
          `The plan is incompatible with the run, which added its own node "${conflictingNode.id}". Rename that node in the plan.`,
        )
      this.stale.markAdded(scope.getFullId(vertex), scope.container)
      this.stale.reopenEnclosingRaces(scope.container)
    }
    for (const race of scope.units)
      if (race instanceof Race && !haveSameEdges(before.find(race.vertex.name), after.find(race.vertex.name)))
        this.stale.reopenRace(race)
  }

  private compareNode(node: RunNode, before: Vertex, after: Vertex | undefined): void {
    const { stale } = this
    if (!after) return this.removeNode(node)
    const [original, edited] = [before.spec!, after.spec!]
    const isExpanded =
      node.scopes !== null && node.spec.source === original.source && original.work.kind === edited.work.kind
    const isUnchanged = (omit?: object): boolean =>
      isEquivalent(
        this.getOutcomeInputs(original, node, this.source.header.plan, omit),
        this.getOutcomeInputs(edited, node, this.plan, omit),
      )
    // A container's edges derive from its children's references, which are compared separately.
    if (
      !isUnchanged(isExpanded ? CONTAINER_ONLY_FIELDS : undefined) ||
      (!isExpanded && !haveSameEdges(before, after))
    ) {
      stale.forceRerun(node)
      if (node.spec.source !== original.source) stale.undoReplan(node)
    } else if (isExpanded && !isUnchanged({ nodes: undefined })) {
      stale.markChanged(node)
      stale.reopenEnclosingRaces(node)
      this.compareLists(node, original, edited)
    }
    if (isExpanded)
      for (const scope of node.scopes!) this.compareGraphs(scope, getBodyGraph(original)!, getBodyGraph(edited)!)
  }

  private compareLists(loop: RunNode, original: NodeSpec, { work, source }: NodeSpec): void {
    if (work.kind === 'repeat') for (const round of loop.scopes!.slice(work.max)) this.stale.markRemoved(round.body)
    if (work.kind !== 'for_each' || isEquivalent(original.source.for_each, source.for_each)) return
    // The source run has no edge through which a change to a newly referenced node would reach the loop.
    const readsNewNode = listTemplatePaths(work.items).some(
      ({ name }) => name !== 'input' && !original.references.some((need) => need.name === name),
    )
    if (readsNewNode) this.stale.markFullyStale(loop)
    else this.stale.compareItems(loop, work.items)
  }

  /**
   * Marks `node` as removed. A node that added a dependent of `node` must run again, because that addition is no longer
   * valid.
   */
  private removeNode(node: RunNode): void {
    this.stale.markRemoved(node)
    for (const { to } of node.vertex.outs) {
      const dependent = node.scope.units[to.index]!
      const addingNode = dependent instanceof Race ? undefined : this.source.findAddingNode(dependent)
      if (addingNode) this.stale.markFullyStale(addingNode)
    }
    if (!node.dropped) this.stale.undoReplan(node)
  }

  /**
   * Returns the settings that determine the outcome of `node`. Retry and timeout defaults are included only if it
   * failed.
   */
  private getOutcomeInputs(spec: NodeSpec, node: RunNode, { agents }: Plan, omit?: object): unknown {
    const { source, onFailure, retry, timeout, attemptTimeout } = spec
    const failed = node.status === 'failed' || node.reason === 'fallback'
    const agent = source.agent && getOwn(agents, source.agent)
    return [
      this.omitCosmeticFields({ ...source, ...omit }),
      agent,
      failed && [onFailure, retry, timeout, attemptTimeout],
    ]
  }

  private omitCosmeticFields({ name: _name, simulate, fallback, nodes, type = 'tool', ...fields }: PlanNode): object {
    const simulated = this.source.header.mode === 'simulated'
    return {
      ...fields,
      type,
      simulate: simulated ? simulate : undefined,
      fallback: fallback && (simulated ? fallback : { ...fallback, simulate: undefined }),
      nodes: nodes?.map((child) => this.omitCosmeticFields(child)),
    }
  }
}

function haveSameEdges(...vertices: [Vertex | undefined, Vertex | undefined]): boolean {
  const [a, b] = vertices.map((vertex) => vertex?.ins.map(({ from }) => from.name).toSorted())
  return jsonEquals(a, b)
}

/** Deep equality that treats an undefined field as absent. */
function isEquivalent(a: unknown, b: unknown): boolean {
  return jsonEquals(freezeJson(a, Infinity), freezeJson(b, Infinity))
}

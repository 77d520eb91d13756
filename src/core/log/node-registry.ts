import { BadInputError } from '../../plan/expressions/path.ts'
import type { Graph } from '../../plan/graph.ts'
import { getBodyGraph } from '../../plan/spec.ts'
import type { Json } from '../../plan/values/json.ts'
import { LIMITS, createNodeLimitMessage } from '../../plan/values/limits.ts'
import { getEdgeState, Race, RunNode, type NodeOrRace } from './run-node.ts'
import { Scope } from './scope.ts'

/** Thrown if adding nodes would exceed the maximum node count of a run. */
export class NodeLimitError extends BadInputError {}

/** Creates the nodes, races and scopes of a run, and maintains their counts of unsettled dependencies and children. */
export class NodeRegistry {
  private readonly allNodes: RunNode[] = []
  private settledCount = 0
  /** Filled lazily: a live run never looks up a node by id, and top-level nodes are found through the plan's graph. */
  private readonly byId = new Map<string, RunNode>()

  /** All nodes, by ordinal. The array grows in place. */
  get nodes(): readonly RunNode[] {
    return this.allNodes
  }

  get unsettledCount(): number {
    return this.allNodes.length - this.settledCount
  }

  findNode(id: string): RunNode | undefined {
    for (let index = this.byId.size; index < this.nodes.length; index++)
      this.byId.set(this.nodes[index]!.id, this.nodes[index]!)
    return this.byId.get(id)
  }

  /** Closes the outgoing edges of `node`, which has just settled, or those of the race that it decides. */
  recordSettlement(node: RunNode): void {
    const { race, scope } = node
    node.edge = getEdgeState(node, node.spec)
    if (!race) closeEdges(node, scope)
    else if (race.recordSettledMember(node)) closeEdges(race, scope)
    this.settledCount++
    if (scope.container) scope.container.unsettledChildren--
    if (node.edge === 'broken') scope.anyBroken = true
  }

  /** Creates the children of `container`: a group's nodes, a scope for each of `items`, or the next round. */
  expandContainer(container: RunNode, items: readonly Json[] = [], seq: number): void {
    const body = getBodyGraph(container.spec)
    const { kind } = container.spec.work
    if (!body || (container.scopes && kind !== 'repeat'))
      throw new BadInputError(`Cannot expand "${container.id}": it is not a container, or is already expanded.`)
    this.assertNodeCapacity(body.listSpecs().length * (kind === 'for_each' ? items.length : 1))
    const scopes = (container.allocateRareFields().scopes ??= [])
    const addScope = (scope: Scope): void => {
      scopes.push(scope)
      this.populateScope(scope, seq)
    }
    if (kind === 'for_each') items.forEach((item, index) => addScope(new Scope(body, container, index, 'item', item)))
    else if (kind === 'group') addScope(new Scope(body, container, null, null, null))
    else addScope(new Scope(body, container, scopes.length, 'previous', scopes.at(-1)?.body.output ?? null))
  }

  assertNodeCapacity(count: number): void {
    if (this.nodes.length + count > LIMITS.nodes) throw new NodeLimitError(createNodeLimitMessage())
  }

  /** Creates a `RunNode` or `Race` for each new vertex in the graph of `scope`. */
  populateScope(scope: Scope, seq: number, existing?: ReadonlyMap<string, RunNode>): void {
    const { vertices } = scope.graph
    for (let index = scope.units.length; index < vertices.length; index++) {
      const vertex = vertices[index]!
      if (!vertex.spec) {
        const race = new Race(vertex)
        for (const { from } of vertex.ins) race.members.push(scope.units[from.index] as RunNode)
        for (const member of race.members) if (member.settled) race.recordSettledMember(member)
        scope.units.push(race)
        continue
      }
      let node = existing?.get(vertex.name)
      if (node) Object.assign(node, { vertex, spec: vertex.spec })
      else {
        node = new RunNode(scope.getFullId(vertex), this.nodes.length, seq, scope, vertex)
        this.allNodes.push(node)
        if (scope.container) scope.container.unsettledChildren++
      }
      scope.units.push(node)
    }
  }

  /** Replaces the graph of `scope` with `graph`, and rebinds the existing nodes by id. */
  replaceGraph(scope: Scope, graph: Graph, seq: number): void {
    const existing = new Map(scope.listNodes().map((node) => [node.vertex.name, node]))
    Object.assign(scope, { graph, units: [], ownsGraph: true })
    this.populateScope(scope, seq, existing)
    for (const node of scope.listNodes()) node.recountEdges()
  }
}

function closeEdges({ vertex, edge }: NodeOrRace, { units }: Scope): void {
  for (const { to } of vertex.outs) (units[to.index] as RunNode).closeEdge(edge!)
}

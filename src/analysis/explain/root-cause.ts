import type { RunHistory } from '../../core/log/history.ts'
import { Race, getRootCauseId, type RunNode, type NodeOrRace } from '../../core/log/run-node.ts'
import type { Vertex } from '../../plan/graph.ts'
import { getCausalIndex, type CausalIndex } from '../causality/causal-index.ts'

/** Traces the state of a node at the event `seq` back to its root cause. */
export class CauseFinder {
  private readonly causes: CausalIndex

  constructor(
    readonly history: RunHistory,
    readonly seq: number,
  ) {
    this.causes = getCausalIndex(history.state)
  }

  /** Returns the chain of nodes from the root cause to `node`. */
  getCausalChain(node: RunNode): RunNode[] {
    const chain = new Set<RunNode>()
    for (let next: RunNode | undefined = node; next && !chain.has(next); next = this.findDirectCause(next))
      chain.add(next)
    return [...chain].reverse()
  }

  /** Returns the node's unsettled dependencies. Each entry is one node or the members of a race. */
  listPendingDependencies({ scope, vertex }: RunNode): { name: string; nodes: RunNode[] }[] {
    const graph = this.history.getGraphAt(scope, this.seq)
    // A replan rebuilds the graph and may remove a race, so the nodes of an earlier graph are looked up by name.
    const replaced = graph !== scope.graph
    const getVertexNode = ({ name, index }: Vertex): RunNode =>
      replaced ? scope.findNode(name)! : (scope.units[index] as RunNode)
    const { ins } = (replaced && graph.getNode(vertex.name)) || vertex
    return ins
      .map(({ from }) =>
        from.spec
          ? { name: getVertexNode(from).id, nodes: [getVertexNode(from)] }
          : { name: from.name, nodes: from.ins.map((member) => getVertexNode(member.from)) },
      )
      .filter(({ nodes }) => nodes.some((node) => this.isUnsettled(node)) && !nodes.some((node) => this.isDone(node)))
  }

  private findDirectCause(node: RunNode): RunNode | undefined {
    if (!this.causes.isSettledAt(node, this.seq)) return this.findBlockingNode(node)
    if (node.status === 'cancelled')
      return node.reason === 'stopped' ? undefined : this.causes.findAwaitedNode(this.causes.getSettledSeq(node))
    if (node.status === 'skipped') return node.cause === null ? undefined : findSkipCause(node, this.causes)
    if (node.reason === 'error' || node.reason === 'fallback') return this.findBrokenChild(node)
    return undefined
  }

  private findBlockingNode(node: RunNode): RunNode | undefined {
    if (!this.isDecided(node)) {
      const nodes = this.listPendingDependencies(node)[0]?.nodes ?? []
      return nodes.length > 1 ? this.findActiveNode(nodes) : nodes[0]
    }
    const { phase } = this.history.getNodeStateAt(node, this.seq)
    if (phase === 'children') return this.findActiveNode(node.listChildren())
    if (phase !== 'wave') return undefined
    return this.findActiveNode(node.scope.listNodes().filter(({ vertex }) => vertex.level < node.vertex.level))
  }

  /** Returns an unsettled node from `nodes`, preferring a running one, then a decided one. */
  private findActiveNode(nodes: readonly RunNode[]): RunNode | undefined {
    const unsettled = nodes.filter((node) => this.isUnsettled(node))
    const decided = unsettled.filter((node) => this.isDecided(node))
    return (
      decided.find((node) => this.history.getNodeStateAt(node, this.seq).status === 'running') ??
      decided[0] ??
      unsettled[0]
    )
  }

  private isDecided(node: RunNode): boolean {
    const first = this.causes.getFirstSeq(node)
    return first > 0 && first <= this.seq
  }

  private isUnsettled(node: RunNode): boolean {
    return node.addedAt <= this.seq && !this.causes.isSettledAt(node, this.seq)
  }

  private isDone(node: RunNode): boolean {
    return node.status === 'done' && this.causes.isSettledAt(node, this.seq)
  }

  private findBrokenChild({ scopes }: RunNode): RunNode | undefined {
    const sink = scopes?.find((scope) => scope.findBrokenSink())?.findBrokenSink()
    const child = sink && toRepresentativeNode(sink)
    return child?.status === 'cancelled' ? undefined : child
  }
}

/** Returns the dependency whose edge caused `node` to be skipped. */
function findSkipCause(node: RunNode, causes: CausalIndex): RunNode | undefined {
  const { scope, vertex, reason, cause } = node
  const edge = reason === 'upstream_failed' ? 'broken' : 'untaken'
  const link = vertex.ins.find(({ from, hard }) => {
    const unit = scope.units[from.index]!
    return (
      hard &&
      unit.edge === edge &&
      getRootCauseId(unit) === cause &&
      causes.isSettledAt(unit, causes.getSettledSeq(node))
    )
  })
  return link && toRepresentativeNode(scope.units[link.from.index]!)
}

function toRepresentativeNode(unit: NodeOrRace): RunNode {
  return unit instanceof Race ? unit.getRepresentative() : unit
}

import { findReachableVertices } from '../../plan/graph-traversal.ts'
import { RunNode } from '../log/run-node.ts'
import type { Scope } from '../log/scope.ts'
import { MinHeap } from './min-heap.ts'

/** Implements `schedule: waves`, with one gate per scope. */
export class WaveGates {
  private readonly gates = new Map<Scope, WaveGate>()
  private readonly changedGates = new Set<WaveGate>()

  /** Whether `releaseNodes` may return a node. */
  get hasChanges(): boolean {
    return this.changedGates.size > 0
  }

  isBlocked(node: RunNode): boolean {
    return this.gates.get(node.scope)?.isBlocked(node) ?? false
  }

  /** Updates the level counts for `nodes`, which are new, have settled or may have changed level. */
  trackNodes(nodes: readonly RunNode[]): void {
    for (const node of nodes) this.getGateForUpdate(node).trackNode(node)
  }

  /** Updates the level counts for the settled `node`, the `addedNodes` of its result, and their descendants. */
  trackSettlement(node: RunNode, addedNodes: readonly RunNode[]): void {
    const gate = this.getGateForUpdate(node)
    gate.trackNode(node)
    if (addedNodes.length === 0) return
    for (const { index } of findReachableVertices(addedNodes.map(({ vertex }) => vertex))) {
      const unit = node.scope.units[index]
      if (unit instanceof RunNode) gate.trackNode(unit)
    }
  }

  blockNode(node: RunNode): void {
    this.getGateForUpdate(node).blockNode(node)
  }

  /** Unblocks and returns the nodes whose level is open. */
  releaseNodes(): RunNode[] {
    const released = [...this.changedGates].flatMap((gate) => gate.releaseNodes())
    this.changedGates.clear()
    return released
  }

  private getGateForUpdate({ scope }: RunNode): WaveGate {
    let gate = this.gates.get(scope)
    if (!gate) this.gates.set(scope, (gate = new WaveGate()))
    this.changedGates.add(gate)
    return gate
  }
}

/** Blocks a scope's nodes until every node at a lower level has settled. */
class WaveGate {
  /** The level at which each unsettled node is counted. */
  private readonly levels = new Map<RunNode, number>()
  private readonly unsettledByLevel: number[] = []
  private openLevel = 0
  private readonly blockedNodes = new Set<RunNode>()
  /** The blocked nodes, ordered by level. An entry is stale if its node has settled or changed level. */
  private readonly heap = new MinHeap<RunNode>()

  isBlocked(node: RunNode): boolean {
    return this.blockedNodes.has(node)
  }

  /** Counts `node` at its current level, or removes it from the counts once it has settled. */
  trackNode(node: RunNode): void {
    const previousLevel = this.levels.get(node)
    const level = node.settled ? undefined : node.vertex.level
    if (level === previousLevel) return
    if (previousLevel !== undefined) this.unsettledByLevel[previousLevel]!--
    if (level === undefined) {
      this.levels.delete(node)
      this.blockedNodes.delete(node)
      return
    }
    this.levels.set(node, level)
    this.unsettledByLevel[level] = (this.unsettledByLevel[level] ?? 0) + 1
    this.openLevel = Math.min(this.openLevel, level)
    if (this.isBlocked(node)) this.blockNode(node)
  }

  /** Blocks `node`, which must be tracked, until its level is open. */
  blockNode(node: RunNode): void {
    this.blockedNodes.add(node)
    this.heap.push(node, this.levels.get(node)!, node.ordinal)
  }

  releaseNodes(): RunNode[] {
    const released: RunNode[] = []
    for (let node = this.heap.peek(); node; node = this.heap.peek()) {
      const level = this.heap.minKey
      if (level === this.levels.get(node) && this.isBlocked(node)) {
        if (!this.isLevelOpen(level)) break
        this.blockedNodes.delete(node)
        released.push(node)
      }
      this.heap.pop()
    }
    return released
  }

  private isLevelOpen(level: number): boolean {
    while (this.openLevel < this.unsettledByLevel.length && !this.unsettledByLevel[this.openLevel]) this.openLevel++
    return level <= this.openLevel
  }
}

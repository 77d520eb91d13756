import { roundMs } from './values/duration.ts'
import type { Vertex } from './graph.ts'

/**
 * Raises the `rank` of each vertex in `sorted` to its level. `sorted` must be in topological order and include all
 * descendants. Levels of vertices before `firstNewIndex` can only increase, so a wide join is not rescanned for each
 * new dependency.
 */
export function computeLevels(sorted: readonly Vertex[], firstNewIndex: number): void {
  for (const vertex of sorted) {
    if (vertex.index >= firstNewIndex)
      vertex.rank = vertex.ins.reduce((rank, { from }) => Math.max(rank, getSuccessorLevel(from, vertex)), 0)
    for (const { to } of vertex.outs)
      if (to.index < firstNewIndex) to.rank = Math.max(to.rank, getSuccessorLevel(vertex, to))
  }
}

function getSuccessorLevel(from: Vertex, to: Vertex): number {
  return from.rank + (to.spec ? 1 : 0)
}

/**
 * Returns a rank for `newVertices` that is less than that of all their existing successors, or undefined if there is
 * none. If there is one, no cycle passes through an existing vertex, so those need no traversal.
 */
export function findInsertionRank(newVertices: readonly Vertex[], firstNewIndex: number): number | undefined {
  let [maxPredecessorRank, minSuccessorRank] = [0, Infinity]
  for (const { ins, outs } of newVertices) {
    for (const { from } of ins)
      if (from.index < firstNewIndex) maxPredecessorRank = Math.max(maxPredecessorRank, from.rank)
    for (const { to } of outs) if (to.index < firstNewIndex) minSuccessorRank = Math.min(minSuccessorRank, to.rank)
  }
  return maxPredecessorRank < minSuccessorRank ? maxPredecessorRank : undefined
}

export function computeRemainingTimes(sorted: readonly Vertex[]): void {
  for (const vertex of sorted.toReversed()) {
    const successorMs = vertex.outs.reduce((maxMs, { to }) => Math.max(maxMs, to.remaining), 0)
    vertex.remaining = roundMs(successorMs + (vertex.spec?.estimate ?? 0))
  }
}

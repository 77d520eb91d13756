import { CARD_SIZE } from '../src/app/graph/geometry.ts'
import type { LayoutBlock, Point } from '../src/plan/layered-layout.ts'
import type { Dependencies } from './graphs.ts'

/**
 * Converts `graph` to layout blocks. Levels are computed recursively, because the DAGBench graph is not topologically
 * sorted.
 */
export function toBlocks(graph: Dependencies): LayoutBlock[] {
  const levels: number[] = []
  const getLevel = (index: number): number =>
    (levels[index] ??= graph[index]!.reduce((level, before) => Math.max(level, getLevel(before) + 1), 0))
  return graph.map((after, index) => ({ ...CARD_SIZE, after, level: getLevel(index) }))
}

/** Counts the pairs of edges that cross, each as a straight line from the source's right side to the target's left. */
export function countCrossings(graph: Dependencies, positions: readonly Point[]): number {
  const lines = graph
    .flatMap((after, to) => after.map((from) => ({ from, to, start: positions[from]!, end: positions[to]! })))
    .map(({ start, ...line }) => ({ ...line, start: { x: start.x + CARD_SIZE.width, y: start.y } }))
    .toSorted((a, b) => a.start.x - b.start.x)
  const interpolateY = ({ start, end }: (typeof lines)[number], x: number): number =>
    start.y + ((end.y - start.y) * (x - start.x)) / (end.x - start.x)
  let count = 0
  for (const [index, edge] of lines.entries()) {
    for (let next = index + 1, other; (other = lines[next]) && other.start.x < edge.end.x; next++) {
      if (edge.from === other.from || edge.to === other.to) continue
      const [left, right] = [other.start.x, Math.min(edge.end.x, other.end.x)]
      if (
        (interpolateY(edge, left) - interpolateY(other, left)) *
          (interpolateY(edge, right) - interpolateY(other, right)) <
        0
      )
        count++
    }
  }
  return count
}

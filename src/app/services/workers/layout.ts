import { Graph, layout } from '@dagrejs/dagre'
import { LAYOUT_GAP, computeLayeredLayout, type LayoutBlock, type Point } from '../../../plan/layered-layout.ts'

/**
 * dagre's running time grows steeply with the node count, which includes a dummy node for each level that an edge
 * spans.
 */
const MAX_DAGRE_NODES = 1500

/** Returns the top-left position of each of `blocks`. */
export function computeBlockPositions(blocks: LayoutBlock[]): Point[] {
  const dummyNodeCount = blocks.reduce(
    (sum, { level, after }) =>
      after.reduce((subtotal, dependency) => subtotal + Math.abs(level - blocks[dependency]!.level), sum),
    0,
  )
  if (blocks.length + dummyNodeCount > MAX_DAGRE_NODES) return computeLayeredLayout(blocks)
  // With the edges reversed, dagre's longest-path ranker puts each node in the earliest possible column.
  const options = {
    rankdir: 'RL',
    ranker: 'longest-path',
    ranksep: LAYOUT_GAP.x,
    nodesep: LAYOUT_GAP.y,
    edgesep: 10,
  } as const
  const graph = new Graph().setGraph(options).setDefaultEdgeLabel(() => ({}))
  blocks.forEach(({ width, height }, index) => graph.setNode(`n${index}`, { width, height }))
  blocks.forEach(({ after }, index) => after.forEach((dependency) => graph.setEdge(`n${index}`, `n${dependency}`)))
  layout(graph)
  return blocks.map(({ width, height }, index) => {
    const { x, y } = graph.node(`n${index}`) as Point
    return { x: x - width / 2, y: y - height / 2 }
  })
}

import { Graph, layout } from '@dagrejs/dagre'
import { coordGreedy, decrossTwoLayer, graphStratify, layeringLongestPath, sugiyama, twolayerAgg } from 'd3-dag'
import { CARD_SIZE } from '../src/app/graph/geometry.ts'
import { LAYOUT_GAP, type Point } from '../src/plan/layered-layout.ts'
import { computeBlockPositions } from '../src/app/services/workers/layout.ts'
import { generateGraphs, type Dependencies } from './graphs.ts'
import { measureMedians } from './measure.ts'
import { toBlocks, countCrossings } from './layout-metrics.ts'
import { printTable, type TableCell } from './table.ts'

/** Above these node counts, one round of a peer library takes seconds to minutes. */
const MAX_DAGRE_NODES = 300
const MAX_RANDOM_NODES = 500

function layOutWithD3(graph: Dependencies): Point[] {
  const dag = graphStratify()(graph.map((after, index) => ({ id: String(index), parentIds: after.map(String) })))
  sugiyama()
    .layering(layeringLongestPath())
    .decross(decrossTwoLayer().order(twolayerAgg()))
    .coord(coordGreedy())
    .nodeSize([CARD_SIZE.height, CARD_SIZE.width])
    .gap([LAYOUT_GAP.y, LAYOUT_GAP.x])(dag)
  const positions: Point[] = []
  for (const { data, x, y } of dag.nodes()) positions[Number(data.id)] = { x: y, y: x }
  return positions
}

function layOutWithDagre(graph: Dependencies): void {
  const dag = new Graph().setGraph({ rankdir: 'LR' }).setDefaultEdgeLabel(() => ({}))
  for (const index of graph.keys()) dag.setNode(`n${index}`, { ...CARD_SIZE })
  for (const [index, after] of graph.entries()) for (const before of after) dag.setEdge(`n${before}`, `n${index}`)
  layout(dag)
}

const rows: TableCell[][] = []
for (const [shape, fullGraph] of generateGraphs([30, 300, 2000])) {
  const graph = shape === 'Random' ? fullGraph.slice(0, MAX_RANDOM_NODES) : fullGraph
  const layOutWithDagscope = (): Point[] => computeBlockPositions(toBlocks(graph))
  const withDagre = graph.length <= MAX_DAGRE_NODES ? [() => layOutWithDagre(graph)] : []
  const options = { minRounds: 3, measureMs: 500, warmUpMs: 100 }
  const [dagscopeMs, d3, dagre] = await measureMedians(
    [layOutWithDagscope, () => layOutWithD3(graph), ...withDagre],
    options,
  )
  const crossingCounts = [layOutWithDagscope(), layOutWithD3(graph)].map((positions) =>
    countCrossings(graph, positions),
  )
  rows.push([shape, graph.length, dagscopeMs, dagre ?? '–', d3, d3 / dagscopeMs, ...crossingCounts])
}
printTable(
  'Layout',
  ['Shape', 'Nodes', 'dagscope, ms', 'dagre, ms', 'd3-dag, ms', 'Speedup', 'Our crossings', "d3-dag's"],
  rows,
)

import { withCallCountCheck, createDagscopeSubject, noop, createPlan } from './subjects.ts'
import { generateGraphs } from './graphs.ts'
import { measureMedians } from './measure.ts'
import { createLangGraphSubject } from './state-graph.ts'
import { printTable, type TableCell } from './table.ts'

const rows: TableCell[][] = []
for (const [shape, graph] of generateGraphs([100, 1000])) {
  const size = graph.length
  const peer = createLangGraphSubject(graph, () => noop)
  const [dagscopeMs, peerMs] = await measureMedians(
    [withCallCountCheck(size, createDagscopeSubject(createPlan(graph), noop)), withCallCountCheck(size, peer)],
    {
      minRounds: 3,
    },
  )
  rows.push([shape, size, (dagscopeMs * 1000) / size, (peerMs * 1000) / size, peerMs / dagscopeMs])
}
printTable(
  'Scheduling compared with LangGraph.js',
  ['Shape', 'Nodes', 'dagscope, µs', 'LangGraph.js, µs', 'Speedup'],
  rows,
)

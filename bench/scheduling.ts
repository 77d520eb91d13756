import {
  withCallCountCheck,
  createDagscopeSubject,
  noop,
  createPGraphSubject,
  createPlan,
  createReferenceParams,
  countInputs,
} from './subjects.ts'
import { generateGraphs, type Dependencies } from './graphs.ts'
import { measureMedians, type BenchmarkSubject } from './measure.ts'
import { printTable, type TableCell } from './table.ts'

async function compareSchedulers(
  title: string,
  createSubjects: (graph: Dependencies) => [BenchmarkSubject, BenchmarkSubject],
): Promise<void> {
  const rows: TableCell[][] = []
  for (const [shape, graph] of generateGraphs([1000, 10_000, 100_000])) {
    const size = graph.length
    const [first, second] = createSubjects(graph)
    // Collect the garbage from building the graphs, so that neither subject is charged for it.
    gc!()
    const [dagscopeMs, peerMs] = await measureMedians([
      withCallCountCheck(size, first),
      withCallCountCheck(size, second),
    ])
    rows.push([shape, size, (dagscopeMs * 1000) / size, (peerMs * 1000) / size, peerMs / dagscopeMs])
  }
  printTable(title, ['Shape', 'Nodes', 'dagscope, µs', 'p-graph, µs', 'Speedup'], rows)
}

await compareSchedulers('Scheduling', (graph) => [
  createDagscopeSubject(createPlan(graph), noop),
  createPGraphSubject(graph, () => noop),
])

await compareSchedulers('Scheduling with references', (graph) => {
  // p-graph passes no values between tasks, so they share a plain array.
  const outputs = graph.map(() => ({ n: 0 }))
  const peer = createPGraphSubject(graph, (after, index) => async () => {
    outputs[index] = await countInputs({ from: after.map((before) => outputs[before]!.n) })
  })
  return [createDagscopeSubject(createPlan(graph, createReferenceParams), countInputs), peer]
})

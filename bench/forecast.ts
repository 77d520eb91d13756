import { forecast } from '../dist/lib/index.js'
import { withCallCountCheck, createDagscopeSubject, noop, createPlan } from './subjects.ts'
import { generateGraphs } from './graphs.ts'
import { measureMedians } from './measure.ts'
import { printTable, type TableCell } from './table.ts'

const RUNS = 100

const rows: TableCell[][] = []
for (const [shape, graph] of generateGraphs([30, 1000])) {
  const size = graph.length
  const plan = createPlan(graph)
  const [all, real] = await measureMedians([
    () => forecast(plan, { runs: RUNS }),
    withCallCountCheck(size, createDagscopeSubject(plan, noop)),
  ])
  const simulated = all / RUNS
  rows.push([shape, size, (simulated * 1000) / size, (real * 1000) / size, simulated / real])
}
printTable('Forecasts', ['Shape', 'Nodes', 'Forecast, µs', 'Real, µs', 'Cost ratio'], rows)

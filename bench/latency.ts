import { setTimeout as sleep } from 'node:timers/promises'
import { createDagscopeSubject, createPGraphSubject, createPlan } from './subjects.ts'
import { createSeededRandom, SHAPES } from './graphs.ts'
import { measureMedians } from './measure.ts'
import { createLangGraphSubject } from './state-graph.ts'
import { printTable, type TableCell } from './table.ts'

const SIZE = 100

const rows: TableCell[][] = []
for (const shape of ['Layered', 'Random'] as const) {
  const graph = SHAPES[shape](SIZE)
  const random = createSeededRandom()
  const latencies = graph.map(() => Math.round(20 + 280 * random() ** 2))
  const ends: number[] = []
  for (const [index, after] of graph.entries())
    ends.push(latencies[index]! + Math.max(0, ...after.map((before) => ends[before]!)))
  const criticalPath = Math.max(...ends)

  const plan = createPlan(graph, (_, index) => ({ ms: latencies[index] }), SIZE)
  const createTask = (_: number[], index: number) => (): Promise<void> => sleep(latencies[index])
  const times = await measureMedians(
    [
      createDagscopeSubject(plan, ({ ms }) => sleep(ms)),
      createPGraphSubject(graph, createTask, SIZE),
      createLangGraphSubject(graph, createTask, { concurrency: SIZE }),
    ],
    { minRounds: 3 },
  )
  rows.push([shape, criticalPath, ...times.map((ms) => (ms / criticalPath).toFixed(3))])
}
printTable(
  'Wall time over the critical path',
  ['Shape', 'Critical path, ms', 'dagscope', 'p-graph', 'LangGraph.js'],
  rows,
)

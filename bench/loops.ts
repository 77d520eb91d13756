import { parsePlan } from '../dist/lib/index.js'
import { withCallCountCheck, createDagscopeSubject, noop } from './subjects.ts'
import { createRange } from './graphs.ts'
import { measureMedians } from './measure.ts'
import { printTable, type TableCell } from './table.ts'

const rows: TableCell[][] = []
for (const size of [10_000, 100_000]) {
  const items = createRange(size)
  const loop = parsePlan({
    input: { items },
    nodes: [{ id: 'each', tool: 'work', for_each: '$.input.items', params: { n: '{{ $.item }}' } }],
  })
  const flat = parsePlan({ output: null, nodes: items.map((n) => ({ id: `n${n}`, tool: 'work', params: { n } })) })
  const [loopMs, staticMs] = await measureMedians([
    withCallCountCheck(size, createDagscopeSubject(loop, noop)),
    withCallCountCheck(size, createDagscopeSubject(flat, noop)),
  ])
  rows.push([size, (loopMs * 1000) / size, (staticMs * 1000) / size, loopMs / staticMs])
}
printTable('Loops', ['Items', '`for_each`, µs', 'Static, µs', 'Cost ratio'], rows)

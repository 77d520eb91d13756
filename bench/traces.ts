import { importOtlp } from '../src/formats/otlp/import.ts'
import { measureMedians } from './measure.ts'
import { TRACE_SHAPES, createTraceJson } from './spans.ts'
import { printTable } from './table.ts'

const rows = []
for (const shape of Object.keys(TRACE_SHAPES)) {
  const createImportSubject = (count: number): (() => unknown) => {
    const text = createTraceJson(shape, count)
    return () => importOtlp(text)[0]!.readRun!()
  }
  const [small, large] = await measureMedians([createImportSubject(10_000), createImportSubject(100_000)], {
    minRounds: 5,
  })
  rows.push([shape, small, large, large / small])
}
printTable('Importing a trace, from OTLP JSON text to a run', ['Spans', '10,000, ms', '100,000, ms', 'Ratio'], rows)

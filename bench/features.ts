import { spawnSync } from 'node:child_process'
import * as dagscope from '../dist/lib/index.js'
import { runCliOrThrow } from './command.ts'
import { SHAPES } from './graphs.ts'
import { measureMedians, type BenchmarkSubject } from './measure.ts'
import { createPagePlan } from './page/page-actions.ts'
import { writeScratchFile } from './scratch.ts'
import { printTable, type TableCell } from './table.ts'

const SIZES = [1000, 10_000]
const MEASURE_OPTIONS = { minRounds: 3, measureMs: 300, warmUpMs: 100 }

/** Returns two subjects for each feature on a plan of `size` nodes: the library call and the CLI command. */
async function createFeatureSubjects(size: number): Promise<Record<string, [BenchmarkSubject, BenchmarkSubject]>> {
  const graph = SHAPES.Random(size)
  const json = JSON.stringify(createPagePlan(graph))
  const plan = dagscope.parsePlan(json)
  const yaml = dagscope.writePlan(plan)
  const simulateToRunFile = async (seed: number): Promise<string> => {
    const { result, log } = dagscope.run(plan, { simulate: true, seed })
    await result
    return dagscope.writeRun(log)
  }
  const [run, other] = [await simulateToRunFile(1), await simulateToRunFile(2)]
  const half = run.slice(0, run.indexOf(`{"seq":${size},`))
  const mermaid = await dagscope.convert(plan, 'mermaid')
  const otlp = await dagscope.convert(run, 'otlp')
  const steps = graph.map((after, index) => `${index + 1}. work(${after.map((before) => `$${before + 1}`)})`).join('\n')
  const files = { json, yaml, run, other, mermaid, otlp, steps }
  for (const [name, text] of Object.entries(files)) writeScratchFile(`${name}-${size}`, text)
  const createCliSubject = (commandLine: string) => (): void =>
    runCliOrThrow(commandLine.replace(/@(\w+)/g, `$1-${size}`))
  const last = `n${size - 1}`
  return {
    'Check JSON': [() => dagscope.parsePlan(json), createCliSubject('check @json')],
    'Check YAML': [() => dagscope.parsePlan(yaml), createCliSubject('check @yaml')],
    'Import LLMCompiler': [() => dagscope.importFile(steps), createCliSubject('check @steps')],
    'Import Mermaid': [() => dagscope.importFile(mermaid), createCliSubject('check @mermaid')],
    'Import OTLP': [() => dagscope.importFile(otlp), createCliSubject('replay @otlp')],
    'Simulate and save': [() => simulateToRunFile(1), createCliSubject('run @json --simulate --out out --force')],
    Replay: [() => dagscope.replay(run).nodes, createCliSubject('replay @run --json')],
    Resume: [() => dagscope.resume(half).result, () => (writeScratchFile('half', half), runCliOrThrow('resume half'))],
    Fork: [() => dagscope.fork(run, { from: 'n1' }).result, createCliSubject('fork @run --from n1')],
    Diff: [() => dagscope.diff(run, other), createCliSubject('diff @run @other')],
    Why: [() => dagscope.why(run, last), createCliSubject(`why @run ${last}`)],
    'Forecast of 50 runs': [() => dagscope.forecast(plan, { runs: 50 }), createCliSubject('simulate @json --runs 50')],
    'Export YAML': [() => dagscope.writePlan(plan), createCliSubject('convert @json --to plan')],
    'Export Mermaid': [() => dagscope.convert(plan, 'mermaid'), createCliSubject('convert @json --to mermaid')],
    'Export OTLP': [() => dagscope.convert(run, 'otlp'), createCliSubject('convert @run --to otlp')],
    'Export HTML': [() => dagscope.convert(run, 'html'), createCliSubject('convert @run --to html')],
  }
}

writeScratchFile('small.yaml', dagscope.writePlan(dagscope.parsePlan(createPagePlan(SHAPES.Layered(9)))))
const [check, bare] = await measureMedians([
  () => runCliOrThrow('check small.yaml'),
  () => spawnSync(process.execPath, ['-e', '0']),
])
printTable('Start-up', ['`dagscope check`, ms', '`node -e 0`, ms', 'Cost ratio'], [[check, bare, check / bare]])

const [smallSubjects, largeSubjects] = [await createFeatureSubjects(SIZES[0]!), await createFeatureSubjects(SIZES[1]!)]
const rows: TableCell[][] = []
for (const name of Object.keys(smallSubjects)) {
  const row: TableCell[] = [name]
  for (const interfaceIndex of [0, 1]) {
    const [small, big] = await measureMedians(
      [smallSubjects[name]![interfaceIndex]!, largeSubjects[name]![interfaceIndex]!],
      MEASURE_OPTIONS,
    )
    row.push(small, big, big / small)
  }
  rows.push(row)
}
printTable(
  'Features, in ms',
  ['Feature', 'Library, 1,000', '10,000', 'Growth', 'Command, 1,000', '10,000', 'Growth'],
  rows,
)

import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { runCli, runCliOrThrow } from './command.ts'
import { createRange } from './graphs.ts'
import { writeScratchFile } from './scratch.ts'
import { printTable, type TableCell } from './table.ts'

const MB = 2 ** 20
const HEAP_MB = 2048
const peakRssPath = writeScratchFile('peak', '')
const PEAK_RSS_SCRIPT = writeScratchFile(
  'peak.cjs',
  `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peakRssPath)}, String(process.resourceUsage().maxRSS)))`,
)
writeScratchFile('tools.mjs', 'export default { text: ({ length }) => "x".repeat(length), work: () => 1 }')

function preparePlanCommand(commandLine: string, plan: object | string): string {
  writeScratchFile('plan', typeof plan === 'string' ? plan : JSON.stringify(plan))
  return `${commandLine} plan --tools tools.mjs`
}

function nestValue(depth: number, innermost: unknown, wrap: (inner: unknown) => unknown): unknown {
  return createRange(depth).reduce(wrap, innermost)
}

/** Returns as many lines from `createLine` as fit in `bytes`. */
function generateLines(bytes: number, createLine: (index: number) => string): string[] {
  return createRange(Math.floor(bytes / (createLine(0).length + 1))).map(createLine)
}

const toPaddedId = (index: number): string => `n${String(index).padStart(6, '0')}`
const PADDING = 'x'.repeat(950)

/** Writes a run file of 1 MB outputs. A file over the limit is made by padding, because a run stops at the limit. */
function prepareRunFile(isOverLimit: boolean): string {
  const path = writeScratchFile('run.jsonl', '')
  const nodes = createRange(1020).map((index) => ({
    id: toPaddedId(index),
    tool: 'text',
    params: { length: MB - index },
  }))
  if (!isOverLimit) runCliOrThrow(`${preparePlanCommand('run', { output: null, nodes })} --out run.jsonl --force`)
  else {
    runCliOrThrow(`${preparePlanCommand('run', { nodes: [{ id: 'a', tool: 'work' }] })} --out run.jsonl --force`)
    while (statSync(path).size <= 1024 * MB) appendFileSync(path, Buffer.alloc(64 * MB, ' '))
  }
  return 'replay run.jsonl'
}

/** Each function writes its input files, just under or just over the limit, and returns the command line. */
const LIMITS: Record<string, (isOverLimit: boolean) => string> = {
  '200,000 nodes, in a chain': (isOverLimit) =>
    preparePlanCommand('run', {
      nodes: createRange(200_000 + Number(isOverLimit)).map((index) => ({
        id: `n${index}`,
        tool: 'work',
        depends_on: index ? [`n${index - 1}`] : [],
      })),
    }),
  '200,000 nodes, in a loop': (isOverLimit) =>
    preparePlanCommand('run', {
      input: createRange(199_999 + Number(isOverLimit)),
      nodes: [{ id: 'each', tool: 'work', for_each: '$.input' }],
    }),
  'A plan of 100 MB as JSON': (isOverLimit) => {
    const formatNode = (index: number): string =>
      JSON.stringify({ id: toPaddedId(index), tool: 'work', params: { text: PADDING } })
    return preparePlanCommand('check', `{"nodes":[${generateLines((isOverLimit ? 100.1 : 99.9) * MB, formatNode)}]}`)
  },
  'A plan of 10 MB as YAML': (isOverLimit) => {
    const formatNode = (index: number): string =>
      `- id: ${toPaddedId(index)}\n  tool: work\n  params:\n    text: ${PADDING.slice(900)}`
    return preparePlanCommand(
      'check',
      `nodes:\n${generateLines((isOverLimit ? 10.1 : 9.9) * MB, formatNode).join('\n')}`,
    )
  },
  'A run file of 1 GB': prepareRunFile,
  'An output of 32 MB': (isOverLimit) =>
    preparePlanCommand('run', {
      nodes: [{ id: 'a', tool: 'text', params: { length: 32 * MB + (isOverLimit ? 1 : -2) } }],
    }),
  'Values 200 deep': (isOverLimit) =>
    preparePlanCommand('run', {
      input: nestValue(199 + Number(isOverLimit), 0, (inner) => [inner]),
      nodes: [{ id: 'a', tool: 'work' }],
    }),
  'Groups 20 deep': (isOverLimit) =>
    preparePlanCommand('run', {
      nodes: [nestValue(20 + Number(isOverLimit), { id: 'a', tool: 'work' }, (inner) => ({ id: 'g', nodes: [inner] }))],
    }),
}

const rows = Object.entries(LIMITS).map(([limit, prepare]): TableCell[] => [
  limit,
  ...[false, true].flatMap((isOverLimit) => {
    const commandLine = prepare(isOverLimit)
    const start = performance.now()
    const { status, stderr } = runCli(commandLine, [`--max-old-space-size=${HEAP_MB}`, '--require', PEAK_RSS_SCRIPT])
    const seconds = (performance.now() - start) / 1000
    if (isOverLimit ? status !== 1 && status !== 2 : status !== 0)
      throw new Error(`${limit}, just ${isOverLimit ? 'over' : 'under'}: exit code ${status}. ${stderr.slice(0, 500)}`)
    return [seconds, Math.round(Number(readFileSync(peakRssPath, 'utf8')) / 1024)]
  }),
])
printTable('At the limits', ['Limit', 'Just under, s', 'Peak, MB', 'Rejected in, s', 'Peak, MB'], rows)

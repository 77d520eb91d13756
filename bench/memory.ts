import { MemorySaver } from '@langchain/langgraph'
import { createDagscopeSubject, toNodeId, createPlan } from './subjects.ts'
import { createRange, SHAPES } from './graphs.ts'
import { getMedian, type BenchmarkSubject } from './measure.ts'
import { createLangGraphSubject } from './state-graph.ts'
import { printTable } from './table.ts'

const MB = 2 ** 20
const ROUNDS = 3
const chain = SHAPES.Chain(1000)

/** Returns an object whose JSON is 1 MB. */
const createLargeObject = (): object => ({
  rows: createRange(1024).map((id) => ({ id, text: `row ${id} `.repeat(200).slice(0, 1004) })),
})

function measureUsedMb(): number {
  // The second collection waits until the buffers released by the first are freed.
  gc!()
  gc!()
  const { heapUsed, external } = process.memoryUsage()
  return (heapUsed + external) / MB
}

/** Returns the memory in MB that a finished run retains while its graph, history and result are reachable. */
async function measureRetainedMb(build: () => BenchmarkSubject): Promise<number> {
  const before = measureUsedMb()
  const subject = build()
  const references = [subject, await subject()]
  const held = measureUsedMb() - before
  references.length = 0
  return held
}

const createDagscopeRun = (): BenchmarkSubject =>
  createDagscopeSubject(
    createPlan(chain, (after) => (after.length ? { value: `{{ $.${toNodeId(after[0]!)} }}` } : {})),
    async ({ value }) => value ?? createLargeObject(),
  )
// LangGraph nodes share one state, so only the first node writes the object.
const createLangGraphRun = (): BenchmarkSubject =>
  createLangGraphSubject(
    chain,
    () =>
      async ({ value }) =>
        value ? undefined : { value: createLargeObject() },
    { checkpointer: new MemorySaver() },
  )

const retainedMb: number[] = []
for (const build of [createDagscopeRun, createLangGraphRun]) {
  const rounds: number[] = []
  while (rounds.length < ROUNDS) rounds.push(await measureRetainedMb(build))
  retainedMb.push(getMedian(rounds))
}
printTable(
  'Memory',
  ['Nodes', 'dagscope, MB', 'LangGraph.js, MB', 'Times as small'],
  [[chain.length, ...retainedMb, retainedMb[1]! / retainedMb[0]!]],
)

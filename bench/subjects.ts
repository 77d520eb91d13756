import { PGraph } from 'p-graph'
import { parsePlan, run, type Plan, type ToolFunction } from '../dist/lib/index.js'
import type { Dependencies } from './graphs.ts'
import type { BenchmarkSubject } from './measure.ts'

export const CONCURRENCY = 16

export const toNodeId = (index: number): string => `n${index}`

let callCount = 0
export const noop = async (): Promise<void> => void callCount++
/** Returns the length of `from`, the outputs of the node's dependencies, in a small object. */
export const countInputs = async ({ from }: { from: number[] }): Promise<{ n: number }> => (
  callCount++,
  { n: from.length }
)

/** Wraps `work` so that it throws unless it calls `noop` or `countInputs` exactly `count` times. */
export function withCallCountCheck(count: number, work: BenchmarkSubject): BenchmarkSubject {
  return async () => {
    callCount = 0
    await work()
    if (callCount !== count) throw new Error(`Expected ${count} calls, and ${callCount} were made.`)
  }
}

/** Returns a plan with the shape of `dependencies` in which every node calls the tool `work`. */
export function createPlan(
  dependencies: Dependencies,
  createParams?: (after: number[], index: number) => object,
  concurrency = CONCURRENCY,
): Plan {
  const nodes = dependencies.map((after, index) => ({
    id: toNodeId(index),
    tool: 'work',
    depends_on: after.map(toNodeId),
    params: createParams?.(after, index),
  }))
  return parsePlan({ settings: { concurrency }, nodes })
}

export const createReferenceParams = (after: number[]): object => ({
  from: after.map((index) => `{{ $.${toNodeId(index)}.n }}`),
})

export function createDagscopeSubject(plan: Plan, work: ToolFunction): BenchmarkSubject {
  return () => run(plan, { tools: { work } }).result
}

export function createPGraphSubject(
  dependencies: Dependencies,
  createTask: (after: number[], index: number) => () => Promise<unknown>,
  concurrency = CONCURRENCY,
): BenchmarkSubject {
  const graph = new PGraph(
    new Map(dependencies.map((after, index) => [toNodeId(index), { run: createTask(after, index) }])),
    dependencies.flatMap((after, index) =>
      after.map((before): [string, string] => [toNodeId(before), toNodeId(index)]),
    ),
  )
  return () => graph.run({ concurrency })
}

import { setMaxListeners } from 'node:events'
import { Annotation, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph'
import { CONCURRENCY, toNodeId } from './subjects.ts'
import type { Dependencies } from './graphs.ts'
import type { BenchmarkSubject } from './measure.ts'

// LangGraph.js adds one abort listener per task of a step, which would trigger Node's listener-leak warning.
setMaxListeners(0)

const State = Annotation.Root({ value: Annotation<unknown> })
type Task = (state: typeof State.State) => Promise<typeof State.Update | void>

/** Compiles `dependencies` to a LangGraph.js graph. It keeps no history unless `checkpointer` is set. */
export function createLangGraphSubject(
  dependencies: Dependencies,
  createTask: (after: number[], index: number) => Task,
  { concurrency = CONCURRENCY, checkpointer }: { concurrency?: number; checkpointer?: BaseCheckpointSaver } = {},
): BenchmarkSubject {
  const builder = new StateGraph(State).addNode(
    Object.fromEntries(dependencies.map((after, index) => [toNodeId(index), createTask(after, index)])),
  )
  // An edge from an array of nodes waits for all of them.
  for (const [index, after] of dependencies.entries())
    builder.addEdge(after.length > 1 ? after.map(toNodeId) : (after.map(toNodeId)[0] ?? START), toNodeId(index))
  const graph = builder.compile({ checkpointer })
  const limits = { maxConcurrency: concurrency, recursionLimit: dependencies.length + 1 }
  return () => graph.invoke({ value: null }, { ...limits, configurable: { thread_id: 'bench' } })
}

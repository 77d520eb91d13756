import type { Graph, Vertex } from './graph.ts'

/** Returns the unconditional, free-text `think` sink that produces the plan's answer, if there is one. */
export function findAnswerNode(graph: Graph): Vertex | undefined {
  const sinks = graph.vertices.filter(({ outs }) => outs.length === 0)
  return sinks.findLast(({ spec, name }) => {
    const { type, params, condition } = spec?.source ?? {}
    const isPlain = type === 'think' && spec!.work.kind === 'call' && !condition && !params?.schema && !params?.expand
    return isPlain && (sinks.length === 1 || /answer|final/i.test(name))
  })
}

import type { Latency, PlanNode } from './schema.ts'
import type { NodeWork } from './spec.ts'
import { parseDurationMs } from './values/duration.ts'

const DEFAULT_ESTIMATE_MS = 1000

/** Returns the estimated duration of one iteration of `node`, which determines its priority in the queue. */
export function estimateDurationMs(node: PlanNode, work: NodeWork): number {
  if (work.kind === 'group') return work.body.vertices.reduce((maxMs, vertex) => Math.max(maxMs, vertex.remaining), 0)
  if (work.kind === 'compute') return 0
  return node.simulate?.latency === undefined ? DEFAULT_ESTIMATE_MS : getMedianLatencyMs(node.simulate.latency)
}

function getMedianLatencyMs(latency: Latency): number {
  if (typeof latency !== 'object') return parseDurationMs(latency)
  return 'median' in latency
    ? parseDurationMs(latency.median)
    : (parseDurationMs(latency.min) + parseDurationMs(latency.max)) / 2
}

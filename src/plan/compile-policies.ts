import type { ExpressionParser } from './expression-parser.ts'
import { addParamEscaping } from './expressions/param-escaping.ts'
import type { PlanNode } from './schema.ts'
import type { FallbackSpec, RetryPolicy } from './spec.ts'
import { parseDurationMs } from './values/duration.ts'

export function compileFallback({ fallback }: PlanNode, bodyParser: ExpressionParser): FallbackSpec | null {
  if (!fallback) return null
  if (fallback.tool === undefined)
    return { tool: null, value: bodyParser.parseTemplate(fallback.value ?? null, ['fallback', 'value']) }
  bodyParser.parseTemplate(fallback.simulate?.output ?? null, ['fallback', 'simulate'], 'peek')
  return {
    tool: fallback.tool,
    params: addParamEscaping(fallback.tool, bodyParser.parseTemplate(fallback.params ?? {}, ['fallback', 'params'])),
    simulate: fallback.simulate,
  }
}

export function createRetryPolicy(retry: NonNullable<PlanNode['retry']>): RetryPolicy {
  return {
    maxAttempts: retry.max_attempts ?? 3,
    baseDelay: parseDurationMs(retry.base_delay ?? '500ms'),
    maxDelay: parseDurationMs(retry.max_delay ?? '30s'),
    jitter: retry.jitter ?? 0.2,
  }
}

export const DEFAULT_RETRY: RetryPolicy = { ...createRetryPolicy({}), maxAttempts: null }

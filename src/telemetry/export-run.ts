import type { RunState } from '../core/log/run-state.ts'
import { SpanIdGenerator } from '../formats/otlp/span-ids.ts'
import { mapValues } from '../plan/values/json.ts'
import { getErrorMessage } from '../runtime/thrown.ts'
import { toToolDefinitions, type ToolContext, type Tools } from '../runtime/tool.ts'
import type { TraceExportSettings } from './export-settings.ts'
import { startLogPoller, type LogPoller } from './log-poller.ts'

/**
 * Exports the spans of nodes that settle after this call. The SDK loads concurrently with the run, and its errors never
 * affect the run.
 */
export function exportRun(state: RunState, settings: TraceExportSettings): LogPoller {
  const startIndex = state.events.length
  const sender = import('./span-exporter.ts').then(({ createSpanSender }) =>
    createSpanSender(state, startIndex, settings),
  )
  let hasWarned = false
  const handleError = (error: unknown): void => {
    if (!hasWarned) console.warn(`dagscope: no trace is sent: ${getErrorMessage(error)}`)
    hasWarned = true
  }
  sender.catch(handleError)
  return startLogPoller((isFinal) => sender.then((send) => send(isFinal)).catch(handleError))
}

/** Wraps `tools` so that each call's context includes its `traceparent`. */
export function injectTraceContext(state: RunState, tools: Tools | undefined): Tools {
  const ids = new SpanIdGenerator(state.header)
  const startSeqByNode = new Map<string, number>()
  let nextEventIndex = state.events.length
  const getTraceparent = ({ idempotencyKey }: ToolContext): string => {
    for (; nextEventIndex < state.events.length; nextEventIndex++) {
      const { type, node, seq } = state.events[nextEventIndex]!
      if (type === 'attempt_started' || type === 'fallback_started') startSeqByNode.set(node, seq)
    }
    const node = decodeURIComponent(idempotencyKey.slice(state.header.id.length).split(':')[1]!)
    return `00-${ids.traceId}-${ids.getCallSpanId(startSeqByNode.get(node) ?? 0)}-01`
  }
  return mapValues(Object.fromEntries(toToolDefinitions(tools)), (tool) => ({
    ...tool,
    run: (params, context) => tool.run(params, { ...context, traceparent: getTraceparent(context) }),
  }))
}

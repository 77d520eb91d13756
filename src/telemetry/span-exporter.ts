import type { ReadableSpan, SpanExporter } from '@opentelemetry/sdk-trace'
import type { RunState } from '../core/log/run-state.ts'
import { RunSpanBuilder } from '../formats/otlp/run-span-builder.ts'
import { createSdkRecorder } from '../formats/otlp/sdk-spans.ts'
import type { TraceExportSettings } from './export-settings.ts'

const MAX_BATCH_SPANS = 512
const MAX_BATCH_CHARACTERS = 2 ** 20

/**
 * Returns a function that sends the spans of nodes settled from `nextEventIndex` onward, and the run span once the run
 * has ended. The log is the queue, because the SDK's batch processor drops spans when more than 2,048 are pending.
 */
export async function createSpanSender(
  state: RunState,
  nextEventIndex: number,
  { protocol, content, intervalMs }: TraceExportSettings,
): Promise<(isFinal: boolean) => Promise<void>> {
  const { OTLPTraceExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'))
  const exporter: SpanExporter = new OTLPTraceExporter()
  const [spanBuilder, recordSpan] = [new RunSpanBuilder(state, content), createSdkRecorder()]
  let [dueAt, failedAt] = [0, -Infinity]

  function takeNextBatch(): ReadableSpan[] {
    const batch: ReadableSpan[] = []
    for (
      let size = 0;
      nextEventIndex < state.events.length && batch.length < MAX_BATCH_SPANS && size < MAX_BATCH_CHARACTERS;
    ) {
      const { type, node } = state.events[nextEventIndex++]!
      const eventSpans =
        type === 'node_settled'
          ? spanBuilder.buildNodeSpans(state.findNode(node)!)
          : type === 'run_ended'
            ? [spanBuilder.buildRunSpan()]
            : []
      for (const span of eventSpans) {
        batch.push(recordSpan(span))
        for (const value of Object.values(span.attributes)) if (typeof value === 'string') size += value.length
      }
    }
    return batch
  }

  async function sendPendingSpans(): Promise<void> {
    for (let batch = takeNextBatch(); batch.length > 0; batch = takeNextBatch()) {
      const { code, error } = await new Promise<{ code: number; error?: Error }>((resolve) =>
        exporter.export(batch, resolve),
      )
      if (code === 0) continue
      const cause = error?.message || (error as NodeJS.ErrnoException | undefined)?.code
      if (failedAt < 0)
        console.warn(`dagscope: spans were dropped, because the OTLP receiver did not accept them: ${cause}`)
      failedAt = performance.now()
      return
    }
  }

  return async (isFinal) => {
    // The exporter has just retried for its full timeout, so do not delay process exit by a second timeout.
    const hasJustFailed = isFinal && performance.now() - failedAt < intervalMs
    if (!hasJustFailed && (isFinal || performance.now() >= dueAt)) {
      await sendPendingSpans()
      dueAt = performance.now() + intervalMs
    }
    if (isFinal) await exporter.shutdown()
  }
}

import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer'
import type { RunState } from '../../core/log/run-state.ts'
import { RunSpanBuilder } from './run-span-builder.ts'
import { createSdkRecorder } from './sdk-spans.ts'

/**
 * Serializes a run as one OTLP JSON export request. Inputs, outputs and prompts are included only if `content` is true.
 */
export function writeOtlp(state: RunState, { content = false }: { content?: boolean | undefined } = {}): string {
  const spanBuilder = new RunSpanBuilder(state, content)
  const recorded = [spanBuilder.buildRunSpan(), ...state.nodes.flatMap((node) => spanBuilder.buildNodeSpans(node))].map(
    createSdkRecorder(),
  )
  return `${new TextDecoder().decode(JsonTraceSerializer.serializeRequest(recorded))}\n`
}

import {
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  TraceFlags,
  type Attributes,
  type HrTime,
  type SpanContext,
} from '@opentelemetry/api'
import { getNumberFromEnv } from '@opentelemetry/core'
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources'
import { NoopSpanProcessor, TracerProvider, type ReadableSpan } from '@opentelemetry/sdk-trace'
import type { NativeSpan } from './run-span-builder.ts'

/** Returns a function that converts a `NativeSpan` to an OpenTelemetry SDK span, which any SDK exporter accepts. */
export function createSdkRecorder(): (span: NativeSpan) => ReadableSpan {
  let [current, recorded] = [] as unknown as [NativeSpan, ReadableSpan]
  // Use a private provider, so that the host program's global provider is neither used nor modified.
  const tracer = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'dagscope' }))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => current.traceId, generateSpanId: () => current.id },
    spanProcessors: [Object.assign(new NoopSpanProcessor(), { onEnd: (span: ReadableSpan) => void (recorded = span) })],
    spanLimits: {
      // The default limit of 128 would drop the links of a wide join and the wait events of a long retry sequence.
      linkCountLimit: getNumberFromEnv('OTEL_SPAN_LINK_COUNT_LIMIT') ?? Infinity,
      eventCountLimit: getNumberFromEnv('OTEL_SPAN_EVENT_COUNT_LIMIT') ?? Infinity,
      attributeValueLengthLimit:
        getNumberFromEnv('OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT') ??
        getNumberFromEnv('OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT') ??
        Infinity,
    },
  }).getTracer('dagscope')

  return (nativeSpan) => {
    current = nativeSpan
    const { traceId, parentId, name, attributes, error } = nativeSpan
    const createSpanContext = (spanId: string): SpanContext => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED })
    const links = nativeSpan.links.map((link) => ({
      context: createSpanContext(link.id),
      attributes: link.attributes as Attributes,
    }))
    const parent = parentId ? trace.setSpanContext(ROOT_CONTEXT, createSpanContext(parentId)) : ROOT_CONTEXT
    const span = tracer.startSpan(name, { startTime: toHrTime(nativeSpan.start), attributes, links }, parent)
    for (const event of nativeSpan.events)
      span.addEvent(event.name, event.attributes as Attributes, toHrTime(event.time))
    if (error !== null) span.setStatus({ code: SpanStatusCode.ERROR, message: error })
    span.end(toHrTime(nativeSpan.end))
    return recorded
  }
}

function toHrTime(nanoseconds: bigint): HrTime {
  return [Number(nanoseconds / 1_000_000_000n), Number(nanoseconds % 1_000_000_000n)]
}

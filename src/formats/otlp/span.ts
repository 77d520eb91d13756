import type { JsonObject } from '../../plan/values/json.ts'

/** A decoded span: ids are lowercase hex, and times are nanoseconds since the Unix epoch. */
export interface Span {
  traceId: string
  id: string
  /** Empty for a root span. */
  parentId: string
  /** True if the parent span is known to be in another process. */
  remoteParent?: boolean
  name: string
  start: bigint
  end: bigint
  /** The status message if the span's status is an error, otherwise null. */
  error: string | null
  attributes: JsonObject
  /** The attributes of the process that emitted the span. Spans in one batch share this object. */
  resource: JsonObject
  events: SpanEvent[]
  links: SpanLink[]
}

export interface SpanEvent {
  name: string
  time: bigint
  attributes: JsonObject
}

export interface SpanLink {
  traceId: string
  id: string
  attributes: JsonObject
}

export function toMilliseconds(nanoseconds: bigint): number {
  return Number(nanoseconds) / 1e6
}

export function toNanoseconds(ms: number): bigint {
  return BigInt(Math.round(ms * 1e6))
}

/** Groups `spans` by `traceId`, in order of first appearance. */
export function groupSpansByTrace(spans: readonly Span[]): Map<string, Span[]> {
  const traces = new Map<string, Span[]>()
  for (const span of spans) if (!traces.get(span.traceId)?.push(span)) traces.set(span.traceId, [span])
  return traces
}

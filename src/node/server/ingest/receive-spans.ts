import { randomUUID } from 'node:crypto'
import { HTTPException } from 'hono/http-exception'
import { decodeFile } from '../../../formats/shared/file-encoding.ts'
import { readOtlpJson } from '../../../formats/otlp/read-json.ts'
import { readOtlpProtobuf } from '../../../formats/otlp/read-protobuf.ts'
import { OtlpError } from '../../../formats/otlp/read-request.ts'
import { groupSpansByTrace, type Span } from '../../../formats/otlp/span.ts'
import { countNodeSpans, createSpanLimitMessage, buildTraceLog } from '../../../formats/otlp/trace-log.ts'
import { serializeRunLines } from '../../../formats/run-file/run-file.ts'
import { LIMITS } from '../../../plan/values/limits.ts'
import type { IngestBuffer, IngestedRun } from './ingest-buffer.ts'

/** A span is exported only when it ends, so a trace is idle for the duration of its slowest call. */
const IDLE_TIMEOUT_MS = 120_000

/**
 * Parent spans arrive after their children and change the graph, so the run is rebuilt from `spans` on each request.
 */
class ReceivedTrace implements IngestedRun {
  bytes = 0
  live = true
  private hasRoot = false
  private hasRemoteParent = false
  private nodes = 0
  private batchId = ''
  private readonly spans: Span[] = []

  get revision(): string {
    return `${this.batchId}-${this.live}`
  }

  /**
   * A trace with a remote parent may never receive its root span, so it ends at the idle timeout. Any other trace
   * without a root stays unfinished.
   */
  getLines(): readonly string[] {
    return serializeRunLines(buildTraceLog(this.spans, this.hasRoot || (this.hasRemoteParent && !this.live)))
  }

  addSpans(spans: readonly Span[], bytes: number): void {
    const nodes = this.nodes + countNodeSpans(spans)
    if (nodes > LIMITS.nodes) throw new HTTPException(413, { message: createSpanLimitMessage().message })
    this.nodes = nodes
    for (const span of spans) this.spans.push(span)
    this.hasRoot ||= spans.some(({ parentId }) => !parentId)
    this.hasRemoteParent ||= spans.some(({ remoteParent }) => remoteParent)
    this.batchId = randomUUID()
    this.bytes += bytes
    this.live = !this.hasRoot
  }
}

function decodeSpans(body: Buffer, isProtobuf: boolean): Span[] {
  try {
    if (isProtobuf) return readOtlpProtobuf(body)
    const { spans, isTruncated } = readOtlpJson(decodeFile('The body', body))
    if (isTruncated) throw new OtlpError('is truncated')
    return spans
  } catch (error) {
    throw new HTTPException(400, {
      message: error instanceof OtlpError ? error.messageWithPath : (error as Error).message,
    })
  }
}

/** Decodes the OTLP export request `body`, and adds its spans to their traces in `buffer`. */
export function receiveSpans(buffer: IngestBuffer, body: Buffer, isProtobuf: boolean): void {
  const spans = decodeSpans(body, isProtobuf)
  for (const [id, traceSpans] of groupSpansByTrace(spans)) {
    const existingRun = buffer.get(id)
    const trace = existingRun instanceof ReceivedTrace ? existingRun : new ReceivedTrace()
    const traceBytes = (body.length * traceSpans.length) / spans.length
    buffer.ensureCapacity(id, traceBytes)
    trace.addSpans(traceSpans, traceBytes)
    buffer.recordChange(id, trace, IDLE_TIMEOUT_MS)
  }
}

import { importOtlp } from '../../src/formats/otlp/import.ts'
import { readRun, writeRun } from '../../src/formats/run-file/run-file.ts'

export const EPOCH_NS = 1_750_000_000_123_456_789n
export const TRACE_ID = 'ab'.repeat(16)

const formatSpanId = (id) => id.toString(16).padStart(16, '0')
const toEpochNanoseconds = (ms) => String(EPOCH_NS + BigInt(Math.round(ms * 1e6)))

export function encodeAttributes(fields) {
  const toAnyValue = (value) => (typeof value === 'number' ? { intValue: String(value) } : { stringValue: value })
  return Object.entries(fields).map(([key, value]) => ({ key, value: toAnyValue(value) }))
}

/** Creates an OTLP JSON span. `id` is a small integer, and `from` and `to` are in milliseconds. */
export function createSpan(id, name, from, to, { parent, links = [], error, has = {}, ...fields } = {}) {
  return {
    traceId: TRACE_ID,
    spanId: formatSpanId(id),
    ...(parent && { parentSpanId: formatSpanId(parent) }),
    name,
    startTimeUnixNano: toEpochNanoseconds(from),
    endTimeUnixNano: toEpochNanoseconds(to),
    attributes: encodeAttributes(has),
    links: links.map((linkedId) => ({ traceId: TRACE_ID, spanId: formatSpanId(linkedId) })),
    ...(error !== undefined && { status: { code: 2, message: error } }),
    ...fields,
  }
}

export function createExportRequest(spans, service = 'agent') {
  return {
    resourceSpans: [
      { resource: { attributes: encodeAttributes({ 'service.name': service }) }, scopeSpans: [{ spans }] },
    ],
  }
}

/** Imports the first trace in `source`, and returns its run after a round trip through the run file format. */
export function importTrace(source) {
  const { state } = importOtlp(typeof source === 'string' ? source : JSON.stringify(source))[0].readRun()
  return readRun(writeRun(state))
}

/**
 * Returns each node's dependency ids by node id, with `?` after a soft dependency. A race group is expanded to its
 * members.
 */
export function getDependencyIds(state) {
  const listEdges = ({ scope, vertex }) =>
    vertex.ins.flatMap(({ from, hard }) =>
      (from.spec ? [from] : from.ins.map((member) => member.from)).map(
        ({ index }) => scope.units[index].id + (hard ? '' : '?'),
      ),
    )
  return Object.fromEntries(state.nodes.map((node) => [node.id, listEdges(node).toSorted()]))
}

export function listExportedSpans(otlp) {
  const flattenAttributes = (list = []) =>
    Object.fromEntries(list.map(({ key, value }) => [key, Object.values(value)[0]]))
  return otlp.resourceSpans
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .map((exportedSpan) => ({ ...exportedSpan, attributes: flattenAttributes(exportedSpan.attributes) }))
}

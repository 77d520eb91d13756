import { PbfReader, PbfWriter } from 'pbf'
import type { Json } from '../../plan/values/json.ts'
import { OtlpError, readRequestSpans } from './read-request.ts'
import type { Span } from './span.ts'

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5]
const MAX_MESSAGE_DEPTH = 400

type FieldDescriptor = [name: string, wireType: number, read: (pbf: PbfReader, depth: number) => Json, repeated?: true]
type MessageDescriptor = Record<number, FieldDescriptor>

const utf8Decoder = new TextDecoder()

function readBytes(pbf: PbfReader): Uint8Array {
  const bytes = pbf.readBytes()
  if (pbf.pos > pbf.length) throw new OtlpError('is truncated')
  return bytes
}

/** Reads a varint as a decimal string. Pbf decodes 64-bit integers to doubles, which loses precision. */
function readInt64(pbf: PbfReader): string {
  const start = pbf.pos
  pbf.readVarint()
  const bits = pbf.buf.subarray(start, pbf.pos).reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 0x7f), 0n)
  return String(BigInt.asIntN(64, bits))
}

const defineStringField = (name: string): FieldDescriptor => [name, BYTES, (pbf) => utf8Decoder.decode(readBytes(pbf))]
const defineBytesField = (name: string): FieldDescriptor => [name, BYTES, (pbf) => readBytes(pbf).toBase64()]
const defineTimeField = (name: string): FieldDescriptor => [
  name,
  FIXED_64,
  (pbf) => String(BigInt(pbf.readFixed32()) | (BigInt(pbf.readFixed32()) << 32n)),
]
const defineMessageField = (name: string, message: MessageDescriptor): FieldDescriptor => [
  name,
  BYTES,
  (pbf, depth) => decodeMessage(pbf, message, pbf.readVarint() + pbf.pos, depth + 1),
]
const defineRepeatedField = (name: string, message: MessageDescriptor): FieldDescriptor => [
  name,
  BYTES,
  defineMessageField(name, message)[2],
  true,
]

// The field numbers of opentelemetry-proto's common.proto, trace.proto and trace_service.proto.
const ANY_VALUE: MessageDescriptor = {}
const KEY_VALUE: MessageDescriptor = { 1: defineStringField('key'), 2: defineMessageField('value', ANY_VALUE) }
Object.assign(ANY_VALUE, {
  1: defineStringField('stringValue'),
  2: ['boolValue', VARINT, (pbf) => pbf.readBoolean()],
  3: ['intValue', VARINT, readInt64],
  4: ['doubleValue', FIXED_64, (pbf) => pbf.readDouble()],
  5: defineMessageField('arrayValue', { 1: defineRepeatedField('values', ANY_VALUE) }),
  6: defineMessageField('kvlistValue', { 1: defineRepeatedField('values', KEY_VALUE) }),
  7: defineBytesField('bytesValue'),
} satisfies MessageDescriptor)
const ATTRIBUTES_FIELD = defineRepeatedField('attributes', KEY_VALUE)
const SPAN: MessageDescriptor = {
  1: defineBytesField('traceId'),
  2: defineBytesField('spanId'),
  4: defineBytesField('parentSpanId'),
  5: defineStringField('name'),
  7: defineTimeField('startTimeUnixNano'),
  8: defineTimeField('endTimeUnixNano'),
  9: ATTRIBUTES_FIELD,
  11: defineRepeatedField('events', {
    1: defineTimeField('timeUnixNano'),
    2: defineStringField('name'),
    3: ATTRIBUTES_FIELD,
  }),
  13: defineRepeatedField('links', {
    1: defineBytesField('traceId'),
    2: defineBytesField('spanId'),
    4: ATTRIBUTES_FIELD,
  }),
  15: defineMessageField('status', { 2: defineStringField('message'), 3: ['code', VARINT, (pbf) => pbf.readVarint()] }),
  16: ['flags', FIXED_32, (pbf) => pbf.readFixed32()],
}
const REQUEST: MessageDescriptor = {
  1: defineRepeatedField('resourceSpans', {
    1: defineMessageField('resource', { 1: ATTRIBUTES_FIELD }),
    2: defineRepeatedField('scopeSpans', { 2: defineRepeatedField('spans', SPAN) }),
  }),
}

/** Decodes `message` to its JSON form, so that both encodings share one request parser. */
function decodeMessage(pbf: PbfReader, message: MessageDescriptor, end: number, depth: number): Json {
  if (depth > MAX_MESSAGE_DEPTH) throw new OtlpError(`exceeds the maximum nesting depth of ${MAX_MESSAGE_DEPTH}`)
  if (end > pbf.length) throw new OtlpError('is truncated')
  const decoded: Record<string, Json> = {}
  while (pbf.pos < end) {
    const tag = pbf.readVarint()
    const [name, wireType, read, repeated] = message[Math.floor(tag / 8)] ?? []
    if (!read) pbf.skip(tag)
    else if (tag % 8 !== wireType) throw new OtlpError(`has the wrong type for "${name}"`)
    else if (repeated) ((decoded[name!] ??= []) as Json[]).push(read(pbf, depth))
    else decoded[name!] = read(pbf, depth)
  }
  if (pbf.pos !== end) throw new OtlpError('is truncated')
  return decoded
}

/** Returns the spans of the `ExportTraceServiceRequest` in `bytes`. */
export function readOtlpProtobuf(bytes: Uint8Array): Span[] {
  return readRequestSpans(decodeMessage(new PbfReader(bytes), REQUEST, bytes.length, 0))
}

/** Encodes `message` as a `google.rpc.Status`, the body of an OTLP error response. */
export function encodeProtobufStatus(message: string): Uint8Array {
  const pbf = new PbfWriter()
  pbf.writeStringField(2, message)
  return pbf.finish()
}

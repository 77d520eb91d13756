import {
  isList,
  isObject,
  describeType,
  formatJsonPath,
  setOwn,
  type Json,
  type JsonObject,
  type JsonKey,
} from '../../plan/values/json.ts'
import type { Span } from './span.ts'

const MAX_ATTRIBUTE_DEPTH = 100
/** The two span flag bits that mean "has is_remote" and "is_remote". */
const REMOTE_PARENT_FLAGS = 0x300
const EMPTY_OBJECT: JsonObject = Object.freeze({})

export class OtlpError extends Error {
  readonly path: JsonKey[] = []

  get messageWithPath(): string {
    return `${this.path.length ? formatJsonPath(this.path, '').replace(/^\./, '') : 'The trace'} ${this.message}.`
  }
}

/** Returns the spans of one export request, or of a list of requests. Throws an `OtlpError` if `request` is invalid. */
export function readRequestSpans(request: Json): Span[] {
  if (isList(request)) return mapObjects(request, (item) => readRequestSpans(item)).flat()
  const key = ['resourceSpans', 'resource_spans', 'batches', 'trace', 'result'].find(
    (name) => name in requireObject(request),
  )
  const wrappedRequest = key && (request as JsonObject)[key]!
  if (!key && Object.keys(request!).length === 0) return []
  if (!key) throw new OtlpError('has no "resourceSpans" or "batches"')
  // The query APIs of Tempo and Jaeger wrap the request in an envelope.
  if (key === 'trace' || key === 'result') return readAtKey(key, () => readRequestSpans(requireObject(wrappedRequest)))
  return readList(request as JsonObject, key, readResourceSpans).flat()
}

function readResourceSpans(batch: JsonObject): Span[] {
  const resource = readAtKey('resource', () => readAttributes(requireObject(batch.resource ?? EMPTY_OBJECT)))
  const key = getField(batch, 'scopeSpans') === undefined ? 'instrumentationLibrarySpans' : 'scopeSpans'
  return readList(batch, key, (scope) => readList(scope, 'spans', (span) => readSpan(span, resource))).flat()
}

function readSpan(span: JsonObject, resource: JsonObject): Span {
  const { code, message } = readAtKey('status', () => requireObject(span.status ?? EMPTY_OBJECT))
  const start = readTime(span, 'startTimeUnixNano')
  if (start === 0n) throw new OtlpError('has no "startTimeUnixNano"')
  return {
    traceId: readId(span, 'traceId', 32, true),
    id: readId(span, 'spanId', 16, true),
    parentId: readId(span, 'parentSpanId', 16),
    remoteParent: (Number(span.flags) & REMOTE_PARENT_FLAGS) === REMOTE_PARENT_FLAGS,
    name: String(span.name ?? ''),
    start,
    end: readTime(span, 'endTimeUnixNano'),
    error: /^(2|(STATUS_CODE_)?ERROR)$/i.test(String(code)) ? String(message ?? '') : null,
    attributes: readAttributes(span),
    resource,
    events: readList(span, 'events', (event) => ({
      name: String(event.name ?? ''),
      time: readTime(event, 'timeUnixNano'),
      attributes: readAttributes(event),
    })),
    links: readList(span, 'links', (link) => ({
      traceId: readId(link, 'traceId', 32),
      id: readId(link, 'spanId', 16),
      attributes: readAttributes(link),
    })),
  }
}

/**
 * Reads the id at `key` as hex. OTLP specifies hex, but protobuf's JSON serializers write base64. An all-zero id is
 * treated as absent.
 */
function readId(parent: JsonObject, key: string, digits: number, isRequired = false): string {
  const rawValue = getField(parent, key) ?? ''
  const id = readAtKey(key, () => {
    if (typeof rawValue === 'string' && rawValue.length <= digits && /^[\da-f]*$/i.test(rawValue))
      return rawValue.toLowerCase().padStart(digits, '0')
    if (typeof rawValue !== 'string' || !(digits === 16 ? /^[\w+/-]{11}=?$/ : /^[\w+/-]{22}(==)?$/).test(rawValue))
      throw new OtlpError(`must be ${digits} hex digits, or their base64, not ${formatValue(rawValue)}`)
    return Uint8Array.fromBase64(rawValue.replaceAll('-', '+').replaceAll('_', '/')).toHex()
  })
  if (/[^0]/.test(id)) return id
  if (isRequired) throw new OtlpError(`has no "${key}"`)
  return ''
}

function readTime(parent: JsonObject, key: string): bigint {
  const rawValue = getField(parent, key) ?? 0
  if (
    typeof rawValue === 'string'
      ? /^\d{1,20}$/.test(rawValue)
      : typeof rawValue === 'number' && rawValue >= 0 && rawValue < 2 ** 64
  )
    return BigInt(typeof rawValue === 'number' ? Math.round(rawValue) : (rawValue as string))
  return readAtKey(key, () => {
    throw new OtlpError(`must be an integer number of nanoseconds, not ${formatValue(rawValue)}`)
  })
}

function readAttributes(parent: JsonObject, key = 'attributes', depth = 0): JsonObject {
  const attributes: Record<string, Json> = {}
  readList(parent, key, (pair) => {
    if (typeof pair.key !== 'string' && pair.key !== undefined) throw new OtlpError('must have a string "key"')
    setOwn(
      attributes,
      pair.key ?? '',
      readAtKey('value', () => readAnyValue(requireObject(pair.value ?? EMPTY_OBJECT), depth)),
    )
  })
  return attributes
}

/** Converts an OTLP `AnyValue` to JSON. A number that JSON cannot represent exactly becomes a string. */
function readAnyValue(anyValue: JsonObject, depth: number): Json {
  if (depth > MAX_ATTRIBUTE_DEPTH) throw new OtlpError(`exceeds the maximum nesting depth of ${MAX_ATTRIBUTE_DEPTH}`)
  const scalar =
    getField(anyValue, 'stringValue') ?? getField(anyValue, 'boolValue') ?? getField(anyValue, 'bytesValue')
  if (scalar !== undefined) return typeof scalar === 'object' ? JSON.stringify(scalar) : scalar
  const integer = getField(anyValue, 'intValue')
  if (integer !== undefined) return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer)
  const double = getField(anyValue, 'doubleValue')
  if (double !== undefined) return Number.isFinite(Number(double)) ? Number(double) : String(double)
  const [list, pairs] = [getField(anyValue, 'arrayValue'), getField(anyValue, 'kvlistValue')]
  if (list)
    return readAtKey('arrayValue', () =>
      readList(requireObject(list), 'values', (item) => readAnyValue(item, depth + 1)),
    )
  return pairs ? readAtKey('kvlistValue', () => readAttributes(requireObject(pairs), 'values', depth + 1)) : null
}

const snakeCaseKeys = new Map<string, string>()

/**
 * Returns the field `key` of `parent`. Protobuf JSON allows camelCase or snake_case names, and null for an absent
 * field.
 */
function getField(parent: JsonObject, key: string): Exclude<Json, null> | undefined {
  if (!snakeCaseKeys.has(key)) snakeCaseKeys.set(key, key.replace(/[A-Z]/g, '_$&').toLowerCase())
  return parent[key] ?? parent[snakeCaseKeys.get(key)!] ?? undefined
}

function readList<T>(parent: JsonObject, key: string, read: (item: JsonObject) => T): T[] {
  const list = getField(parent, key)
  if (list === undefined) return []
  return readAtKey(key, () => {
    if (!isList(list)) throw new OtlpError(`must be a list, not ${describeType(list)}`)
    return mapObjects(list, read)
  })
}

function mapObjects<T>(list: readonly Json[], read: (item: JsonObject) => T): T[] {
  return list.map((item, index) => readAtKey(index, () => read(requireObject(item))))
}

function requireObject(value: Json | undefined): JsonObject {
  if (isObject(value)) return value
  throw new OtlpError(`must be an object, not ${describeType(value)}`)
}

/**
 * Calls `read`, and prepends `key` to the path of any `OtlpError`. Building the path while unwinding costs nothing for
 * valid input.
 */
function readAtKey<T>(key: JsonKey, read: () => T): T {
  try {
    return read()
  } catch (error) {
    if (error instanceof OtlpError) error.path.unshift(key)
    throw error
  }
}

function formatValue(value: Json): string {
  return typeof value === 'object' ? describeType(value) : JSON.stringify(value).slice(0, 50)
}

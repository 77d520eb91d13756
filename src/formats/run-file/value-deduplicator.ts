import { isShared } from '../../plan/values/freeze.ts'
import { isList, isObject, setOwn, getValueAtPath, type Json, type JsonKey } from '../../plan/values/json.ts'

/** The value at `path` in this line equals the value at `from` in line `seq`. The header's `seq` is 0. */
export type SharedValueReference = [path: JsonKey[], seq: number, from: JsonKey[]]

type ValueLocations = Map<Json, [seq: number, path: JsonKey[]]>

/**
 * V8 hashes a very long string by its length alone, so such strings are first bucketed by a sample of their content.
 */
function sampleLongString(value: Json): string {
  if (typeof value !== 'string' || value.length < 16_000) return ''
  return value.slice(0, 100) + value.slice(value.length / 2, value.length / 2 + 100) + value.slice(-100)
}

/** Ensures that a large value passed between nodes is written to the run file only once. */
export class ValueDeduplicator {
  private readonly locationsBySample = new Map<string, ValueLocations>()

  /**
   * Returns `value` with null in place of each descendant that was written in an earlier line, or earlier in the
   * header. Appends a reference for each to `references`.
   */
  deduplicate(value: Json, seq: number, path: JsonKey[], references: SharedValueReference[]): Json {
    if (!isShared(value)) return value
    const sample = sampleLongString(value)
    const locations: ValueLocations = this.locationsBySample.get(sample) ?? new Map()
    const previousLocation = locations.get(value)
    if (previousLocation && (previousLocation[0] < seq || seq === 0)) {
      references.push([path, ...previousLocation])
      return null
    }
    this.locationsBySample.set(sample, locations.set(value, [seq, path]))
    const deduplicateChild = (inner: Json, key: JsonKey): Json =>
      isShared(inner) ? this.deduplicate(inner, seq, [...path, key], references) : inner
    if (isList(value)) return value.map(deduplicateChild)
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, deduplicateChild(inner, key)]))
      : value
  }
}

/** Restores the values of `references` in a newly parsed `line`. Returns false if a reference cannot be resolved. */
export function resolveSharedValues(
  line: Json,
  references: readonly SharedValueReference[],
  getLine: (seq: number) => Json | undefined,
): boolean {
  return references.every(([path, seq, from]) => {
    const value = getValueAtPath(getLine(seq), from)
    const parent = getValueAtPath(line, path.slice(0, -1))
    if (value === undefined || getValueAtPath(line, path) !== null || Object.isFrozen(parent)) return false
    setOwn(parent as Record<string, Json>, String(path.at(-1)), value)
    return true
  })
}

import { isList, formatJsonPath, setOwn, type Json, type JsonKey } from './json.ts'
import { LIMITS, formatMegabytes } from './limits.ts'
import { describeNonJson } from './non-json.ts'
import type { Message, MessageValue } from '../messages/message.ts'
import { createCommonMessage } from '../messages/common-messages.ts'
import { TranslatableError } from '../messages/translatable-error.ts'

/** Below this size, copying a value is cheaper than caching it. */
export const MIN_SHARED_SIZE = 512

const frozenMetrics = new WeakMap<object, { size: number; height: number }>()

export class ValueError extends TranslatableError {
  constructor(
    message: Message,
    readonly path: readonly JsonKey[],
    readonly tooLarge = false,
  ) {
    super(message)
  }
}

/** Whether `value` is large enough to be shared by reference between the values that contain it. */
export function isShared(value: Json): boolean {
  if (typeof value === 'string') return value.length >= MIN_SHARED_SIZE
  return typeof value === 'object' && value !== null && frozenMetrics.has(value)
}

/** The size that `LIMITS.output` bounds, which is close to the length of the JSON text. Cached for large frozen values. */
export function getJsonSize(value: Json): number {
  if (typeof value === 'string') return value.length + 2
  if (typeof value !== 'object' || value === null) return 4
  const cached = frozenMetrics.get(value)
  if (cached) return cached.size
  let size = 2
  if (isList(value)) for (let index = 0; index < value.length; index++) size += getJsonSize(value[index]!)
  else for (const key of Object.keys(value)) size += key.length + 3 + getJsonSize(value[key]!)
  return size
}

/**
 * Returns a deeply frozen JSON copy of `value`. Large subtrees from an earlier call are shared rather than copied.
 * Throws `ValueError`, with the path, if `value` is not JSON or exceeds `maxSize`.
 */
export function freezeJson(value: unknown, maxSize: number = LIMITS.output): Json {
  if (value === undefined || value === null) return null
  return new JsonFreezer(maxSize).copy(value)
}

/**
 * Whether to serialize `value` with its `toJSON`, as for dates and decimals. Buffers are excluded, since their byte
 * array is rarely intended.
 */
function hasToJson(value: unknown): value is { toJSON(): unknown } {
  if (typeof value !== 'object' || value === null) return false
  return 'toJSON' in value && typeof value.toJSON === 'function' && !ArrayBuffer.isView(value)
}

class JsonFreezer {
  private size = 0
  private maxDepth = 0
  private readonly path: JsonKey[] = []
  private readonly ancestors: object[] = []

  constructor(private readonly maxSize: number) {}

  copy(original: unknown): Json {
    const value = hasToJson(original) ? original.toJSON() : original
    if (typeof value === 'object' && value !== null) return this.copyContainer(value)
    this.assertJson(value, original)
    // Turns -0 into 0, and undefined into null.
    const scalar = (value === 0 ? 0 : (value ?? null)) as Json
    this.addSize(getJsonSize(scalar))
    return scalar
  }

  private copyContainer(value: object): Json {
    const depth = this.path.length
    const cached = frozenMetrics.get(value)
    if (cached) {
      this.recordDepth(depth + cached.height)
      this.addSize(cached.size)
      return value as Json
    }
    this.assertJson(value, value)
    const sizeBefore = this.size
    const previousMaxDepth = this.maxDepth
    this.ancestors.push(value)
    this.maxDepth = 0
    this.recordDepth(depth + 1)
    this.addSize(2)
    const copy = Object.freeze(Array.isArray(value) ? this.copyList(value) : this.copyObject(value))
    const size = this.size - sizeBefore
    if (size >= MIN_SHARED_SIZE) frozenMetrics.set(copy, { size, height: this.maxDepth - depth })
    this.maxDepth = Math.max(this.maxDepth, previousMaxDepth)
    this.ancestors.pop()
    return copy
  }

  private copyList(list: unknown[]): Json[] {
    const copy: Json[] = []
    for (let index = 0; index < list.length; index++) copy.push(this.copyChild(index, list[index]))
    return copy
  }

  private copyObject(source: object): Record<string, Json> {
    const copy: Record<string, Json> = {}
    for (const key of Object.keys(source)) {
      const value = (source as Record<string, unknown>)[key]
      if (value === undefined) continue
      this.addSize(key.length + 3)
      setOwn(copy, key, this.copyChild(key, value))
    }
    return copy
  }

  private copyChild(key: JsonKey, value: unknown): Json {
    this.path.push(key)
    const copy = this.copy(value)
    this.path.pop()
    return copy
  }

  private addSize(size: number): void {
    this.size += size
    if (this.size > this.maxSize)
      throw new ValueError(createCommonMessage('value.tooLarge', { limit: formatMegabytes(this.maxSize) }), [], true)
  }

  private recordDepth(depth: number): void {
    this.maxDepth = Math.max(this.maxDepth, depth)
    if (depth <= LIMITS.valueDepth) return
    const cycleIndex = this.ancestors.findIndex((ancestor, index) => this.ancestors.indexOf(ancestor) < index)
    if (cycleIndex < 0)
      throw new ValueError(createCommonMessage('value.tooDeep', { limit: LIMITS.valueDepth }), this.path, true)
    this.path.length = cycleIndex
    throw this.createNonJsonError(createCommonMessage('value.circular'))
  }

  private assertJson(value: unknown, original: unknown): void {
    const description = describeNonJson(value, original)
    if (description) throw this.createNonJsonError(description)
  }

  private createNonJsonError(description: MessageValue): ValueError {
    return new ValueError(
      this.path.length
        ? createCommonMessage('value.fieldNotJson', { path: formatJsonPath(this.path), description })
        : createCommonMessage('value.notJson', { description }),
      this.path,
    )
  }
}

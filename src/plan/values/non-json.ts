/**
 * Describes `value` if JSON would silently change it, and gives undefined otherwise. Children are not checked.
 * `original` is the object whose `toJSON` returned `value`, or else `value` itself.
 *
 * The `code` sandbox runs this function's source text, so it must refer to nothing but standard globals.
 */
export function describeNonJson(value: unknown, original: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value)
  if (typeof value === 'function' || typeof value === 'symbol' || typeof value === 'bigint') return `a ${typeof value}`
  // An invalid date serializes as null, in Date and in the date libraries, and its primitive value is NaN.
  if (value === null)
    return original !== null && Number.isNaN(Object(original).valueOf?.()) ? 'an invalid date' : undefined
  if (typeof value !== 'object' || Array.isArray(value)) return undefined
  const tag = Object.prototype.toString.call(value)
  if (tag !== '[object Object]') return `of type ${tag.slice(8, -1)}`
  for (const key in value) if (Object.hasOwn(value, key)) return undefined
  // Its state, if any, is in getters, private fields or its prototype.
  const prototype = Object.getPrototypeOf(value)
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null
  if (isPlain && Object.getOwnPropertyNames(value).length === 0) return undefined
  return `an instance of ${value.constructor?.name || 'Object'} with no enumerable fields and no toJSON method`
}

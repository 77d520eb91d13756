import { createValueTypeMessage } from '../messages/common-messages.ts'

export type Json = null | boolean | number | string | JsonList | JsonObject
export type JsonList = readonly Json[]
export type JsonObject = { readonly [key: string]: Json }
export type JsonKey = string | number

export function isList(value: unknown): value is JsonList {
  return Array.isArray(value)
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/**
 * Returns the own property `key` of `record`. Keys are user input, so `constructor` must not resolve to the
 * prototype's.
 */
export function getOwn<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined
}

/** Sets the own property `key`. Plain assignment to `__proto__` would replace the prototype. */
export function setOwn<T>(record: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') record[key] = value
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true })
}

export function getChild(value: Json | undefined, key: JsonKey): Json | undefined {
  if (typeof key === 'number') return isList(value) ? value.at(key) : undefined
  return isObject(value) ? getOwn(value, key) : undefined
}

export function getValueAtPath(value: Json | undefined, path: readonly JsonKey[]): Json | undefined {
  return path.reduce(getChild, value)
}

export function mapValues<T, U>(record: Readonly<Record<string, T>>, transform: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, transform(value)]))
}

export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => jsonEquals(item, b[index]))
  if (!isObject(a) || !isObject(b)) return false
  const keys = Object.keys(a)
  return keys.length === Object.keys(b).length && keys.every((key) => jsonEquals(a[key], getOwn(b, key)))
}

/** Returns the type of `value` as a phrase for error messages, such as "a list". */
export function describeType(value: unknown): string {
  return createValueTypeMessage(value).message
}

export function formatJsonPath(path: readonly JsonKey[], root = '$'): string {
  const formatSegment = (key: JsonKey): string =>
    typeof key === 'string' && /^[\p{L}\p{N}_-]+$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
  return root + path.map(formatSegment).join('')
}

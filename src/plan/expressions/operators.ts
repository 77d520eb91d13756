import { chargeSteps } from './budget.ts'
import { getJsonSize, MIN_SHARED_SIZE } from '../values/freeze.ts'
import { isList, isObject, jsonEquals, type Json } from '../values/json.ts'

// The operations that filters and conditions share. Each charges its cost to the active step budget.

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>='

/** A native string comparison reads this many characters in about the time of one step. */
const CHARACTERS_PER_STEP = 16
/** V8 stores a large object as a hash table, and sorts its keys on each enumeration. */
const MAX_FAST_KEY_COUNT = 128
const STEPS_PER_SLOW_KEY = 16

/** Deep equality. Undefined represents a missing value, and equals only undefined. */
export function isEqual(left: Json | undefined, right: Json | undefined): boolean {
  if (typeof left === 'string' && typeof right === 'string') chargeStringComparison(left, right)
  if (typeof left !== 'object' || typeof right !== 'object') return left === right
  const [leftSize, rightSize] = [getJsonSize(left), getJsonSize(right)]
  // Sizes of at least `MIN_SHARED_SIZE` are cached, and smaller ones are computed.
  if (leftSize !== rightSize)
    chargeSteps((Math.min(leftSize, MIN_SHARED_SIZE) + Math.min(rightSize, MIN_SHARED_SIZE)) / 4)
  else chargeSteps(leftSize)
  return leftSize === rightSize && jsonEquals(left, right)
}

/** False unless both are numbers or both are strings. */
function isLess(left: Json | undefined, right: Json | undefined): boolean {
  if (typeof left === 'number' && typeof right === 'number') return left < right
  if (typeof left !== 'string' || typeof right !== 'string') return false
  chargeStringComparison(left, right)
  return left < right
}

function chargeStringComparison(left: string, right: string): void {
  chargeSteps(Math.min(left.length, right.length) / CHARACTERS_PER_STEP)
}

export const COMPARISONS: Record<Comparison, typeof isEqual> = {
  '==': isEqual,
  '!=': (left, right) => !isEqual(left, right),
  '<': isLess,
  '>': (left, right) => isLess(right, left),
  '<=': (left, right) => isLess(left, right) || isEqual(left, right),
  '>=': (left, right) => isLess(right, left) || isEqual(left, right),
}

/** The count of a string's code points, a list's items or an object's fields. Undefined for any other value. */
export function getLength(value: Json | undefined): number | undefined {
  if (isList(value)) return value.length
  if (isObject(value)) return listKeys(value).length
  if (typeof value !== 'string') return undefined
  chargeSteps(value.length / 4)
  let codePointCount = 0
  for (let index = 0; index < value.length; index += value.codePointAt(index)! > 0xffff ? 2 : 1) codePointCount++
  return codePointCount
}

export function listKeys(object: object): string[] {
  const keys = Object.keys(object)
  chargeSteps(keys.length * (keys.length > MAX_FAST_KEY_COUNT ? STEPS_PER_SLOW_KEY : 2))
  return keys
}

import { InvalidArgumentError } from 'commander'
import { PAGE_ADDRESS_HINT, PAGE_ADDRESS_PATTERN } from '../../../telemetry/page-address.ts'

export function createNumberParser(
  pattern: RegExp,
  expected: string,
  max = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    if (!pattern.test(text) || Math.abs(Number(text)) > max) throw new InvalidArgumentError(`It must be ${expected}.`)
    return Number(text)
  }
}

export function createRangeParser(min: number, max: number): (text: string) => number {
  return (text) => createNumberParser(/^\d+$/, `an integer from ${min} to ${max}`, max)(Number(text) < min ? '' : text)
}

export function parsePageFlag(text: string): string {
  if (!PAGE_ADDRESS_PATTERN.test(text)) throw new InvalidArgumentError(`It must be ${PAGE_ADDRESS_HINT}`)
  return text
}

/** Parses a single-value flag. Throws if it is repeated, instead of discarding the `previous` value. */
export function parseOnce(text: string, previous: string | undefined): string {
  if (previous !== undefined) throw new InvalidArgumentError('The option may be given only once.')
  return text
}

export const parseInteger = createNumberParser(/^-?\d+$/, 'an integer')
export const parseMilliseconds = createNumberParser(/^\d+(\.\d+)?$/, 'a number of milliseconds')

/** Parses a repeatable flag. */
export function collectValues(text: string, previous: string[] = []): string[] {
  return [...previous, text]
}

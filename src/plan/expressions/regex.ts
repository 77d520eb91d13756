import { chargeSteps, chargeStepsOnce } from './budget.ts'
import { RE2JS } from '#regex-engine'
import { rewritePattern, UnsupportedPatternError } from './regex-syntax.ts'

/** RFC 9485's dot excludes two line terminators, and JavaScript's excludes four. */
const DOT_CLASSES = { jsonPath: String.raw`[^\n\r]`, javaScript: String.raw`[^\n\r\u2028\u2029]` }
const MAX_CACHE_SIZE = 128
const COMPILE_STEPS_PER_CHARACTER = 200
const COMPILE_STEPS_PER_ATOM = 30
/** Matching costs up to the text's length times the pattern's size, but the engine's DFA makes the usual case far cheaper. */
const ATOMS_PER_STEP = 32

type Dialect = keyof typeof DOT_CLASSES

export interface LinearRegex {
  readonly atomCount: number
  /** Whether any part of `text` matches. */
  test(text: string): boolean
}

const cache = new Map<string, LinearRegex>()

/** Throws `ExpressionError` for a syntax error, and `UnsupportedPatternError` if no linear-time matcher exists. */
export function compileRegex(pattern: string, dialect: Dialect): LinearRegex {
  const key = `${dialect} ${pattern}`
  const cached = cache.get(key)
  if (cached) return cached
  const { source, atomCount, isReversed } = rewritePattern(pattern, DOT_CLASSES[dialect])
  const program = compileProgram(pattern, source)
  const regex: LinearRegex = { atomCount, test: (text) => program.test(isReversed ? reverseText(text) : text) }
  if (cache.size >= MAX_CACHE_SIZE) cache.delete(cache.keys().next().value!)
  cache.set(key, regex)
  return regex
}

function compileProgram(pattern: string, source: string): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source), RE2JS.LOOKBEHINDS)
  } catch (error) {
    throw new UnsupportedPatternError(pattern, (error as Error).message.slice(0, 200))
  }
}

function reverseText(text: string): string {
  return Array.from(text).reverse().join('')
}

/** Whether any part of `text` matches `pattern`, under the active step budget. */
export function testPattern(pattern: string, dialect: Dialect, text: string): boolean {
  // Before compiling, so that invalid patterns count too.
  chargeStepsOnce(pattern, pattern.length * COMPILE_STEPS_PER_CHARACTER)
  chargeSteps(pattern.length / 16)
  const regex = compileRegex(pattern, dialect)
  chargeStepsOnce(`atoms ${pattern}`, regex.atomCount * COMPILE_STEPS_PER_ATOM)
  chargeSteps((text.length + 1) * (1 + regex.atomCount / ATOMS_PER_STEP))
  return regex.test(text)
}

/** JSONPath's `search`, or its `match`, which anchors both ends of a pattern that has no anchor of its own. */
export function testFunctionPattern(name: 'match' | 'search', pattern: string, text: string): boolean {
  const addsAnchors = name === 'match' && !pattern.startsWith('^') && !pattern.endsWith('$')
  return testPattern(addsAnchors ? `^(?:${pattern})$` : pattern, 'jsonPath', text)
}

/** Throws if `match` and `search` cannot use `pattern`. It does not require the regex engine to be loaded. */
export function validateFunctionPattern(pattern: string): void {
  rewritePattern(pattern, DOT_CLASSES.jsonPath)
}

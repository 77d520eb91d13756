import { EvaluationLimitError, ExpressionError, truncateText } from './errors.ts'
import { LIMITS } from '../values/limits.ts'
import type { Message, MessageValue } from '../messages/message.ts'
import { createExpressionMessage } from '../messages/expression-messages.ts'

/** Thrown for a valid regular expression that cannot be matched in linear time. */
export class UnsupportedPatternError extends EvaluationLimitError {
  constructor(pattern: string, reason: MessageValue) {
    super(createExpressionMessage('pattern.unsupported', { pattern: quotePattern(pattern), reason }))
  }
}

/** A regular expression, or a part of one, in the subset of JavaScript's syntax that re2js translates. */
interface Fragment {
  source: string
  /** The atom count after counted repetitions are expanded. */
  atomCount: number
  /** The largest product of nested repetition counts in it. */
  copyCount: number
}

export interface RewrittenPattern extends Fragment {
  /** re2js has lookbehind but no lookahead, so a pattern with lookahead is mirrored, to run on the reversed text. */
  isReversed: boolean
}

/** RE2's limit on `copyCount`. */
const MAX_COPY_COUNT = 1000
const MAX_GROUP_DEPTH = 100

/** Splits a pattern that is valid with the `u` flag into group openers, classes, escapes, quantifiers and characters. */
const TOKEN =
  /\((?:\?(?:<?[=!]|<[^>]*>|[^:]*:))?|\[(?:\\.|[^\\\]])*\]|\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|x..|c.|.)|(?:[*+?]|\{[^}]*\})\??|./gsu
const MIRRORED_TOKENS: Record<string, string> = { '^': '$', $: '^', '(?=': '(?<=', '(?!': '(?<!' }

/**
 * Rewrites the JavaScript `pattern` for re2js, replacing `.` with `dotClass`. Throws `ExpressionError` for a syntax
 * error, and `UnsupportedPatternError` if there is no equivalent.
 */
export function rewritePattern(pattern: string, dotClass: string): RewrittenPattern {
  const reject = (reason: Message): never => {
    throw new UnsupportedPatternError(pattern, reason)
  }
  if (pattern.length > LIMITS.patternLength)
    reject(createExpressionMessage('expression.tooLong', { limit: LIMITS.patternLength }))
  assertValidSyntax(pattern)
  const tokens = pattern.match(TOKEN) ?? ([] as string[])
  const isReversed = tokens.some((token) => /^\(\?[=!]/.test(token))
  let tokenIndex = 0

  const rewriteAtom = (token: string, depth: number): Fragment => {
    if (/^\\[1-9k]/.test(token)) reject(createExpressionMessage('pattern.backreference'))
    if (/^\(\?[a-z-]*[ms]/.test(token)) reject(createExpressionMessage('pattern.modifier'))
    if (isReversed && /^\(\?<[=!]/.test(token)) reject(createExpressionMessage('pattern.lookaround'))
    const source = (isReversed && MIRRORED_TOKENS[token]) || token
    if (!token.startsWith('(')) return { source: rewriteLeaf(source, dotClass), atomCount: 1, copyCount: 1 }
    if (depth >= MAX_GROUP_DEPTH) reject(createExpressionMessage('pattern.tooDeep', { limit: MAX_GROUP_DEPTH }))
    const body = rewriteAlternatives(depth + 1)
    return { ...body, source: `${/^\((\?<.+>)?$/su.test(source) ? '(?:' : source}${body.source})` }
  }

  const rewriteAlternatives = (depth: number): Fragment => {
    const alternatives: Fragment[][] = [[]]
    for (let token = tokens[tokenIndex++]; token !== undefined && token !== ')'; token = tokens[tokenIndex++]) {
      const terms = alternatives.at(-1)!
      if (token === '|') alternatives.push([])
      else if (!/^[*+?{]/.test(token)) terms.push(rewriteAtom(token, depth))
      else
        terms.push(repeatFragment(terms.pop()!, token) ?? reject(createExpressionMessage('pattern.tooManyRepetitions')))
    }
    const sequences = alternatives.map((terms) => joinFragments(isReversed ? terms.toReversed() : terms, ''))
    const fragment = joinFragments(sequences, '|')
    return fragment.atomCount > LIMITS.patternAtoms
      ? reject(createExpressionMessage('pattern.tooManyRepetitions'))
      : fragment
  }

  return { ...rewriteAlternatives(0), isReversed }
}

function assertValidSyntax(pattern: string): void {
  try {
    // Parsed, and never executed.
    void new RegExp(pattern, 'u')
  } catch (error) {
    const reason = (error as Error).message.split(': ').at(-1)!
    throw new ExpressionError(createExpressionMessage('pattern.invalid', { pattern: quotePattern(pattern), reason }))
  }
}

function quotePattern(pattern: string): string {
  return JSON.stringify(truncateText(pattern, 100))
}

/** RE2 has no prefix on property names, no `[\b]`, and reads `[:` in a class as a POSIX class. */
function rewriteLeaf(token: string, dotClass: string): string {
  if (token === '.') return dotClass
  return token.replace(/(\\[pP]\{)(?:Script|sc|General_Category|gc)=|\\.|(?!^)\[/gs, (match, prefix?: string) => {
    if (match === '[') return '\\['
    return prefix ?? (match === '\\b' && token !== match ? '\\x08' : match)
  })
}

function joinFragments(fragments: readonly Fragment[], separator: string): Fragment {
  return {
    source: fragments.map(({ source }) => source).join(separator),
    atomCount: fragments.reduce((sum, { atomCount }) => sum + atomCount, 0) || 1,
    copyCount: fragments.reduce((max, { copyCount }) => Math.max(max, copyCount), 1),
  }
}

/** Splits a repetition that exceeds RE2's limit into chunks. Undefined if it has too many atoms. */
function repeatFragment({ source, atomCount, copyCount }: Fragment, quantifier: string): Fragment | undefined {
  const [, minText, comma, maxText] = /^\{(\d+)(,?)(\d*)/.exec(quantifier) ?? []
  if (!minText) return { source: source + quantifier, atomCount, copyCount }
  const minCount = Number(minText)
  const maxCount = Number(maxText || minText)
  if (atomCount * maxCount > LIMITS.patternAtoms) return undefined
  const chunkSize = Math.max(1, Math.min(maxCount, Math.floor(MAX_COPY_COUNT / copyCount)))
  const chunk = `${source}{${chunkSize}}`
  const optionalCount = maxCount - minCount
  const optionalChunkCount = Math.max(0, Math.ceil(optionalCount / chunkSize) - 1)
  // The branches match different counts, so that few of them are active at once.
  const optional =
    `(?:${chunk}`.repeat(optionalChunkCount) +
    `${source}{0,${optionalCount - optionalChunkCount * chunkSize}}` +
    `|${source}{0,${chunkSize - 1}})`.repeat(optionalChunkCount)
  const required = `${chunk.repeat(Math.floor(minCount / chunkSize))}${source}{${minCount % chunkSize}}`
  const isSplit = maxCount > chunkSize
  return {
    source: isSplit
      ? required + (comma && !maxText ? `${source}*` : optional)
      : `${source}{${minCount}${comma}${maxText && maxCount}}`,
    // Counts each copy in the source text, also those that repeat zero times.
    atomCount: atomCount * (isSplit ? maxCount + 2 : Math.max(1, maxCount)),
    copyCount: copyCount * chunkSize,
  }
}

import {
  ACTION_PATTERNS,
  CLAUSE_SEPARATOR,
  LIST_SEPARATOR,
  SUBJECT_CONTEXT_PATTERN,
  STOP_WORDS_PATTERN,
  LOOKUP_PATTERNS,
  PADDING_PATTERN,
  STEP_SEPARATOR,
  URL_PATTERN,
  type Intent,
  type LookupKind,
} from './keywords.ts'
import { isRegionQualifier } from './regions.ts'

/** Bounds the cost of pattern matching. A longer clause is pasted text, with the instruction at its start. */
const MAX_CLAUSE_LENGTH = 500

export interface Clause {
  text: string
  action: Intent | undefined
  lookup: LookupKind | undefined
  /** The URLs, locations, items or topic to look up. */
  subjects: string[]
}

export function splitClauses(prompt: string): string[] {
  return prompt
    .split(STEP_SEPARATOR)
    .flatMap((step) => step.replace(/\s+/g, ' ').split(CLAUSE_SEPARATOR))
    .map(stripPadding)
    .filter(Boolean)
}

export function stripPadding(text: string): string {
  return text.trim().replace(PADDING_PATTERN, '').trim()
}

export function parseClause(text: string): Clause {
  const prefix = text.slice(0, MAX_CLAUSE_LENGTH)
  const maskedText = prefix.replace(URL_PATTERN, 'http://')
  const action = ACTION_PATTERNS.find(([, pattern]) => pattern.test(maskedText))?.[0]
  const matchedLookup = LOOKUP_PATTERNS.find(([, pattern]) => pattern.test(maskedText))?.[0]
  // "Write a poem about the weather" needs no forecast, but "Summarise the news" needs the news.
  const needsLookup =
    !action ||
    matchedLookup === 'fetch' ||
    matchedLookup === 'outing' ||
    (action === 'summarise' && matchedLookup === 'news')
  const lookup = needsLookup ? matchedLookup : undefined
  return {
    text,
    action,
    lookup,
    subjects: lookup === 'fetch' ? (text.match(URL_PATTERN) ?? []) : extractSubjects(prefix, lookup),
  }
}

function extractSubjects(text: string, lookup: LookupKind | undefined): string[] {
  const strippedText = text
    .replace(/^(summari[sz]e|sum up|recap) /i, '')
    .replace(STOP_WORDS_PATTERN, '')
    .trim()
  const subject =
    lookup === 'search' || lookup === 'compare' ? strippedText : strippedText.replace(SUBJECT_CONTEXT_PATTERN, '')
  const isList = lookup !== 'search' || /[,、]/.test(subject)
  if (!isList) return [normalizeWhitespace(subject)].filter(Boolean)
  const list = lookup === 'compare' ? subject.replace(/ (with|to) /i, ' and ') : subject
  return splitListItems(list, lookup === 'weather' || lookup === 'outing')
}

/** Splits `list` into items. The comma in "Paris, Texas" is not a separator. */
function splitListItems(list: string, areLocations: boolean): string[] {
  const parts = list.split(LIST_SEPARATOR).map(normalizeWhitespace)
  const separators = list.match(new RegExp(LIST_SEPARATOR, 'gi')) ?? []
  const items = [parts[0]!]
  for (const [index, separator] of separators.entries()) {
    const [last, next] = [items.at(-1)!, parts[index + 1]!]
    const city = areLocations ? last : /\b(?:in|to|near) (.+)/i.exec(last)?.[1]
    if (separator === ',' && city && isRegionQualifier(city, next, parts.length))
      items[items.length - 1] = `${last}, ${next}`
    else items.push(next)
  }
  return items.filter(Boolean)
}

function normalizeWhitespace(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}

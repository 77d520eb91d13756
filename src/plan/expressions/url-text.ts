import { BadInputError } from './path.ts'
import type { Insertion, TextPart } from './template.ts'

const SCHEME = /^[a-z][a-z\d+.-]*:[/\\]*/i
const DOT_SEGMENT = /(?<=[/\\])(?:\.|%2e){1,2}(?=[/\\]|$)/gi

/**
 * Builds a URL in which each inserted value stays inside the component that it is written in.
 * Values that precede all literal text are URL text themselves, and are not encoded.
 */
export function joinUrl(parts: readonly TextPart[]): string {
  const firstLiteralIndex = parts.findIndex((part) => typeof part === 'string' && part.trim() !== '')
  const insertions: { name: string; start: number; end: number }[] = []
  let url = ''
  let followsHost = false
  for (const [index, part] of parts.entries()) {
    if (typeof part === 'string' || firstLiteralIndex < 0 || index < firstLiteralIndex) {
      url = appendUrlText(url, typeof part === 'string' ? part : part.text)
      followsHost = false
      continue
    }
    url = escapeTrailingPercent(url)
    const start = url.length
    const afterScheme = url.replace(SCHEME, '')
    if (/[?#]/.test(url)) url += encodeComponent(part)
    else if (/[/\\]/.test(afterScheme)) url += encodePath(part)
    else if (afterScheme === url) url += encodeComponent(part)
    else {
      followsHost ||= /[^.:[_-]$/.test(afterScheme)
      const nextLiteral = parts.slice(index).find((next) => typeof next === 'string') ?? ''
      url += encodeInAuthority(part, url, followsHost, nextLiteral.trim())
    }
    insertions.push({ name: part.name, start, end: url.length })
  }
  url = url.trimEnd()
  for (const { 0: segment, index } of url.split(/[?#]/, 1)[0]!.matchAll(DOT_SEGMENT)) {
    const cause = insertions.find(({ start, end }) => start <= index + segment.length && end >= index)
    if (cause)
      throw new BadInputError(
        `${cause.name} puts the segment "${segment}" in the URL's path, which would select another path.`,
      )
  }
  return url
}

/** Appends `text` without the characters that a URL parser drops, which could hide a dot segment. */
function appendUrlText(url: string, text: string): string {
  return (url + text.replace(/[\t\n\r]/g, '')).trimStart()
}

/** A literal % at the end of `text` would form an escape with the first characters of the next value. */
export function escapeTrailingPercent(text: string): string {
  return text.replace(/%(?=[\da-f]?$)/i, '%25')
}

/** Percent-encodes every character that has a meaning in a URL or a form. */
export function encodeComponent({ name, text }: Insertion): string {
  if (!text.isWellFormed())
    throw new BadInputError(`${name} contains an unpaired surrogate, which UTF-8 cannot encode.`)
  return encodeURIComponent(text)
}

function encodePath(insertion: Insertion): string {
  return encodeComponent(insertion).replaceAll('%2F', '/')
}

/**
 * A valid host or port contains no escaped delimiter, so a value with a delimiter produces a URL that the tool rejects.
 */
function encodeInAuthority(insertion: Insertion, url: string, followsHost: boolean, nextLiteral: string): string {
  const { name, text } = insertion
  const encoded = encodeComponent(insertion).replace(/%(3A|5B|5D)/g, decodeURIComponent)
  if (!/^([/\\?#:]|$)/.test(nextLiteral)) return encoded
  if (!followsHost) {
    if (text === '' && /[/\\:]$/.test(url))
      throw new BadInputError(`${name} is empty, so the URL lacks its host or port.`)
    return encoded
  }
  if (text.startsWith('/') && !nextLiteral.startsWith(':')) return encodePath(insertion)
  const isHostNumberSuffix = /^\d+$/.test(text) && !/:\d+$/.test(url)
  if (text === '' || isHostNumberSuffix || !URL.canParse(url + encoded)) return encoded
  throw new BadInputError(
    `${name} would change the URL's host or port. A value that follows the host must start with "/".`,
  )
}

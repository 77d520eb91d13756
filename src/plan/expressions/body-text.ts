import { BadInputError } from './path.ts'
import type { Insertion, TextPart } from './template.ts'
import { encodeComponent, escapeTrailingPercent } from './url-text.ts'

export type BodySyntax = 'json' | 'form' | 'multipart' | 'xml'

export const FORM_CONTENT_TYPE = 'application/x-www-form-urlencoded'

/** Escapes `insertion`. `literal` is the concatenation of all preceding literal text. */
type EscapeFunction = (insertion: Insertion, literal: string) => string

// oxlint-disable-next-line no-control-regex -- these are the characters that XML 1.0 excludes
const INVALID_IN_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/

export function getBodySyntax(contentType: string): BodySyntax | undefined {
  const essence = contentType.split(';', 1)[0]!.trim().toLowerCase()
  if (essence === FORM_CONTENT_TYPE) return 'form'
  if (essence.startsWith('multipart/')) return 'multipart'
  if (essence.includes('json')) return 'json'
  return /[/+]xml$/.test(essence) ? 'xml' : undefined
}

/** Builds a string body in which each value is escaped for `contentType`. A value that is the whole body is not. */
export function joinBody(parts: readonly TextPart[], contentType: string): string {
  const isWholeBody = parts.filter((part) => typeof part !== 'string' || part.trim() !== '').length === 1
  switch (isWholeBody ? undefined : getBodySyntax(contentType)) {
    case 'json':
      return joinParts(parts, (insertion, literal) =>
        endsInString(literal, insertion)
          ? JSON.stringify(insertion.text).slice(1, -1)
          : JSON.stringify(insertion.value),
      )
    case 'form':
      return joinParts(
        parts.map((part) => (typeof part === 'string' ? escapeTrailingPercent(part) : part)),
        encodeComponent,
      )
    case 'xml':
      return joinParts(parts, escapeXml)
    case 'multipart':
      return joinMultipart(parts, contentType)
    default:
      return joinParts(parts, ({ text }) => text)
  }
}

/** Builds the value of the header `header`, in which no inserted value ends its quoted string or its cookie. */
export function joinHeader(parts: readonly TextPart[], header: string): string {
  return joinParts(parts, (insertion, literal) => {
    const { name, text } = insertion
    if (header.toLowerCase() === 'cookie' && /=[^;]*$/.test(literal) && text.includes(';'))
      throw new BadInputError(`${name} contains ";", which would end its cookie and start another.`)
    return endsInString(literal, insertion) ? text.replace(/["\\]/g, '\\$&') : text
  })
}

function joinParts(parts: readonly TextPart[], escape: EscapeFunction): string {
  let literal = ''
  let joined = ''
  for (const part of parts) {
    joined += typeof part === 'string' ? part : escape(part, literal)
    if (typeof part === 'string') literal += part
  }
  return joined
}

/** Whether `literal` ends inside double quotes. Throws if it also ends inside an escape sequence. */
function endsInString(literal: string, { name }: Insertion): boolean {
  const unescaped = literal.replace(/\\(u[\da-fA-F]{4}|[^u])/g, '')
  const isInString = unescaped.split('"').length % 2 === 0
  if (isInString && /\\(u[\da-fA-F]*)?$/.test(unescaped))
    throw new BadInputError(`${name} follows an incomplete escape sequence. Write a literal backslash twice.`)
  return isInString
}

function escapeXml({ name, text }: Insertion, literal: string): string {
  if (INVALID_IN_XML.test(text))
    throw new BadInputError(`${name} contains a control character that XML does not allow.`)
  const escaped = text.replace(/[&<>"'\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`)
  const isInCdata = literal.lastIndexOf('<![CDATA[') > literal.lastIndexOf(']]>')
  // CDATA has no escapes, so it is closed around a value that could end it.
  return isInCdata && /[\]>\r]/.test(text) ? `]]>${escaped}<![CDATA[` : isInCdata ? text : escaped
}

/**
 * Multipart has no escape syntax, so this throws `BadInputError` for a value that would terminate its part or header.
 */
function joinMultipart(parts: readonly TextPart[], contentType: string): string {
  const delimiter = `--${/boundary="?([^";]*)/i.exec(contentType)?.[1]?.trim() ?? ''}`
  return joinParts(parts, ({ name, text }, literal) => {
    const isInHeaders = !/\n\r?\n/.test(literal.slice(Math.max(0, literal.lastIndexOf(delimiter))))
    if (text.includes(delimiter) || (isInHeaders && /["\r\n]/.test(text)))
      throw new BadInputError(
        `${name} would end its part of the multipart body. Give params.body as an object of fields.`,
      )
    return text
  })
}

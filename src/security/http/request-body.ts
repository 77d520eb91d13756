import { getBodySyntax } from '../../plan/expressions/body-text.ts'
import { isObject, describeType, type Json, type JsonObject } from '../../plan/values/json.ts'
import { findCharset, createRequestError } from './network.ts'
import { appendFields, assertWellFormed, listFields, replaceFields } from './query-string.ts'

export interface EncodedBody {
  text: string
  contentType: string | undefined
}

/** Content types of which JSON text is a valid instance. */
const ACCEPTS_JSON = /^(\s*(text\/plain|application\/(octet-stream|csp-report))|[^;]*yaml)\s*(;|$)/i

/** Serializes `body` according to `contentType`. A string is sent unchanged, and other values default to JSON. */
export function encodeBody(body: Json, contentType: string | undefined): EncodedBody {
  const encoded = typeof body === 'string' ? { text: body, contentType } : serializeBody(body, contentType)
  assertWellFormed('params.body', encoded.text)
  const charset = findCharset(contentType ?? '') ?? 'utf-8'
  if (!/^utf-?8/i.test(charset) && (/^(utf|ucs)/i.test(charset) || /\P{ASCII}/u.test(encoded.text)))
    throw createRequestError(`params.body is sent in UTF-8, but its Content-Type says charset=${charset}.`)
  return encoded
}

function serializeBody(body: Json, contentType = 'application/json'): EncodedBody {
  const syntax = getBodySyntax(contentType)
  if (syntax === 'form' && isObject(body)) return { text: appendFields('', body), contentType }
  if (/^\s*multipart\/form-data/i.test(contentType) && isObject(body)) return serializeMultipart(body)
  if (/^\s*application\/(x-)?(ndjson|jsonl)/i.test(contentType) && Array.isArray(body))
    return { text: body.map((line) => `${JSON.stringify(line)}\n`).join(''), contentType }
  const isScalar = typeof body === 'number' || typeof body === 'boolean'
  if (syntax === 'json' || ACCEPTS_JSON.test(contentType) || (isScalar && !syntax))
    return { text: JSON.stringify(body), contentType }
  throw createRequestError(
    `params.body is ${describeType(body)}, which cannot be sent as ${contentType}. Pass a string, or an object with a JSON or form Content-Type.`,
  )
}

/** `FormData` would rewrite the values' line breaks, and its random boundary would make each retry's body differ. */
function serializeMultipart(body: JsonObject): EncodedBody {
  const parts = listFields(body).map(([name, value]) => {
    if (/["\\\r\n]/.test(name))
      throw createRequestError(
        `The multipart field name ${JSON.stringify(name)} contains a quote, a backslash or a line break.`,
      )
    return `\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`
  })
  const usedBoundaries = new Set(parts.join('').match(/dagscope-\d+-boundary/g))
  let boundaryIndex = 0
  while (usedBoundaries.has(`dagscope-${boundaryIndex}-boundary`)) boundaryIndex++
  const boundary = `dagscope-${boundaryIndex}-boundary`
  return {
    text: [...parts, '--\r\n'].map((part) => `--${boundary}${part}`).join(''),
    contentType: `multipart/form-data; boundary=${boundary}`,
  }
}

/** Adds a top-level field to an encoded form or JSON object, without re-encoding its other fields. */
export function addBodyField({ text, contentType = '' }: EncodedBody, name: string, value: string): string {
  const syntax = getBodySyntax(contentType)
  if (syntax === 'form') return replaceFields(text, { [name]: value })
  const object = text.trim()
  if (syntax !== 'json' || !object.startsWith('{') || !object.endsWith('}'))
    throw createRequestError('auth.body needs params.body to be a JSON object or a URL-encoded form.')
  const members = object.slice(1, -1)
  return `{${members}${members.trim() && ','}${JSON.stringify(name)}:${JSON.stringify(value)}}`
}

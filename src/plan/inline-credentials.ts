import { FORM_CONTENT_TYPE, joinBody } from './expressions/body-text.ts'
import { getNodeLocation } from './sanitize.ts'
import { getChild, isList, isObject, type Json } from './values/json.ts'
import { readPath, flattenPath, type ParsedPath, type ValueReader } from './expressions/path.ts'
import { PlanError, createProblem, ROOT_LOCATION, extendLocation, type PlanLocation, type Problem } from './problem.ts'
import { toText, fillTemplate, parseTemplate, listTemplatePaths, type JoinText } from './expressions/template.ts'
import { joinUrl } from './expressions/url-text.ts'
import { createProblemMessage } from './messages/problem-messages.ts'

/**
 * A credential that an `http` call reads from the plan's text or input, and that every copy would therefore contain.
 */
export interface InlineCredential {
  /** The location of the call's params. */
  location: PlanLocation
  part: 'headers' | 'query' | 'url' | 'body'
  /** The name of the header, query field or body field. */
  name: string
  /** The authorization scheme, such as `Bearer`. */
  scheme: string | undefined
  value: string
  /** The call's URL, with references to the input substituted. */
  url: string
}

const CREDENTIAL_NAME_PATTERN =
  /authorization$|(api|access|subscription|functions|application|secret)[-_]?key$|(api|access|auth|private|security)[-_]?token$|(^|[-_])(secret|password)$/i
/** These names are also used for non-secret fields, so the value must look random too. */
const AMBIGUOUS_NAME_PATTERN = /^(key|token|auth|appid|cookie|x-key|x-(?!csrf|xsrf)[a-z]+-token)$/i
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i
/** Matches placeholders from tutorials and models, and references to other nodes. */
const PLACEHOLDER = /^$|^[A-Z_]+$|^\$|[<{…]|\.{3}|\*{3}|^[Bb]earer$|(^|[-_])(your|YOUR|xxx|XXX)/

const PART_MESSAGE_KEYS = {
  headers: 'credential.header',
  body: 'credential.bodyField',
  query: 'credential.queryField',
  url: 'credential.queryField',
} as const

function isCredential(name: string, value: string): boolean {
  if (PLACEHOLDER.test(value)) return false
  const looksRandom = (word: string): boolean => /\d/.test(word) && /[a-z]/i.test(word) && !UUID.test(word)
  return (
    CREDENTIAL_NAME_PATTERN.test(name) ||
    (AMBIGUOUS_NAME_PATTERN.test(name) && (value.match(/[\w-]{24,}/g) ?? []).some(looksRandom))
  )
}

/** Returns `value` with its references to `input` substituted. Other references are unchanged. */
function substituteInput(value: Json | undefined, input: Json, join?: JoinText): Json {
  if (typeof value !== 'string' || !value.includes('{{')) return value ?? null
  const reader: ValueReader = { getValue: () => input, getMeta: () => null }
  const isKnown = (path: ParsedPath): boolean => {
    try {
      return flattenPath(path).every(({ name }) => name === 'input') && readPath(path, reader) !== undefined
    } catch {
      return false
    }
  }
  try {
    const template = parseTemplate(value)
    if (template.kind !== 'text')
      return listTemplatePaths(template).every(isKnown) ? fillTemplate(template, reader) : value
    const parts = template.parts.map((part) =>
      typeof part === 'string' || isKnown(part) ? part : `{{ ${part.text} }}`,
    )
    return fillTemplate({ kind: 'text', parts, join }, reader)
  } catch {
    return value
  }
}

/** Returns the top-level string fields of an object body, or the fields of a form-encoded body. */
function listBodyFields(rawValue: Json | undefined, input: Json): [string, Json][] {
  const body = substituteInput(rawValue, input, (parts) => joinBody(parts, FORM_CONTENT_TYPE))
  if (typeof body === 'string') return /^[\w.%-]+=/.test(body) ? [...new URLSearchParams(body)] : []
  return Object.entries(isObject(body) ? body : {}).filter(
    ([, value]) => typeof substituteInput(value, input) === 'string',
  )
}

function findParamCredentials(params: Json | undefined, input: Json, location: PlanLocation): InlineCredential[] {
  const url = toText(substituteInput(getChild(params, 'url'), input, joinUrl))
  const listFields = (part: InlineCredential['part']): [string, Json][] => {
    if (part === 'url') return [...new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])]
    if (part === 'body') return listBodyFields(getChild(params, part), input)
    const fields = substituteInput(getChild(params, part), input)
    return isObject(fields) ? Object.entries(fields) : []
  }
  return (['headers', 'query', 'url', 'body'] as const).flatMap((part) =>
    listFields(part).flatMap(([name, rawValue]) => {
      const text = toText(substituteInput(rawValue, input)).trim()
      const [, scheme, value = text] = (/authorization$/i.test(name) && /^([\w-]+) +(.*)$/s.exec(text)) || []
      return isCredential(name, value) ? { location, part, name, scheme, value, url } : []
    }),
  )
}

/** Returns the inline credentials in `container`, recursively. It accepts an unvalidated draft. */
export function findInlineCredentials(
  container: unknown,
  input: Json = null,
  parent = ROOT_LOCATION,
): InlineCredential[] {
  const nodes = getChild(container as Json, 'nodes')
  const credentials: InlineCredential[] = []
  if (!isList(nodes)) return credentials
  nodes.forEach((node, index) => {
    if (!isObject(node) || (node.tool !== 'http' && !node.fallback && !node.nodes)) return
    const location = getNodeLocation(parent, String(node.id), index)
    if (node.tool === 'http')
      credentials.push(...findParamCredentials(node.params, input, extendLocation(location, 'params')))
    if (getChild(node.fallback, 'tool') === 'http')
      credentials.push(
        ...findParamCredentials(
          getChild(node.fallback, 'params'),
          input,
          extendLocation(location, 'fallback', 'params'),
        ),
      )
    for (const credential of findInlineCredentials(node, input, location)) credentials.push(credential)
  })
  return credentials
}

/** Returns the `auth` param that sends the named `secret` at the credential's position. */
export function createAuthParam({ part, name, scheme }: InlineCredential, secret: string): Record<string, string> {
  if (part !== 'headers') return { secret, [part === 'body' ? 'body' : 'query']: name }
  if (name.toLowerCase() !== 'authorization' || !scheme) return { secret, header: name, ...(scheme && { scheme }) }
  return scheme.toLowerCase() === 'bearer' ? { secret } : { secret, scheme }
}

/** The message never includes the credential's value. */
export function createCredentialProblem(credential: InlineCredential): Problem {
  const { location, part, name } = credential
  const auth = Object.entries(createAuthParam(credential, 'NAME')).map(([field, value]) => `${field}: ${value}`)
  const message = createProblemMessage('credential.inline', {
    part: createProblemMessage(PART_MESSAGE_KEYS[part]),
    name,
    auth: `{ ${auth.join(', ')} }`,
  })
  return createProblem('key_in_plan', message, part === 'url' ? location : extendLocation(location, part, name))
}

/**
 * Throws `PlanError` if `editedParams`, which will be logged, adds a credential. A token in `plannedParams` is already
 * in the log.
 */
export function assertNoNewCredentials(editedParams: Json, plannedParams: Json): void {
  const existingValues = findParamCredentials(plannedParams, null, ROOT_LOCATION).map(({ value }) => value)
  const added = findParamCredentials(editedParams, null, ROOT_LOCATION).filter(
    ({ value }) => !existingValues.includes(value),
  )
  if (added.length) throw new PlanError(added.map(createCredentialProblem))
}

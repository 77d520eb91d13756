import { listEncodedForms } from '../../security/secret-echo.ts'
import type { McpServerConfig } from './config.ts'

const KEY_NAME =
  /(key(s|_base)?|tokens?|secrets?|pass(word|wd|phrase)?|pwd|credentials?|auth(orization)?|cookie|signature|\bsig|_pat)$/i
/** Matches the names of identifiers, whose values must not be redacted from outputs. */
const ID_NAME = /(?<!(key|session|app)_?)(^|[_-])id$/i
const NON_SECRET_VALUE = /^(default|(en|dis)abled|optional|required|bearer|oauth2?)$/i
/** Matches a UUID or a long mixed alphanumeric string, which does not occur in a word, version or model name. */
const KEY_VALUE_PATTERN = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i
/** A shorter value would match unrelated text. */
const MIN_KEY_LENGTH = 6

/**
 * Returns the values in the config of `server` that look like keys. Others, such as a path or a log level, may appear
 * in outputs.
 */
export function listServerKeys(server: McpServerConfig): string[] {
  const settings: [name: string, value: string][] =
    'url' in server
      ? [...Object.entries(server.headers), ['', server.url]]
      : [...Object.entries(server.env), ...server.args.map(parseArgument)]
  const keys = settings.flatMap(([name, value]) => extractKeys(name, value.trim()))
  return [...new Set(keys)].filter((key) => key.length >= MIN_KEY_LENGTH)
}

/** Parses `--key=VALUE`, `NAME=VALUE`, `Header: VALUE` or `--key VALUE` into a name and a value. */
function parseArgument(argument: string, index: number, args: string[]): [string, string] {
  const [, name, value] = /^([\w-]+)(?:=|:(?!\/\/))(.*)/s.exec(argument) ?? []
  if (name) return [name, value!]
  return [args[index - 1]?.startsWith('-') && !argument.startsWith('-') ? args[index - 1]! : '', argument]
}

function extractKeys(name: string, value: string): string[] {
  if (/^[\w+]+:\/\//.test(value) && URL.canParse(value)) {
    const { password, pathname, searchParams } = new URL(value)
    const parts = value.startsWith('http') ? pathname.split('/').filter((part) => KEY_VALUE_PATTERN.test(part)) : []
    return [password, ...parts, ...[...searchParams].flatMap((pair) => extractKeys(...pair))]
  }
  // Some servers read their headers as JSON from one variable.
  if (value.startsWith('{'))
    return [value, ...[...value.matchAll(/"([^"]+)"\s*:\s*"([^"]+)"/g)].flatMap(([, a, b]) => extractKeys(a!, b!))]
  const token = value.replace(/^(bearer|basic|token) +/i, '')
  const isPath = /^([~.]*\/|[a-z]:\\)/i.test(token)
  const isCount = /tokens$/i.test(name) && /^\d+$/.test(token)
  const isKey = KEY_NAME.test(name)
    ? !isCount && (!NON_SECRET_VALUE.test(token) || /pass|pwd/i.test(name))
    : KEY_VALUE_PATTERN.test(token) && !isPath && !ID_NAME.test(name)
  // Extracts fields such as `Password=…;` from a connection string.
  const fields = token.includes(';')
    ? [...token.matchAll(/([\w ]+)=([^;]+)/g)].flatMap(([, a, b]) => extractKeys(a!, b!))
    : []
  // An output may contain one line of a multiline key, or one key from a list.
  return isKey ? [...token.split(/\r?\n/), ...(/s$/i.test(name) ? token.split(/, */) : []), ...fields] : fields
}

export type Redactor = <Value>(value: Value) => Value

/** Returns a function that redacts `keys` from a string, or from every string in a JSON value. */
export function createRedactor(keys: readonly string[]): Redactor {
  const forms = keys
    .flatMap((key) => [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key), ...listEncodedForms(key)])
    .toSorted((a, b) => b.length - a.length)
  const redactValue = (value: unknown): unknown => {
    if (typeof value === 'string') return forms.reduce((text, form) => text.replaceAll(form, '[hidden]'), value)
    if (typeof value !== 'object' || value === null) return value
    if (Array.isArray(value)) return value.map(redactValue)
    return Object.fromEntries(
      Object.entries(value).map(([name, fieldValue]) => [redactValue(name), redactValue(fieldValue)]),
    )
  }
  return (value) => (forms.length ? (redactValue(value) as typeof value) : value)
}

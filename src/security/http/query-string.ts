import { isList, type JsonObject } from '../../plan/values/json.ts'
import { toText } from '../../plan/expressions/template.ts'
import { createRequestError } from './network.ts'

export type FormField = [name: string, value: string]

/** Returns the name-value pairs of a query or a form. A list produces one pair per item, and null is omitted. */
export function listFields(values: JsonObject): FormField[] {
  const fields = Object.entries(values).flatMap(([name, value]) =>
    (isList(value) ? value : [value]).filter((item) => item !== null).map((item): FormField => [name, toText(item)]),
  )
  for (const [name, value] of fields) assertWellFormed(`The field ${JSON.stringify(name)}`, `${name}=${value}`)
  return fields
}

/** Throws if `text` has an unpaired surrogate, which an encoder would replace with U+FFFD. */
export function assertWellFormed(subject: string, text: string): void {
  if (!text.isWellFormed())
    throw createRequestError(`${subject} contains an unpaired surrogate, which UTF-8 cannot encode.`)
}

/**
 * Appends `values` to the query or form `encoded`. Unlike `URL.searchParams`, it does not re-encode existing fields.
 */
export function appendFields(encoded: string, values: JsonObject): string {
  return [encoded, new URLSearchParams(listFields(values)).toString()].filter(Boolean).join('&')
}

/** Like `appendFields`, but it first removes the fields that have a name in `values`. */
export function replaceFields(encoded: string, values: JsonObject): string {
  const isReplaced = (field: string): boolean =>
    Object.keys(values).some((name) => new URLSearchParams(`&${field}`).has(name))
  return appendFields(
    encoded
      .split('&')
      .filter((field) => !isReplaced(field))
      .join('&'),
    values,
  )
}

/** Sets the query of `url` to the result of `update`, which receives the current query without its "?". */
export function updateQuery(url: URL, update: (query: string) => string): void {
  const query = update(url.search.slice(1))
  if (query) url.search = `?${query}`
}

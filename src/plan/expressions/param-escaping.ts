import { joinBody, joinHeader } from './body-text.ts'
import { isObject } from '../values/json.ts'
import type { ValueReader } from './path.ts'
import { joinScript } from './script-text.ts'
import { toText, fillTemplate, type JoinText, type Template } from './template.ts'
import { joinUrl } from './url-text.ts'

/** The built-in tools that send a request to `params.url`. */
const URL_TOOLS = ['http', 'fetch_page'] as const
export type UrlToolName = (typeof URL_TOOLS)[number]

/**
 * Returns `params` with each reference escaped for its position in the URL, headers, body or script of a call to
 * `tool`.
 */
export function addParamEscaping(tool: string | undefined, params: Template): Template {
  if (tool === 'code')
    return mapFields(params, (name, field) => (name === 'source' ? setJoin(field, joinScript) : field))
  if (!URL_TOOLS.some((name) => name === tool) || params.kind !== 'object') return params
  const headers = params.fields.find(([name]) => name === 'headers')?.[1]
  return mapFields(params, (name, field) => {
    if (name === 'url') return setJoin(field, joinUrl)
    if (name === 'body') return setJoin(field, (parts, reader) => joinBody(parts, readContentType(headers, reader)))
    if (name !== 'headers') return field
    return mapFields(field, (header, value) => setJoin(value, (parts) => joinHeader(parts, header)))
  })
}

function setJoin(template: Template, join: JoinText): Template {
  return template.kind === 'text' ? { ...template, join } : template
}

function mapFields(template: Template, mapField: (name: string, field: Template) => Template): Template {
  if (template.kind !== 'object') return template
  return { kind: 'object', fields: template.fields.map(([name, field]) => [name, mapField(name, field)]) }
}

function readContentType(template: Template | undefined, reader: ValueReader): string {
  const headers = template && fillTemplate(template, reader)
  const entries = isObject(headers) ? Object.entries(headers) : []
  return toText(entries.findLast(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? null)
}

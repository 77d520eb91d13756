import packageJson from '../../../../package.json' with { type: 'json' }
import { isObject } from '../../../plan/values/json.ts'
import type { TextPart } from '../../../plan/expressions/template.ts'
import { joinUrl } from '../../../plan/expressions/url-text.ts'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import { ToolError } from '../../../runtime/tool.ts'
import { createRequestError, formatRedactedUrl } from '../../../security/http/network.ts'
import { replaceFields, updateQuery } from '../../../security/http/query-string.ts'
import type { BuiltinContext } from './builtin-tool.ts'
import { resolveServiceUrl, validateServiceUrl } from './service-url.ts'

/** Wikimedia rejects an HTTP library's default `User-Agent`. A browser sends its own instead. */
export const USER_AGENT_HEADERS = {
  'user-agent': `dagscope/${packageJson.version} (a debugger for graphs of tool calls)`,
}

export interface ServiceRequest {
  /** The endpoint path under the base URL. It is not appended if the URL already ends in its last segment. */
  path?: string
  query?: Record<string, string | number>
  /** Values for the `{name}` placeholders in the URL. */
  placeholders?: Record<string, string>
}

export async function fetchServiceText(
  { web, serviceUrls, tool, call }: BuiltinContext,
  name: string,
  { path, query = {}, placeholders = {} }: ServiceRequest,
): Promise<{ text: string; sourceUrl: string }> {
  const urlTemplate = resolveServiceUrl(tool, name, serviceUrls)
  const urlError = validateServiceUrl(urlTemplate)
  if (urlError) throw new ToolError(`The URL of the ${name} service is invalid. ${urlError}`, { permanent: true })
  const url = fillUrlTemplate(urlTemplate, placeholders)
  if (path) url.pathname = joinEndpointPath(url.pathname.replace(/\/+$/, ''), path)
  updateQuery(url, (encodedQuery) => replaceFields(encodedQuery, query))
  const { text } = await web({ url, headers: USER_AGENT_HEADERS, isUserConfigured: true }, call.signal)
  return { text: text ?? '', sourceUrl: formatRedactedUrl(url) }
}

/** Substitutes `values` for `{language}` and `{query}` in `urlTemplate`, encoded like references in a URL. */
function fillUrlTemplate(urlTemplate: string, values: Record<string, string>): URL {
  const parts = urlTemplate.split(/\{(language|query)\}/).map((part, index): TextPart => {
    if (index % 2 === 0) return part
    const text = values[part] ?? ''
    return { name: `{${part}}`, value: text, text }
  })
  try {
    return new URL(joinUrl(parts))
  } catch (error) {
    throw createRequestError(`Cannot fill the placeholders in the service URL: ${getErrorMessage(error)}`)
  }
}

function joinEndpointPath(base: string, path: string): string {
  if (base.endsWith(path.slice(path.lastIndexOf('/')))) return base
  return base.endsWith(path.slice(0, path.lastIndexOf('/'))) ? base + path.slice(path.lastIndexOf('/')) : base + path
}

/**
 * Fetches a JSON object. Throws if it has none of `expectedFields`, so that another service's response is not read as
 * an empty result.
 */
export async function fetchServiceJson<Reply>(
  context: BuiltinContext,
  name: string,
  request: ServiceRequest,
  expectedFields: readonly string[],
): Promise<Reply> {
  const { text, sourceUrl } = await fetchServiceText(context, name, request)
  try {
    const reply: unknown = JSON.parse(text)
    if (isObject(reply) && expectedFields.some((field) => field in reply)) return reply as Reply
  } catch {
    // Reported below.
  }
  throw createUnexpectedResponseError(name, sourceUrl, text)
}

export function createUnexpectedResponseError(name: string, sourceUrl: string, text: string): ToolError {
  return new ToolError(
    `The reply from ${sourceUrl} is not in the format of the ${name} service. Check its URL.\n${text.trim().slice(0, 200)}`,
  )
}

import { parseJsonLossless } from '../../../formats/shared/json-text.ts'
import type { Json, JsonObject } from '../../../plan/values/json.ts'
import { toText } from '../../../plan/expressions/template.ts'
import { ToolError, type ToolContext } from '../../../runtime/tool.ts'
import { parseUrlParam, formatRedactedUrl } from '../../../security/http/network.ts'
import { appendFields, updateQuery } from '../../../security/http/query-string.ts'
import { encodeBody } from '../../../security/http/request-body.ts'
import type { WebRequest } from '../../../security/web-client.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { getMethod, SAFE_METHODS } from './method.ts'

interface HttpParams {
  url: string
  method?: string
  query?: JsonObject
  headers?: JsonObject
  body?: Json
  auth?: WebRequest['auth']
}

export async function sendRequest(params: HttpParams, { web, call }: BuiltinContext): Promise<object> {
  const request = createRequest(params, call)
  const { status, headers, text } = await web(request, call.signal)
  const isJson = /^[^;]*[/+]json\s*([;,]|$)/i.test(headers['content-type'] ?? '')
  return { status, headers, body: text && isJson ? parseJsonBody(text, request) : text }
}

function parseJsonBody(text: string, { method, url }: WebRequest): unknown {
  try {
    return parseJsonLossless(text)
  } catch {
    throw new ToolError(
      `The reply from ${method} ${formatRedactedUrl(url)} has a JSON Content-Type, but is not valid JSON.\n${text.slice(0, 500)}`,
    )
  }
}

function createRequest(params: HttpParams, { idempotencyKey, traceparent }: ToolContext): WebRequest {
  const url = parseUrlParam(params.url)
  updateQuery(url, (query) => appendFields(query, params.query ?? {}))
  const method = getMethod(params)
  const headers: Record<string, string> = {}
  const optionalHeaders: Record<string, string> = {}
  if (!SAFE_METHODS.includes(method)) optionalHeaders['idempotency-key'] = idempotencyKey
  if (traceparent) optionalHeaders.traceparent = traceparent
  for (const [name, value] of Object.entries(params.headers ?? {})) headers[name.toLowerCase()] = toText(value)
  const body = params.body === undefined ? undefined : encodeBody(params.body, headers['content-type'])
  if (body?.contentType) headers['content-type'] = body.contentType
  return { url, method, headers, optionalHeaders, auth: params.auth, body: body?.text }
}

import { ToolError } from '../../../runtime/tool.ts'
import { parseUrlParam, formatRedactedUrl } from '../../../security/http/network.ts'
import { USER_AGENT_HEADERS } from '../shared/service-client.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { extractReadableText } from '../shared/html-text.ts'

interface PageParams {
  url: string
  max_length: number
}

function throwPermanentError(message: string): never {
  throw new ToolError(message, { permanent: true })
}

export async function fetchPage(
  { url: urlParam, max_length: maxLength }: PageParams,
  { web, call }: BuiltinContext,
): Promise<{ title: string; url: string; text: string; truncated: boolean }> {
  const url = parseUrlParam(urlParam)
  const response = await web(
    { url, headers: { ...USER_AGENT_HEADERS, accept: 'text/html, text/*;q=0.9, */*;q=0.5' } },
    call.signal,
  )
  const type = (response.headers['content-type'] ?? 'text/html').split(';')[0]!.trim().toLowerCase()
  if (!/^text\/|[/+](xml|json|yaml)$/.test(type)) throwPermanentError(`${formatRedactedUrl(url)} is ${type}, not text.`)
  if (response.text === null) throwPermanentError(`${formatRedactedUrl(url)} is binary data, not text.`)
  const { title, text } = type.includes('html')
    ? extractReadableText(response.text)
    : { title: '', text: response.text }
  if (text.trim() === '')
    throwPermanentError(`${formatRedactedUrl(url)} has no text. It may need JavaScript to show any.`)
  const truncatedText = text.slice(0, maxLength).replace(/[\uD800-\uDBFF]$/, '')
  return { title, url: response.url, text: truncatedText, truncated: text.length > maxLength }
}

import { ToolError } from '../../../runtime/tool.ts'
import { fetchServiceJson } from '../shared/service-client.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { detectLanguage } from '../shared/language.ts'

interface SearchParams {
  query: string
  limit: number
  language?: string
}

interface SearchHit {
  title: string
  url: string
  text: string
}

export async function searchWeb(params: SearchParams, context: BuiltinContext): Promise<{ hits: SearchHit[] }> {
  return { hits: await (context.serviceUrls.searxng?.trim() ? searchSearxng : searchWikipedia)(params, context) }
}

interface WikipediaResponse {
  error?: { code: string; info: string }
  /** Absent if there are no results. */
  query?: { pages?: { index: number; title: string; fullurl: string; extract?: string }[] }
}

/** MediaWiki sends errors with status 200. These error codes are retryable. */
const TRANSIENT_ERROR_CODES = /ratelimited|maxlag|too-busy|backend-error|internal_api_error/

async function searchWikipedia(
  { query, limit, language }: SearchParams,
  context: BuiltinContext,
): Promise<SearchHit[]> {
  const edition = detectLanguage(query, language)
  const request = {
    path: '/w/api.php',
    placeholders: { language: edition },
    query: {
      action: 'query',
      format: 'json',
      formatversion: 2,
      // Without `origin`, the response has no CORS header.
      origin: '*',
      generator: 'search',
      gsrsearch: query,
      gsrlimit: limit,
      prop: 'extracts|info',
      inprop: 'url',
      // The API returns multiple extracts per request only with `exintro`, and limits `exchars` to 1,200.
      exintro: 1,
      exchars: 1200,
      explaintext: 1,
      // Chinese articles are stored in a mix of Simplified and Traditional characters.
      ...(edition === 'zh' && { variant: /-(tw|hk|hant)$/i.test(language ?? '') ? 'zh-hant' : 'zh-hans' }),
    },
  }
  const response = await fetchServiceJson<WikipediaResponse>(context, 'wikipedia', request, [
    'batchcomplete',
    'query',
    'error',
  ])
  if (response.error)
    throw new ToolError(`Wikipedia rejected the search: ${response.error.info}`, {
      permanent: !TRANSIENT_ERROR_CODES.test(response.error.code),
    })
  // A generator orders pages by id, and returns their rank in `index`.
  return (response.query?.pages ?? [])
    .toSorted((a, b) => a.index - b.index)
    .map(({ title, fullurl, extract = '' }) => ({ title, url: fullurl, text: extract.trim() }))
}

interface SearxngResponse {
  results: { title?: string; url?: string | null; content?: string }[]
  unresponsive_engines?: [engine: string, why: string][]
}

async function searchSearxng({ query, limit, language }: SearchParams, context: BuiltinContext): Promise<SearchHit[]> {
  const request = { path: '/search', query: { q: query, format: 'json', ...(language && { language }) } }
  const response = await fetchServiceJson<SearxngResponse>(context, 'searxng', request, ['results']).catch(
    (error: Error) => {
      if (!error.message.startsWith('HTTP 403')) throw error
      throw new ToolError('SearXNG refused to send JSON (HTTP 403). Add json to search.formats in its settings.yml.', {
        permanent: true,
      })
    },
  )
  const failedEngines = response.unresponsive_engines ?? []
  // If its engines fail, SearXNG responds with an empty `results` list instead of an error.
  if (response.results.length === 0 && failedEngines.length > 0)
    throw new ToolError(
      `SearXNG found nothing, and these engines failed: ${failedEngines.map((engine) => engine.join(': ')).join('; ')}`,
    )
  return response.results
    .flatMap(({ title = '', url, content = '' }) => (url ? { title, url, text: content } : []))
    .slice(0, limit)
}

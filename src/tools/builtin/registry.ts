import { CODE_TOOL } from './code/definition.ts'
import { FETCH_PAGE_TOOL } from './fetch-page/definition.ts'
import { GET_NEWS_TOOL } from './get-news/definition.ts'
import { GET_WEATHER_TOOL } from './get-weather/definition.ts'
import { HTTP_TOOL } from './http/definition.ts'
import { RAG_SEARCH_TOOL } from './rag-search/definition.ts'
import { SAVE_DOCUMENT_TOOL } from './save-document/definition.ts'
import { SEARCH_WEB_TOOL } from './search-web/definition.ts'
import type { BuiltinImplementation, BuiltinTool } from './shared/builtin-tool.ts'
import { THINK_TOOL } from './think/definition.ts'

const DEFINITIONS = [
  HTTP_TOOL,
  THINK_TOOL,
  CODE_TOOL,
  SEARCH_WEB_TOOL,
  GET_WEATHER_TOOL,
  GET_NEWS_TOOL,
  FETCH_PAGE_TOOL,
  RAG_SEARCH_TOOL,
  SAVE_DOCUMENT_TOOL,
] as const

export type RegisteredTool = (typeof DEFINITIONS)[number]

/** Every built-in tool, in the order of the palette and of the planner's prompt. */
export const BUILTIN_TOOLS: readonly BuiltinTool[] = DEFINITIONS

/**
 * Loads each tool's implementation on its first call. The loaders are separate from the definitions, so that a bundle
 * that only lists tools, such as the single-file replay viewer, contains no implementation.
 */
export const IMPLEMENTATION_LOADERS: Readonly<Record<string, () => Promise<BuiltinImplementation>>> = {
  http: async () => (await import('./http/send-request.ts')).sendRequest,
  think: async () => (await import('./think/think.ts')).runThink,
  code: async () => (await import('./code/run-code.ts')).runCode,
  search_web: async () => (await import('./search-web/search-web.ts')).searchWeb,
  get_weather: async () => (await import('./get-weather/get-weather.ts')).getWeather,
  get_news: async () => (await import('./get-news/get-news.ts')).getNews,
  fetch_page: async () => (await import('./fetch-page/fetch-page.ts')).fetchPage,
  rag_search: async () => (await import('./rag-search/search.ts')).searchKnowledge,
  save_document: async () => (await import('./save-document/save.ts')).saveDocument,
} satisfies Record<RegisteredTool['name'], unknown>

export function findBuiltinTool(name: string): BuiltinTool | undefined {
  return BUILTIN_TOOLS.find((tool) => tool.name === name)
}

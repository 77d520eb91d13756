import { DomUtils, parseDocument } from 'htmlparser2'
import { fetchServiceText, createUnexpectedResponseError, type ServiceRequest } from '../shared/service-client.ts'
import type { BuiltinContext } from '../shared/builtin-tool.ts'
import { detectLanguage } from '../shared/language.ts'
import { extractReadableText } from '../shared/html-text.ts'

interface NewsParams {
  topic?: string
  limit: number
  language?: string
}

interface NewsItem {
  title: string
  url: string
  source: string
  published: string | null
  text: string
}

type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number]

const MAX_SUMMARY_LENGTH = 1200
/** Matches the placeholder topics that a planner generates when the prompt specifies none. */
const GENERIC_TOPIC = /^((top |latest )?(headlines|news|stories)|头条|新闻)?$/i

export async function getNews(params: NewsParams, context: BuiltinContext): Promise<{ hits: NewsItem[] }> {
  const requestedTopic = params.topic?.trim() ?? ''
  const topic = GENERIC_TOPIC.test(requestedTopic) ? '' : requestedTopic
  const language = detectLanguage(requestedTopic, params.language)
  const feedUrl = context.serviceUrls.news?.trim()
  const request = feedUrl ? { placeholders: { query: topic, language } } : createGoogleNewsRequest(topic, language)
  const { text, sourceUrl } = await fetchServiceText(context, 'news', request)
  const items = parseFeed(text)
  if (!items) throw createUnexpectedResponseError('news', sourceUrl, text)
  // A feed URL without `{query}` returns all items, so they are filtered here.
  const words = feedUrl && !feedUrl.includes('{query}') ? topic.toLowerCase().split(/\s+/) : []
  const matchesTopic = (item: NewsItem): boolean =>
    words.every((word) => `${item.title} ${item.text}`.toLowerCase().includes(word))
  return { hits: items.filter(matchesTopic).slice(0, params.limit) }
}

/** The Google News editions whose codes cannot be derived from their language. */
const EDITIONS: Record<string, { hl: string; gl: string; ceid: string }> = {
  en: { hl: 'en-US', gl: 'US', ceid: 'US:en' },
  zh: { hl: 'zh-CN', gl: 'CN', ceid: 'CN:zh-Hans' },
  pt: { hl: 'pt-BR', gl: 'BR', ceid: 'BR:pt-419' },
}

function createGoogleNewsRequest(topic: string, language: string): ServiceRequest {
  const { region = 'US' } = new Intl.Locale(language).maximize()
  const edition = EDITIONS[language] ?? { hl: language, gl: region, ceid: `${region}:${language}` }
  return topic ? { path: '/rss/search', query: { q: `${topic} when:30d`, ...edition } } : { query: edition }
}

function findChildren(parent: Element | undefined, ...names: string[]): Element[] {
  return names.flatMap((name) => DomUtils.getElementsByTagName(name, parent?.children ?? [], false))
}

function getChildText(parent: Element | undefined, ...names: string[]): string {
  return DomUtils.textContent(findChildren(parent, ...names).slice(0, 1)).trim()
}

/** Returns the items of an RSS or Atom feed, or undefined if `xml` is neither. */
function parseFeed(xml: string): NewsItem[] | undefined {
  const document = parseDocument(xml, { xmlMode: true })
  const [channel] = DomUtils.getElementsByTagName((name) => name === 'channel' || name === 'feed', document, true, 1)
  if (!channel) return undefined
  const feedTitle = getChildText(channel, 'title')
  return DomUtils.getElementsByTagName((name) => name === 'item' || name === 'entry', document).map((item) => {
    const link = findChildren(item, 'link').find(({ attribs }) => (attribs.rel ?? 'alternate') === 'alternate')
    const time = Date.parse(getChildText(item, 'pubDate', 'published', 'updated', 'dc:date'))
    return {
      title: getChildText(item, 'title'),
      url: link?.attribs.href ?? getChildText(item, 'link', 'guid'),
      source: (item.name === 'item' && getChildText(item, 'source')) || feedTitle,
      published: Number.isNaN(time) ? null : new Date(time).toISOString(),
      text: extractReadableText(getChildText(item, 'description', 'summary', 'content')).text.slice(
        0,
        MAX_SUMMARY_LENGTH,
      ),
    }
  })
}

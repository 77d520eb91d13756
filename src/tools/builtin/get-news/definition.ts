import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import { createParamsSchema, HIT_LIMIT_SCHEMA, LANGUAGE_SCHEMA } from '../shared/param-schemas.ts'

export const GET_NEWS_TOOL = defineBuiltinTool({
  name: 'get_news',
  description: 'Gets recent news. Gives { hits: [{ title, url, source, published, text }] }.',
  params: createParamsSchema([], {
    topic: { type: 'string', description: 'Leave it out for the top stories.' },
    limit: HIT_LIMIT_SCHEMA,
    language: LANGUAGE_SCHEMA,
  }),
  idempotent: true,
  services: { news: { defaultUrl: 'https://news.google.com/rss' } },
})

import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import {
  createParamsSchema,
  HIT_LIMIT_SCHEMA,
  LANGUAGE_SCHEMA,
  NON_EMPTY_STRING_SCHEMA,
} from '../shared/param-schemas.ts'

export const SEARCH_WEB_TOOL = defineBuiltinTool({
  name: 'search_web',
  description: 'Searches for a few keywords. Gives { hits: [{ title, url, text }] }; hits may be empty.',
  params: createParamsSchema(['query'], {
    query: NON_EMPTY_STRING_SCHEMA,
    limit: HIT_LIMIT_SCHEMA,
    language: LANGUAGE_SCHEMA,
  }),
  idempotent: true,
  services: { wikipedia: { defaultUrl: 'https://{language}.wikipedia.org', replacedBy: 'searxng' }, searxng: {} },
})

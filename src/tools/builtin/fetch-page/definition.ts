import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import { createParamsSchema, NON_EMPTY_STRING_SCHEMA } from '../shared/param-schemas.ts'

export const FETCH_PAGE_TOOL = defineBuiltinTool({
  name: 'fetch_page',
  description: 'Reads a web page as text. Gives { title, url, text, truncated }.',
  params: createParamsSchema(['url'], {
    url: NON_EMPTY_STRING_SCHEMA,
    max_length: { type: 'integer', minimum: 1, default: 20_000, description: 'In characters' },
  }),
  idempotent: true,
  takesUrl: true,
})

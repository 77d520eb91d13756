import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import { createParamsSchema, HIT_LIMIT_SCHEMA, NON_EMPTY_STRING_SCHEMA } from '../shared/param-schemas.ts'

export const RAG_SEARCH_TOOL = defineBuiltinTool({
  name: 'rag_search',
  description:
    "Searches the user's own documents. Gives { hits: [{ title, text, score }], score }; hits may be empty, and a score runs from 0 to 1.",
  params: createParamsSchema(['query'], { query: NON_EMPTY_STRING_SCHEMA, limit: HIT_LIMIT_SCHEMA }),
  idempotent: true,
  usesKnowledge: true,
})

import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import { createParamsSchema } from '../shared/param-schemas.ts'

export const SAVE_DOCUMENT_TOOL = defineBuiltinTool({
  name: 'save_document',
  description: "Saves text among the user's own documents. Gives { title }.",
  params: createParamsSchema(['content'], {
    content: {},
    title: { type: 'string', description: 'By default, the first line.' },
  }),
  idempotent: true,
  usesKnowledge: true,
})

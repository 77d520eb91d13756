import { defineBuiltinTool } from '../shared/builtin-tool.ts'

export const NO_MODEL_MESSAGE = 'A think node needs a model, and none is set. Set one, or simulate the plan.'

export const THINK_TOOL = defineBuiltinTool({
  name: 'think',
  description: 'Asks a language model. Gives text, or JSON if it has a schema.',
  params: {
    type: 'object',
    required: ['prompt'],
    properties: {
      prompt: {},
      system: {},
      model: { type: 'string' },
      schema: { type: 'object' },
      context: { type: 'string' },
      expand: { type: 'boolean' },
      agent: { type: 'object', required: ['tools', 'max_steps'] },
    },
  },
  idempotent: true,
  getUnavailableReason: ({ model }) => (model ? undefined : NO_MODEL_MESSAGE),
})

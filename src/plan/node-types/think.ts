import { createMessageFactory } from '../messages/message.ts'
import { STRING_SCHEMA } from '../values/json-schemas.ts'
import { isObject, type Json, type JsonObject } from '../values/json.ts'
import { createSuggestion, findClosestName } from '../values/suggestions.ts'
import { defineNodeType } from './descriptor.ts'

const createMessage = createMessageFactory({
  'field.ignoredThinkParam': 'A think node ignores params.{{param}}.{{suggestion}}',
  'field.thinkSchema': 'params.schema must be a JSON Schema object.',
})

const PARAM_NAMES: readonly string[] = ['prompt', 'system', 'model', 'schema', 'context', 'expand', 'agent']

export function getThinkOutputSchema({ params }: { params?: JsonObject }): Json | undefined {
  return params?.expand ? undefined : (params?.schema ?? STRING_SCHEMA)
}

export const thinkType = defineNodeType({
  name: 'think',
  fields: {},
  requiredParams: ['prompt'],
  makesCalls: true,
  validate({ params = {} }, reporter) {
    for (const param of Object.keys(params).filter((name) => !PARAM_NAMES.includes(name))) {
      const suggestion = createSuggestion(findClosestName(param, PARAM_NAMES))
      reporter.reportNoEffect('params', createMessage('field.ignoredThinkParam', { param, suggestion }))
    }
    const { schema } = params
    if (schema !== undefined && !isObject(schema) && typeof schema !== 'string')
      reporter.reportError('params', createMessage('field.thinkSchema'))
  },
  compile: () => ({ kind: 'call', tool: 'think' }),
  getOutputSchema: getThinkOutputSchema,
  planner: {
    usage: 'To ask a language model: "type": "think" and "params": { "prompt": "..." }.',
    getReplyFields: () => ({
      params: {
        type: 'object',
        required: ['prompt'],
        additionalProperties: false,
        properties: { prompt: STRING_SCHEMA, schema: { type: 'object' } },
      },
    }),
  },
  mermaid: { createFields: ({ name }) => ({ params: { prompt: name } }) },
})

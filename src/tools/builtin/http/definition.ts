import type { JsonObject } from '../../../plan/values/json.ts'
import { defineBuiltinTool } from '../shared/builtin-tool.ts'
import { createParamsSchema } from '../shared/param-schemas.ts'
import { getMethod, SAFE_METHODS } from './method.ts'

const AUTH_SCHEMA: JsonObject = {
  required: ['secret'],
  additionalProperties: false,
  properties: {
    secret: { type: 'string' },
    header: { type: 'string' },
    query: { type: 'string' },
    body: { type: 'string' },
    scheme: { type: 'string' },
  },
}

export const HTTP_TOOL = defineBuiltinTool({
  name: 'http',
  description: 'Makes an HTTP request. Gives { status, headers, body }, with a JSON body parsed.',
  params: createParamsSchema(['url'], {
    url: { type: 'string' },
    method: { type: 'string' },
    query: { type: 'object' },
    headers: { type: 'object' },
    body: {},
    auth: {
      description:
        'Sends a named secret: { secret: NAME } as a bearer token, or with a header, query or body field name.',
      type: ['object', 'array'],
      ...AUTH_SCHEMA,
      items: { type: 'object', ...AUTH_SCHEMA },
    },
  }),
  idempotent: (params) => SAFE_METHODS.includes(getMethod(params)),
  takesUrl: true,
})

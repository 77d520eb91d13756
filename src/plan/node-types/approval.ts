import { STRING_SCHEMA } from '../values/json-schemas.ts'
import type { JsonObject } from '../values/json.ts'
import { defineNodeType } from './descriptor.ts'

const OUTPUT_SCHEMA: JsonObject = { type: 'object', properties: { approved: { type: 'boolean' }, note: STRING_SCHEMA } }

export const approvalType = defineNodeType({
  name: 'approval',
  fields: {},
  compile: () => ({ kind: 'approval' }),
  getOutputSchema: () => OUTPUT_SCHEMA,
})

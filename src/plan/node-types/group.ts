import * as z from 'zod'
import { jsonSchema } from '../values/json-schemas.ts'
import { defineNodeType } from './descriptor.ts'

export const groupType = defineNodeType({
  name: 'group',
  fields: {
    // Children are validated individually, so that an error in one does not invalidate the others.
    nodes: { schema: z.array(jsonSchema), description: 'A group’s children.', required: true, after: 'simulate' },
    output: {
      schema: jsonSchema,
      description: 'A template for a group’s output.',
      expression: { syntax: 'template' },
      after: 'repeat',
    },
  },
  inference: { field: 'nodes', priority: 2 },
  compile: ({ output }) => ({ kind: 'group', output }),
})

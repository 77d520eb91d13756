import { defineNodeType } from './descriptor.ts'

export const codeType = defineNodeType({
  name: 'code',
  fields: {},
  requiredParams: ['source'],
  makesCalls: true,
  compile: () => ({ kind: 'call', tool: 'code' }),
  mermaid: { createFields: () => ({ params: { source: 'return null' } }) },
})

import { defineBuiltinTool } from '../shared/builtin-tool.ts'

export const CODE_TOOL = defineBuiltinTool({
  name: 'code',
  description:
    'Runs JavaScript in a sandbox. params.source reads `params` and `upstream`, and returns JSON. Put references in other params, never in source.',
  params: { type: 'object', required: ['source'], properties: { source: { type: 'string' } } },
  idempotent: true,
})

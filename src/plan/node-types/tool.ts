import * as z from 'zod'
import { defineNodeType } from './descriptor.ts'
import { getThinkOutputSchema } from './think.ts'

export const toolType = defineNodeType({
  name: 'tool',
  fields: {
    tool: { schema: z.string(), description: 'The tool to call.', required: true, aliases: ['tool_name'] },
  },
  makesCalls: true,
  compile: ({ tool = '' }) => ({ kind: 'call', tool }),
  getOutputSchema: (node) => (node.tool === 'think' ? getThinkOutputSchema(node) : undefined),
  getCallee: ({ tool }) => tool,
  planner: { usage: 'To call a tool: "tool" and "params".' },
  mermaid: { createFields: ({ callee }) => ({ tool: callee }) },
})

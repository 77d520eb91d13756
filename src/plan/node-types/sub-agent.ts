import * as z from 'zod'
import { STRING_SCHEMA } from '../values/json-schemas.ts'
import type { JsonObject } from '../values/json.ts'
import { findAgent, type AgentDefinition } from './agents.ts'
import { defineNodeType, type DescribedNode, type FieldDefinitions } from './descriptor.ts'

const DEFAULT_MAX_STEPS = 6

const FIELDS = {
  agent: { schema: z.string(), description: 'The sub-agent to call.', required: true, aliases: ['agent_name'] },
  goal: { schema: z.string(), description: 'What the sub-agent is to do.', expression: { syntax: 'template' } },
} satisfies FieldDefinitions

type SubAgentNode = DescribedNode<typeof FIELDS>

function getAgentParams({ goal, params }: SubAgentNode): JsonObject {
  return { ...(goal !== undefined && { goal }), ...params }
}

/** Returns the params of the agent's first `think`, which adds its action and the next thought. */
function createThinkParams(node: SubAgentNode, agent: AgentDefinition): JsonObject {
  const { goal, params, retry, attempt_timeout } = node
  const { model = agent.model, context, goal: paramsGoal, ...details } = params ?? {}
  const { instructions = agent.description ?? '', tools = [], max_steps = DEFAULT_MAX_STEPS } = agent
  return {
    prompt: paramsGoal ?? goal ?? node.name ?? '',
    system: instructions,
    ...(model !== undefined && { model }),
    ...(context !== undefined && { context }),
    agent: {
      tools,
      max_steps,
      details,
      each: { ...(retry && { retry }), ...(attempt_timeout && { attempt_timeout }) },
    },
  }
}

export const subAgentType = defineNodeType({
  name: 'sub_agent',
  fields: FIELDS,
  inference: { field: 'agent', priority: 3 },
  makesCalls: true,
  compile(node, _parser, agents) {
    const name = node.agent ?? ''
    const agent = findAgent(name, agents)
    return {
      kind: 'agent',
      agent: { name, tools: agent ? (agent.tools ?? []) : null },
      // An undefined agent is a call to the user's tool of that name.
      firstStep: agent
        ? { type: 'think', params: createThinkParams(node, agent) }
        : { tool: name, params: getAgentParams(node) },
    }
  },
  getParams: getAgentParams,
  getCallee: ({ agent }) => agent,
  planner: {
    formatGuide(agents) {
      const lines = Object.entries(agents).map(([name, { description = '' }]) => `- ${name}: ${description}`)
      if (lines.length === 0) return undefined
      return `To hand a goal of several steps to an agent: "type": "sub_agent", "agent" and "goal". These are the only agents:\n${lines.join('\n')}`
    },
    getReplyFields(agents) {
      const names = Object.keys(agents)
      return names.length ? { agent: { type: 'string', enum: names }, goal: STRING_SCHEMA } : undefined
    },
  },
  mermaid: { createFields: ({ name, callee }) => ({ agent: callee, goal: name }) },
})

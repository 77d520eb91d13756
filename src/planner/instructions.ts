import * as z from 'zod'
import { BUILT_IN_AGENTS, type AgentDefinitions } from '../plan/node-types/agents.ts'
import { NODE_TYPE_DESCRIPTORS } from '../plan/node-types/registry.ts'
import type { JsonObject } from '../plan/values/json.ts'
import { nodeSchema } from '../plan/schema.ts'
import { createCallSchemas, formatToolCatalog, type ToolCatalog } from '../tools/prompts/tool-catalog.ts'
import { NODE_FORMAT_PROMPT } from '../tools/prompts/node-format-prompt.ts'

const MAX_NODES = 30

/** The tools and agents that a generated plan may use. */
export interface PlannerCapabilities {
  tools: ToolCatalog
  agents: AgentDefinitions
}

/** Returns `tools` and the agents whose tools are all among them. */
export function getPlannerCapabilities(tools: ToolCatalog, customAgents: AgentDefinitions = {}): PlannerCapabilities {
  const names = new Set(tools.map(({ name }) => name))
  const agents = Object.entries({ ...BUILT_IN_AGENTS, ...customAgents })
  return {
    tools,
    agents: Object.fromEntries(agents.filter(([, agent]) => (agent.tools ?? []).every((tool) => names.has(tool)))),
  }
}

/** Small models copy the structure of this example, and call no tools unless it does. */
const EXAMPLE_PLAN = JSON.stringify({
  name: 'A walk in Porto',
  nodes: [
    { id: 'sky', name: 'Get the weather', tool: 'get_weather', params: { city: 'Porto' } },
    { id: 'walks', name: 'Find walks', tool: 'search_web', params: { query: 'Porto walks' } },
    {
      id: 'answer',
      name: 'Suggest one',
      type: 'think',
      params: { prompt: 'Suggest a walk that suits the weather.' },
      depends_on: ['sky', 'walks'],
    },
  ],
})

const TASK_PROMPTS = {
  plan: `You plan a task as a graph of steps. Reply with only JSON: { "name": "a short title", "nodes": [ ... ] }. Use as few nodes as the task needs, and end with one think, with the id "answer", that writes the answer from the results. For "Where should I walk in Porto today?" the reply is:\n${EXAMPLE_PLAN}`,
  tool: 'You choose the one tool call that serves a request. Reply with only JSON: { "name": "a short title", "nodes": [ one node ] }.',
  revise:
    'You revise a plan, which is a graph of steps. Reply with only JSON: { "nodes": [ the nodes to add, and those to change under their old ids ], "remove": [ the ids to take out ] }. Leave out what stays as it is. A null takes a param out.',
  replan:
    'A step of a running plan has failed. Find another way to its goal. Reply with only JSON: { "nodes": [ ... ] }. Your nodes replace the held ones: one that keeps a held id takes its place, and a held one that you leave out is cancelled. They may depend on the finished nodes, but must not reuse their ids, nor need the failed node.',
}

export type PlannerTask = keyof typeof TASK_PROMPTS

export function buildSystemPrompt(task: PlannerTask, { tools, agents }: PlannerCapabilities): string {
  return [
    TASK_PROMPTS[task],
    NODE_FORMAT_PROMPT,
    `These are the only tools:\n${formatToolCatalog(tools)}`,
    ...(task === 'tool' ? [] : NODE_TYPE_DESCRIPTORS.map(({ planner }) => planner?.formatGuide?.(agents))),
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** Returns the JSON Schema of the reply: the plan's fields, restricted to the available tools and agents. */
export function buildReplySchema(task: PlannerTask, { tools, agents }: PlannerCapabilities): JsonObject {
  const { properties } = z.toJSONSchema(
    nodeSchema.pick({ depends_on: true, soft_depends_on: true, condition: true, race_group: true, on_failure: true }),
  ) as { properties: JsonObject }
  const stringSchema = { type: 'string' }
  // Omit the id pattern, since some servers do not support Unicode property escapes.
  const identityFields = { id: stringSchema, name: stringSchema }
  const controlFlowFields = task === 'tool' ? {} : { ...properties, race_group: stringSchema, for_each: stringSchema }
  const createNodeSchema = (type: string, fields: JsonObject): JsonObject => ({
    type: 'object',
    required: ['id', 'name', 'type', ...Object.keys(fields)],
    additionalProperties: false,
    properties: { ...identityFields, type: { type: 'string', enum: [type] }, ...fields, ...controlFlowFields },
  })
  const typedNodeSchemas = NODE_TYPE_DESCRIPTORS.flatMap(({ name, planner }) => {
    const fields = task !== 'tool' && planner?.getReplyFields?.(agents)
    return fields ? [createNodeSchema(name, fields)] : []
  })
  const nodeVariants = [...createCallSchemas(tools, identityFields, controlFlowFields), ...typedNodeSchemas]
  const nodes = {
    type: 'array',
    items: { anyOf: nodeVariants },
    minItems: task === 'revise' ? 0 : 1,
    maxItems: task === 'tool' ? 1 : MAX_NODES,
  }
  const fields: JsonObject =
    task === 'revise'
      ? { nodes, remove: { type: 'array', items: stringSchema } }
      : task === 'replan'
        ? { nodes }
        : { name: stringSchema, nodes }
  return { type: 'object', required: Object.keys(fields), additionalProperties: false, properties: fields }
}

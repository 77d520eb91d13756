import * as z from 'zod'
import type { JsonObject } from '../../plan/values/json.ts'
import { TYPE_SPECIFIC_FIELDS } from '../../plan/node-types/registry.ts'
import { nodeSchema, planSchema, RESERVED_NAMES, type CommonNodeField } from '../../plan/schema.ts'

export const PLAN_SCHEMA_FILE_NAME = 'plan.schema.json'

/** The description that an editor displays for each field. */
const PLAN_FIELD_DESCRIPTIONS: Record<keyof typeof planSchema.shape, string> = {
  version: 'The version of the plan format.',
  name: 'The plan’s display name.',
  goal: 'The plan’s goal. The planner reads it when it replans.',
  input: 'The default input, read as $.input.',
  output: 'A template for the run’s answer.',
  settings: 'Limits and defaults for the whole run.',
  agents: 'Sub-agents by name.',
  nodes: 'The nodes, in any order.',
  layout: 'Positions on the canvas by node id. They never affect a run.',
}

const COMMON_FIELD_DESCRIPTIONS: Record<CommonNodeField, string> = {
  id: 'Other nodes read this one’s output as {{ $.id }}.',
  type: 'The node type. The default is tool.',
  name: 'The node’s display name.',
  params: 'The call’s parameters. A reference such as {{ $.node.field }} also creates a dependency.',
  depends_on: 'Nodes that must succeed first.',
  soft_depends_on: 'Nodes to wait for, regardless of their outcome.',
  join: 'With any, the node runs even if a condition skips some of depends_on.',
  condition: 'The node runs only if this is true, as in $.weather.temp > 30.',
  accept: 'A condition on the node’s own result. If it is false, the attempt has failed.',
  race_group: 'Nodes with the same group race, and the first success wins.',
  delay: 'The delay between becoming ready and starting.',
  retry: 'The maximum number of attempts, and the delay between them.',
  timeout: 'The timeout for all attempts together.',
  attempt_timeout: 'The timeout for each attempt.',
  fallback: 'A value or a call to use when the last attempt has failed.',
  on_failure: 'The effect of the node’s failure on the rest of the run.',
  for_each: 'A path or a list. The node runs once for each $.item.',
  repeat: 'Repeats the node until a condition is true.',
  simulate: 'How the node behaves in a simulated run.',
}

const NODE_FIELD_DESCRIPTIONS: Record<string, string> = {
  ...COMMON_FIELD_DESCRIPTIONS,
  ...Object.fromEntries(TYPE_SPECIFIC_FIELDS.map(([field, { description }]) => [field, description])),
}

function toDescribedJsonSchema(
  schema: z.ZodType,
  descriptions: Record<string, string>,
  overrides: Record<string, JsonObject>,
): JsonObject {
  const { $schema: _dialect, properties, ...otherKeywords } = z.toJSONSchema(schema, { target: 'draft-7' })
  const nodes = { items: { $ref: '#/definitions/node' } }
  const fields = Object.entries(properties!).map(([name, field]) => [
    name,
    { description: descriptions[name], ...(field as JsonObject), ...(name === 'nodes' && nodes), ...overrides[name] },
  ])
  return { ...(otherKeywords as JsonObject), properties: Object.fromEntries(fields) }
}

/**
 * Returns the plan format as a JSON Schema for editors. Constraints across fields and nodes are checked only by plan
 * validation.
 */
export function planJsonSchema(): JsonObject {
  // Editors differ in their support for Unicode classes, so the `id` pattern lists the forbidden ASCII characters.
  const id = { pattern: String.raw`^[^\s!-,./:-@\[-^\x60{-~]+$`, not: { enum: RESERVED_NAMES } }
  const plan = toDescribedJsonSchema(planSchema, PLAN_FIELD_DESCRIPTIONS, {})
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'dagscope plan',
    ...plan,
    properties: { $schema: { type: 'string' }, ...(plan.properties as JsonObject) },
    definitions: { node: toDescribedJsonSchema(nodeSchema, NODE_FIELD_DESCRIPTIONS, { id, race_group: id }) },
  }
}

export function serializePlanSchema(): string {
  return `${JSON.stringify(planJsonSchema(), null, 2)}\n`
}

import * as z from 'zod'
import { agentSchema } from './node-types/agents.ts'
import { NODE_TYPES, TYPE_SPECIFIC_FIELDS, type TypeSpecificFields } from './node-types/registry.ts'
import { reportAs } from './schema-issues.ts'
import { DURATION_PATTERN, RATE_PATTERN, type Duration } from './values/duration.ts'
import { jsonSchema } from './values/json-schemas.ts'
import type { JsonObject } from './values/json.ts'

export const PLAN_VERSION = 1
export const ID_PATTERN: RegExp = /^[\p{L}\p{M}\p{N}_-]+$/u
export const RESERVED_NAMES: readonly string[] = ['input', 'meta', 'item', 'index', 'previous']
export const FAILURE_POLICIES = ['skip_downstream', 'continue', 'abort', 'replan'] as const

const objectSchema = z.record(z.string(), jsonSchema) as z.ZodType<JsonObject>
const countSchema = z.int().min(1)
const fractionSchema = z.number().min(0).max(1)
const failurePolicySchema = z.enum(FAILURE_POLICIES)

const durationSchema = z.union(
  [z.string().regex(DURATION_PATTERN, reportAs('schema.duration')), z.literal(0)],
  reportAs('schema.duration'),
) as z.ZodType<Duration>

const idSchema = z
  .string()
  .regex(ID_PATTERN, reportAs('schema.id'))
  .refine((name) => !RESERVED_NAMES.includes(name), reportAs('schema.reservedId'))

const latencySchema = z.union(
  [
    durationSchema,
    z.strictObject({ min: durationSchema, max: durationSchema }),
    z.strictObject({ median: durationSchema, p99: durationSchema }),
  ],
  reportAs('schema.latency'),
)

const retrySchema = z.strictObject({
  max_attempts: countSchema.optional(),
  base_delay: durationSchema.optional(),
  max_delay: durationSchema.optional(),
  jitter: fractionSchema.optional(),
})

const scriptedAttemptSchema = z.strictObject({
  latency: latencySchema.optional(),
  output: jsonSchema.optional(),
  error: z.string().optional(),
  permanent: z.boolean().optional(),
})

const roundSchema = z.strictObject({
  latency: latencySchema.optional(),
  output: jsonSchema.optional(),
  fail_rate: fractionSchema.optional(),
  fail_for: latencySchema.optional(),
  attempts: z.array(scriptedAttemptSchema).optional(),
  approve: z.boolean().optional(),
  // Validated when they are added to the graph, like the nodes from a tool or a planner.
  add_nodes: z.array(jsonSchema).optional(),
  replan: z.array(jsonSchema).optional(),
})

const simulateSchema = z.strictObject({ ...roundSchema.shape, rounds: z.array(roundSchema).optional() })

const fallbackSchema = z
  .strictObject({
    value: jsonSchema.optional(),
    tool: z.string().optional(),
    params: objectSchema.optional(),
    simulate: roundSchema.optional(),
  })
  .refine((fallback) => (fallback.value === undefined) !== (fallback.tool === undefined), reportAs('schema.fallback'))

const commonNodeFields = {
  id: idSchema,
  type: z.enum(NODE_TYPES).optional(),
  name: z.string().optional(),
  params: objectSchema.optional(),
  depends_on: z.array(z.string()).optional(),
  soft_depends_on: z.array(z.string()).optional(),
  join: z.enum(['all', 'any']).optional(),
  condition: z.string().optional(),
  accept: z.string().optional(),
  race_group: idSchema.optional(),
  delay: durationSchema.optional(),
  retry: retrySchema.optional(),
  timeout: durationSchema.optional(),
  attempt_timeout: durationSchema.optional(),
  fallback: fallbackSchema.optional(),
  on_failure: failurePolicySchema.optional(),
  for_each: z.union([z.string(), z.array(jsonSchema)], reportAs('schema.forEach')).optional(),
  repeat: z
    .strictObject({
      until: z.string().optional(),
      max: countSchema,
      on_max: z.enum(['fail', 'continue']).optional(),
    })
    .optional(),
  simulate: simulateSchema.optional(),
}

export type CommonNodeField = keyof typeof commonNodeFields

type NodeShape = typeof commonNodeFields & {
  [Field in keyof TypeSpecificFields]: z.ZodOptional<TypeSpecificFields[Field]['schema']>
}

export type PlanNode = z.infer<z.ZodObject<Omit<NodeShape, 'nodes'>>> & { nodes?: PlanNode[] }

/** Returns the common fields, each followed by the type-specific fields that name it in `after`. */
function createNodeShape(): NodeShape {
  const entries = Object.entries(commonNodeFields).flatMap((commonEntry) => [
    commonEntry,
    ...TYPE_SPECIFIC_FIELDS.filter(([, { after = 'name' }]) => after === commonEntry[0]).map(([field, { schema }]) => [
      field,
      schema.optional(),
    ]),
  ])
  return Object.fromEntries(entries)
}

/** Accepts the fields of every node type. `checkFields` reports those that belong to another type. */
export const nodeSchema = z.strictObject(createNodeShape())

const limitSchema = z.strictObject({
  concurrency: countSchema.optional(),
  rate: z.string().regex(RATE_PATTERN, reportAs('schema.rate')).optional(),
})

const settingsSchema = z.strictObject({
  concurrency: countSchema.optional(),
  limits: z.record(z.string(), limitSchema).optional(),
  schedule: z.enum(['eager', 'waves']).optional(),
  defaults: z
    .strictObject({
      retry: retrySchema.optional(),
      timeout: durationSchema.optional(),
      attempt_timeout: durationSchema.optional(),
      on_failure: failurePolicySchema.optional(),
    })
    .optional(),
  max_replans: z.int().min(0).optional(),
  token_budget: countSchema.optional(),
})

export const planSchema = z.strictObject({
  version: z.literal(PLAN_VERSION, reportAs('schema.version')).optional(),
  name: z.string().optional(),
  goal: z.string().optional(),
  input: jsonSchema.optional(),
  output: jsonSchema.optional(),
  settings: settingsSchema.optional(),
  agents: z.record(z.string(), agentSchema).optional(),
  nodes: z.array(jsonSchema),
  layout: z.record(z.string(), z.strictObject({ x: z.number(), y: z.number() })).optional(),
})

export type Plan = Omit<z.infer<typeof planSchema>, 'nodes'> & { nodes: PlanNode[] }
export type FailurePolicy = (typeof FAILURE_POLICIES)[number]
export type PlanSettings = z.infer<typeof settingsSchema>
export type Simulate = z.infer<typeof simulateSchema>
export type Latency = z.infer<typeof latencySchema>

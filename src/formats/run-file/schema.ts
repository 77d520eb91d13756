import * as z from 'zod'
import {
  INTERVENTION_KINDS,
  EFFECT_CHOICES,
  FINAL_RUN_STATUSES,
  FAILURE_REASONS,
  PAUSE_REASONS,
  OUTCOME_REASONS,
  SETTLED_STATUSES,
  BREAKPOINT_TRIGGERS,
  WAIT_REASONS,
} from '../../core/log/events.ts'

const pathKeySchema = z.union([z.string(), z.number()])
const sequenceFields = { seq: z.int(), t: z.number().min(0) }
const sharedReferencesSchema = z.array(z.tuple([z.array(pathKeySchema), z.int(), z.array(pathKeySchema)])).optional()
const nodeEventFields = { ...sequenceFields, node: z.string(), shared: sharedReferencesSchema }
const runEventFields = { ...sequenceFields, node: z.undefined().optional() }
const listSchema = z.array(z.unknown())
const optionalString = z.string().optional()
const failureFields = { reason: z.enum(FAILURE_REASONS), error: z.string() }
const optionalTime = z.number().optional()
const optionalObject = z.object({}).optional()
const detailFields = {
  error: optionalString,
  cause: optionalString,
  note: optionalString,
  added: listSchema.optional(),
}
const outcomeFields = {
  aborts: z.literal(true).optional(),
  status: z.enum(SETTLED_STATUSES),
  reason: z.enum(OUTCOME_REASONS).optional(),
  ...detailFields,
  // Null if the entire value is a reference in `shared`.
  params: optionalObject.nullable(),
  hold_until: optionalTime,
  no_effect: z.literal(true).optional(),
}
const sourceEffectSchema = z.object({
  node: z.string(),
  calls: z.array(z.int()),
  item: z.int().optional(),
  choice: z.enum(EFFECT_CHOICES).optional(),
})
const replanSchema = z.union([
  z.object({ seq: z.int(), nodes: listSchema }),
  z.object({ seq: z.int(), error: z.string() }),
])
const reusedNodeSchema = z.object({
  node: z.string(),
  seq: z.int(),
  ...outcomeFields,
  expansions: z.int().optional(),
  replan: replanSchema.optional(),
  shared: sharedReferencesSchema,
})

export const runHeaderSchema = z.object({
  version: z.number(),
  id: z.string(),
  started: z.string(),
  mode: z.enum(['simulated', 'real']),
  seed: z.number(),
  plan: z.object({}),
  pins: optionalObject,
  fork: z
    .object({
      parent: z.string(),
      from: optionalString,
      at: z.int().optional(),
      reused: z.array(reusedNodeSchema),
      simulated: z.array(z.string()),
      effects: z.array(sourceEffectSchema).optional(),
    })
    .optional(),
  imported: z
    .object({
      trace: z.string(),
      start_ns: z.string().regex(/^\d+$/),
      inferred: z.array(z.string()),
      notes: z.array(z.string()),
    })
    .optional(),
  solo: z.object({ parent: z.string(), node: z.string() }).optional(),
})

export const runEventSchema = z.discriminatedUnion('type', [
  z.object({ ...nodeEventFields, type: z.literal('node_waiting'), for: z.enum(WAIT_REASONS), until: optionalTime }),
  z.object({ ...nodeEventFields, type: z.literal('attempt_started'), attempt: z.int(), of: z.int() }),
  z.object({
    ...nodeEventFields,
    type: z.literal('attempt_failed'),
    attempt: z.int(),
    ...failureFields,
    retry_at: optionalTime,
    hold_until: optionalTime,
    no_effect: z.literal(true).optional(),
  }),
  z.object({ ...nodeEventFields, type: z.literal('repeat_detected'), of: z.string() }),
  z.object({ ...nodeEventFields, type: z.literal('attempt_cut_off'), attempt: z.int() }),
  z.object({ ...nodeEventFields, type: z.literal('progress'), text: z.string() }),
  z.object({ ...nodeEventFields, type: z.literal('gave_up'), ...failureFields }),
  z.object({ ...nodeEventFields, type: z.literal(['fallback_started', 'replan_started']) }),
  z.object({ ...nodeEventFields, type: z.literal('expanded'), items: listSchema.nullish() }),
  z.object({ ...nodeEventFields, type: z.literal('node_settled'), ...outcomeFields }),
  z.object({
    ...nodeEventFields,
    type: z.literal('call_reported'),
    attempt: z.int(),
    model: optionalString,
    tokens: z.object({ input: z.number(), output: z.number(), estimated: z.literal(true).optional() }).optional(),
  }),
  z.object({
    ...nodeEventFields,
    type: z.literal('node_held'),
    at: z.enum(BREAKPOINT_TRIGGERS),
    reason: z.enum(FAILURE_REASONS).optional(),
    when_error: optionalString,
    ...detailFields,
  }),
  z.object({
    ...nodeEventFields,
    type: z.literal('node_acted'),
    act: z.enum(INTERVENTION_KINDS),
    params: optionalObject.nullable(),
    error: optionalString,
  }),
  z.object({ ...nodeEventFields, type: z.literal('replan_failed'), error: z.string() }),
  z.object({ ...nodeEventFields, type: z.literal('replanned'), nodes: listSchema, dropped: z.array(z.string()) }),
  z.object({ ...runEventFields, type: z.literal('run_paused'), reason: z.enum(PAUSE_REASONS) }),
  z.object({ ...runEventFields, type: z.literal(['run_resumed', 'run_stopped']) }),
  z.object({ ...runEventFields, type: z.literal('run_pin_changed'), id: z.string(), shared: sharedReferencesSchema }),
  z.object({ ...runEventFields, type: z.literal('run_ended'), status: z.enum(FINAL_RUN_STATUSES) }),
])

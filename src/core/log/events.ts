import type { Json, JsonObject } from '../../plan/values/json.ts'
import type { Plan } from '../../plan/schema.ts'

export const RUN_FORMAT = 'dagscope-run'
export const RUN_VERSION = 1

export type RunMode = 'simulated' | 'real'

export interface RunHeader {
  format: typeof RUN_FORMAT
  version: typeof RUN_VERSION
  id: string
  /** The start time of the run, in ISO 8601. */
  started: string
  mode: RunMode
  seed: number
  input: Json
  plan: Plan
  /**
   * Pinned outputs by node id. A pinned node does not execute. `RunState.pins` also includes changes made during the
   * run.
   */
  pins?: JsonObject | undefined
  fork?: ForkInfo
  /** Set if this run repeats, in isolation, the call of `node` in the run `parent`. */
  solo?: { parent: string; node: string }
  /** The id of the Temporal workflow that executes the run. */
  workflow?: string
  /** Set if the run was imported from a trace. Such a run cannot be resumed or forked. */
  imported?: TraceImportInfo
}

interface TraceImportInfo {
  trace: string
  /** The wall-clock time at which `t` is 0, in nanoseconds since the Unix epoch. */
  start_ns: string
  /** The ids of the nodes whose dependencies were inferred from timing. */
  inferred: string[]
  /** Messages that describe what the import changed or could not convert. */
  notes: string[]
}

/** The source run of a fork, and the data that the fork inherits from it. */
export interface ForkInfo {
  /** The id of the source run. */
  parent: string
  from?: string
  /** The `seq` of the last source event that the fork includes. */
  at?: number
  reused: ReusedOutcome[]
  /** The ids of the nodes that get a simulated result in a real run. */
  simulated: string[]
  effects?: SourceEffect[]
}

export const EFFECT_CHOICES = ['keep', 'reuse', 'simulate', 'repeat'] as const

/** A node whose calls may have had a side effect in a fork's source run, or in an ancestor of that run. */
export interface SourceEffect {
  node: string
  /** The hash of each call's tool and params. */
  calls: number[]
  /** For a node inside a `for_each`: the hash of the loop items that its calls processed. */
  item?: number | undefined
  /**
   * How the fork handles the node. `keep` means that it is unaffected or pinned. Absent if the fork has no such call.
   */
  choice?: (typeof EFFECT_CHOICES)[number] | undefined
}

/** The outcome of a node in a fork's source run. */
export interface ReusedOutcome extends NodeOutcome {
  node: string
  /** The `seq` of its `node_settled` event in the source run. */
  seq: number
  /** The number of its `expanded` events: one, or one per round of a `repeat`. */
  expansions?: number
  /** Only in run files without `fork.effects`: the call succeeded and is not known to be idempotent. */
  effect?: true
  replan?: ReplanReply & { seq: number }
}

export type ReplanReply = { nodes: readonly Json[] } | { error: string }

export const SETTLED_STATUSES = ['done', 'failed', 'skipped', 'cancelled'] as const
export const FAILURE_REASONS = ['error', 'timeout', 'not_accepted', 'bad_input', 'max_rounds'] as const
export const OUTCOME_REASONS = [
  ...FAILURE_REASONS,
  'fallback',
  'upstream_failed',
  'branch_not_taken',
  'condition',
  'rejected',
  'race_lost',
  'run_aborted',
  'stopped',
  'replanned',
  'skipped_by_user',
] as const
export const WAIT_REASONS = ['wave', 'delay', 'queue', 'approval'] as const
export const FINAL_RUN_STATUSES = ['done', 'degraded', 'failed', 'cancelled'] as const
/**
 * `paused`: the user paused the run. `interrupted`: its process was asked to exit. `waiting`: a question has no handler
 * to answer it. `breakpoint`: a node hit a breakpoint.
 */
export const PAUSE_REASONS = ['paused', 'interrupted', 'waiting', 'breakpoint'] as const
export const BREAKPOINT_TRIGGERS = ['before', 'result', 'failure'] as const
export const INTERVENTION_KINDS = ['params', 'output', 'skip', 'fail', 'retry'] as const

type SettledStatus = (typeof SETTLED_STATUSES)[number]
export type NodeStatus = 'pending' | 'running' | SettledStatus
export type FailureReason = (typeof FAILURE_REASONS)[number]
export type Reason = (typeof OUTCOME_REASONS)[number]
export type RunStatus = 'running' | 'paused' | (typeof FINAL_RUN_STATUSES)[number]
export type PauseReason = (typeof PAUSE_REASONS)[number]
export type BreakpointTrigger = (typeof BREAKPOINT_TRIGGERS)[number]

export interface Tokens {
  input: number
  output: number
  /** Set if part of the count was estimated from text length, because a server reported no usage. */
  estimated?: true
}

/** Details that a tool reports about its call. */
export interface CallDetails {
  model?: string
  request?: Json
  reply?: Json
  tokens?: Tokens
}

export interface CallReport extends CallDetails {
  attempt: number
}

/** The point at which a breakpoint suspended a node, with the data needed to continue from there. */
export interface BreakpointHit extends Pick<NodeOutcome, 'output' | 'error' | 'cause' | 'note' | 'made_up' | 'added'> {
  at: BreakpointTrigger
  reason?: FailureReason
  /** The error thrown by the breakpoint's `when` condition. */
  when_error?: string
}

export interface Intervention {
  act: (typeof INTERVENTION_KINDS)[number]
  params?: Json
  output?: Json
  error?: string
}

export interface NodeOutcome {
  status: SettledStatus
  reason?: Reason
  output?: Json
  error?: string
  /** The id of the root cause of a skip or failure, or of the winner of a lost race. */
  cause?: string
  /** The user's comment on an approval or rejection. */
  note?: string
  /** True if the simulator generated `output`. */
  made_up?: boolean
  /** Nodes that this result adds to the graph. They are in the same event, so that both are saved atomically. */
  added?: readonly Json[]
  /** Set if `output` comes from a pin. */
  pinned?: true
  /** Set if this failure aborts the run regardless of `on_failure`. */
  aborts?: true
  /** Set if the outcome was copied from the fork's source run. */
  reused?: true
  /** The params that a reused call received, if they differ from those that the plan resolves to. */
  params?: Json
  /** The run time until which a Retry-After blocks the queue of the fallback tool. */
  hold_until?: number
  /** Set if the failed fallback call is known to have had no side effect. */
  no_effect?: true
  /** In an imported run, the remaining fields of the node's span. */
  span?: JsonObject
}

export type NodeChange =
  | { type: 'node_waiting'; for: (typeof WAIT_REASONS)[number]; until?: number }
  | { type: 'attempt_started'; attempt: number; of: number; idempotent?: true }
  | {
      type: 'attempt_failed'
      attempt: number
      reason: FailureReason
      error: string
      retry_at?: number
      hold_until?: number
      /** Set if the call is not idempotent but is known to have had no side effect. */
      no_effect?: true
    }
  /** A call was in flight when the run's process exited. */
  | { type: 'attempt_cut_off'; attempt: number }
  /**
   * The node's next call would repeat a side effect of the node `of`. It waits for a decision, as after
   * `attempt_cut_off`.
   */
  | { type: 'repeat_detected'; of: string }
  | { type: 'progress'; text: string }
  /** The node has failed permanently, and its fallback runs next. */
  | { type: 'gave_up'; reason: FailureReason; error: string }
  | { type: 'fallback_started'; idempotent?: true }
  | ({ type: 'call_reported' } & CallReport)
  | ({ type: 'node_held' } & BreakpointHit)
  | ({ type: 'node_acted' } & Intervention)
  /**
   * Creates a container's children: the nodes of a group, one per item of a `for_each`, or the next round of a
   * `repeat`.
   */
  | { type: 'expanded'; items?: readonly Json[] }
  | ({ type: 'node_settled' } & NodeOutcome)
  | { type: 'replan_started' }
  | { type: 'replan_failed'; error: string }
  | { type: 'replanned'; nodes: readonly Json[]; dropped: readonly string[] }

export type RunChange =
  | { type: 'run_paused'; reason: PauseReason }
  | { type: 'run_resumed' }
  | { type: 'run_stopped' }
  /** Sets the pin on the node `id`, or removes it if `output` is absent. */
  | { type: 'run_pin_changed'; id: string; output?: Json }
  | { type: 'run_ended'; status: (typeof FINAL_RUN_STATUSES)[number] }

interface EventMetadata {
  /** The 1-based sequence number of the event. */
  seq: number
  /** The run time in milliseconds. */
  t: number
}

export type NodeEvent = EventMetadata & { node: string } & NodeChange
export type RunEvent = NodeEvent | (EventMetadata & { node?: undefined } & RunChange)

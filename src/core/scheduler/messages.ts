import type { Json } from '../../plan/values/json.ts'
import type { Act, BreakpointSet } from './breakpoints.ts'
import type { CallDetails, FailureReason } from '../log/events.ts'
import type { RunNode } from '../log/run-node.ts'

/** A request from the scheduler to its driver. The driver responds with a `CallReply`. */
export interface CallRequest {
  /** `approval` and `cut_off` are questions for the user. `replan` is a request to the planner. */
  readonly kind: 'attempt' | 'fallback' | 'approval' | 'cut_off' | 'replan'
  readonly node: RunNode
  readonly attempt: number
  readonly tool: string
  readonly params: Json
  /** Opaque per-call state that belongs to the driver. */
  handle?: unknown
}

export type CallReply =
  | { type: 'result'; call: CallRequest; output: Json; added?: readonly Json[]; madeUp?: boolean }
  /** Only a recording sets `reason`, because it stores why an output was rejected but not the output itself. */
  | {
      type: 'error'
      call: CallRequest
      error: string
      permanent?: boolean
      retryAfterMs?: number
      noEffect?: boolean
      reason?: FailureReason
    }
  | { type: 'progress'; call: CallRequest; text: string }
  | { type: 'report'; call: CallRequest; details: CallDetails }
  /** `yes` approves, or repeats a cut-off attempt. If `output` is set, that attempt counts as successful instead. */
  | { type: 'answer'; call: CallRequest; yes: boolean; note?: string; output?: Json }
  | { type: 'unanswered'; call: CallRequest }
  /** The call's tool blocked the thread for longer than the call's timeout. */
  | { type: 'overran'; call: CallRequest }
  /** The process that was making the call has exited, and the call's outcome is unknown. */
  | { type: 'lost'; call: CallRequest }

/**
 * `step` starts one node and runs until a node settles. `interrupt` suspends the run for a later resume. `stop` ends
 * it.
 */
export type SchedulerCommand =
  | { type: 'pause' | 'resume' | 'step' | 'interrupt' | 'stop' }
  | { type: 'breakpoints'; breakpoints: BreakpointSet }
  | { type: 'run_to'; id: string }
  /** An undefined `output` removes the pin. */
  | { type: 'pin'; id: string; output: Json | undefined }
  /** The thread was blocked for the last `durationMs`. */
  | { type: 'stalled'; durationMs: number }
  | { type: 'act'; node: RunNode; act: Act; resolve: () => void; reject: (error: Error) => void }

export type SchedulerInput = CallReply | SchedulerCommand

export interface SchedulerEffects {
  readonly calls: readonly CallRequest[]
  readonly aborts: readonly CallRequest[]
}

/** The information that the scheduler needs in addition to the plan. */
export interface SchedulerEnvironment {
  isIdempotent(tool: string, params: Json): boolean
  /** The model for a `think` node that specifies none. */
  readonly defaultModel?: string | undefined
  /**
   * The ids of the cut-off nodes for which the user has supplied a decision. A question is sent for them even if they
   * have attempts left.
   */
  readonly decidedNodes?: ReadonlySet<string> | undefined
  /**
   * Called just before `node` acquires a slot for a call with `params`. If it returns false, `node` and all nodes behind
   * it stay queued until a later step.
   */
  readonly canCall?: ((node: RunNode, params: Json) => boolean) | undefined
}

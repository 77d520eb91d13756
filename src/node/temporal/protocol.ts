import type { RunStatus } from '../../core/log/events.ts'
import type { Json } from '../../plan/values/json.ts'
import type { Answer, Question } from '../../runtime/tool.ts'
import type { RemoteCall, RemoteCallMessage } from '../../runtime/remote/remote-call.ts'

// The wire protocol between the workflow, workers and clients. Workflow histories persist these names and shapes.

export const RUN_WORKFLOW = 'dagscope'
export const CAPABILITIES_WORKFLOW = 'dagscopeOffer'
export const ANSWER_SIGNAL = 'answer'
export const STOP_SIGNAL = 'stop'
export const LOG_QUERY = 'log'
/** The `ApplicationFailure` type of a run that fails validation. */
export const INVALID_RUN_FAILURE_TYPE = 'invalid'
/** The maximum length of a log query's result, in characters of up to three bytes. The result must fit in a payload. */
export const LOG_PAGE_LENGTH = 500_000

export interface WorkflowInput {
  /** A plan object or its source text. */
  plan: unknown
  input?: unknown
  seed?: number | undefined
}

/** The state that a run passes to continue-as-new. */
export interface ContinuationState {
  log: string
  answers: AnswerSignal[]
}

export interface AnswerSignal extends Answer {
  node: string
  /** Defaults to `approval`. */
  kind?: Question['kind']
}

/** The workflow's result, or the details of its failure. Fields that exceed the payload limit are omitted. */
export interface WorkflowResult {
  status: RunStatus
  output?: Json
  /** The text of the run file. */
  log?: string
}

/** A worker's tools and settings. They are persisted in the workflow history, so they must contain no secrets. */
export interface WorkerCapabilities {
  tools: { name: string; idempotent: boolean | 'by params'; unavailable?: string | undefined }[]
  defaultModel?: string | undefined
  hasStore: boolean
  heartbeatTimeoutMs: number
}

export interface ActivityCall extends Omit<RemoteCall, 'upstream' | 'unreferenced'> {
  /** The names in `upstream` that the params do not reference. */
  unreferenced: string[]
  replan?: true
}

export interface Activities {
  /** `upstream` is a separate payload, so that external storage deduplicates it across calls. */
  call(call: ActivityCall, upstream: RemoteCall['upstream']): Promise<RemoteCallMessage[]>
  offer(): Promise<WorkerCapabilities>
  isIdempotent(tool: string, params: Json): Promise<boolean>
}

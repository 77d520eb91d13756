import type { CallDetails } from '../core/log/events.ts'
import type { Json, JsonObject } from '../plan/values/json.ts'
import type { Message } from '../plan/messages/message.ts'
import { TranslatableError } from '../plan/messages/translatable-error.ts'

export interface ToolContext {
  /** Aborted when the call times out, loses its race or is stopped. */
  readonly signal: AbortSignal
  /** The attempt number, starting at 1. */
  readonly attempt: number
  /** Identical for every attempt of a node, including after a resume. */
  readonly idempotencyKey: string
  /** This call's W3C trace context, while traces are being exported. */
  readonly traceparent?: string | undefined
  /** The outputs of the node's dependencies, by id. */
  readonly upstream: JsonObject
  /** The entries of `upstream` that the node declares as dependencies but does not reference in its params. */
  readonly unreferenced: JsonObject
  /** Adds nodes to the running graph if this attempt succeeds. */
  readonly addNodes: (nodes: readonly object[]) => void
  /** Displays `text` on the node while it runs. */
  readonly stream: (text: string) => void
  /** Logs a model call's request, reply and token counts. `details` must not contain API keys. */
  readonly report: (details: CallDetails) => void
}

// Each tool declares its own params type, and the plan's values are known only at run time.
// oxlint-disable-next-line typescript/no-explicit-any
type AnyParams = any

export type ToolFunction<Params = AnyParams> = (params: Params, context: ToolContext) => unknown

/** The subset of the Standard Schema interface (zod, valibot, arktype) that dagscope uses. */
export interface StandardSchema<Params> {
  readonly '~standard': {
    validate(value: unknown): StandardResult<Params> | Promise<StandardResult<Params>>
  }
}

type StandardResult<Params> =
  | { readonly value: Params; readonly issues?: undefined }
  | { readonly issues: readonly { readonly message: string; readonly path?: readonly unknown[] | undefined }[] }

export interface ToolDefinition<Params = AnyParams> {
  /** Shown to the planner and in the palette. */
  description?: string
  /** A JSON Schema, or a Standard Schema such as zod's. Invalid params fail the node without a retry. */
  params?: StandardSchema<Params> | JsonObject
  /** Whether a call is safe to repeat. An idempotent call defaults to three attempts. */
  idempotent?: boolean | ((params: Params) => boolean)
  /** The reason that the tool is unusable as configured. A real run that needs it is rejected before it starts. */
  unavailable?: string | undefined
  run: ToolFunction<Params>
}

export type Tools = Readonly<Record<string, ToolFunction | ToolDefinition>>

export function defineTool<Params = AnyParams>(definition: ToolDefinition<Params>): ToolDefinition<Params> {
  return definition
}

export function toToolDefinitions(tools: Tools = {}): Map<string, ToolDefinition> {
  return new Map(
    Object.entries(tools).map(([name, tool]) => {
      const definition = typeof tool === 'function' ? { run: tool } : tool
      if (typeof definition?.run !== 'function')
        throw new TypeError(`The tool "${name}" must be a function, or defineTool({ run }).`)
      return [name, definition]
    }),
  )
}

export interface ToolErrorOptions {
  permanent?: boolean | undefined
  retryAfterMs?: number | undefined
  noEffect?: boolean | undefined
}

/** An error that a tool throws to control retries. */
export class ToolError extends TranslatableError {
  override readonly name = 'ToolError'
  /** If true, the call is not retried. */
  readonly permanent: boolean
  /** The minimum delay before the next attempt. */
  readonly retryAfterMs: number | undefined
  /** True if the call is known to have had no side effect: its request was never sent, or was rejected. */
  readonly noEffect: boolean

  constructor(message: string | Message, options: ToolErrorOptions = {}) {
    super(message)
    this.permanent = options.permanent ?? false
    this.retryAfterMs = options.retryAfterMs
    this.noEffect = options.noEffect ?? false
  }
}

/** The planner's input when a node with `on_failure: replan` fails. */
export interface ReplanRequest {
  goal: string | null
  failed: JsonObject
  error: string
  /** The outputs of the completed nodes in the failed node's container, by id. */
  results: JsonObject
  /** The nodes that the planner's reply replaces. */
  held: JsonObject[]
  /** The values from enclosing scopes that the new nodes may reference, if the failed node is in a group or a loop. */
  outside: JsonObject
  /** The agents that the plan defines. */
  agents: JsonObject
}

export type Replanner = (request: ReplanRequest, context: Pick<ToolContext, 'signal' | 'report'>) => unknown

export interface Question {
  /**
   * `cut_off`: the call was in flight when the run's process ended, or duplicates a call that may have taken effect.
   */
  kind: 'approval' | 'cut_off'
  node: string
  tool: string
  params: Json
  /** Set if the call has not been sent: the id of the node whose side effect it would repeat. */
  repeatOf?: string
}

export interface Answer {
  /** True to approve the call, or to repeat it. */
  yes?: boolean
  note?: string
  /** For `cut_off`: the call succeeded with this output, and is not repeated. */
  output?: Json
}

/** Returns undefined if no user is available to answer. The run then pauses once no other node can run. */
export type Ask = (
  question: Question,
  context: { signal: AbortSignal },
) => Answer | undefined | Promise<Answer | undefined>

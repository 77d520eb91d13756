import type { CallRequest } from '../core/scheduler/messages.ts'
import { getUnreferencedValues, getUpstreamValues } from '../core/log/node-values.ts'
import { freezeJson } from '../plan/values/freeze.ts'
import { isList, isObject, type Json, type JsonObject } from '../plan/values/json.ts'
import { LIMITS } from '../plan/values/limits.ts'
import { importPlan } from '../plan/import-plan.ts'
import { sanitizeReport } from './sanitize-report.ts'
import type { ReplyHandler } from './driver.ts'
import type { ToolContext } from './tool.ts'

/** Streamed text is buffered and logged at most once per interval, instead of once per token. */
const STREAM_FLUSH_INTERVAL_MS = 50

const CONTEXT_KEYS: readonly (keyof ToolContext)[] = [
  'signal',
  'attempt',
  'idempotencyKey',
  'upstream',
  'unreferenced',
  'addNodes',
  'stream',
  'report',
]

/** Exposes the prototype's getters as own properties, so that a wrapper's `{ ...context }` copies `signal`. */
const OWN_PROPERTY_HANDLER: ProxyHandler<CallContext> = {
  get: (context, key) => context[key as keyof ToolContext],
  ownKeys: () => [...CONTEXT_KEYS],
  getOwnPropertyDescriptor: (context, key) => ({
    value: context[key as keyof ToolContext],
    enumerable: true,
    configurable: true,
  }),
}

/** Converts nodes from a tool, a model or a planner to the canonical plan format. Throws if `nodes` is not a list. */
export function importNodes(nodes: unknown): readonly Json[] {
  const { draft } = importPlan(freezeJson(nodes))
  const list = freezeJson(isObject(draft) ? draft.nodes : null)
  if (!isList(list)) throw new TypeError('Expected a list of nodes.')
  return list
}

/**
 * The context of one in-flight call. Members are created lazily, because creating an `AbortSignal` costs more than
 * scheduling a node.
 */
export class CallContext implements ToolContext {
  declare readonly traceparent: undefined
  added: Json[] | undefined
  private controller: AbortController | undefined
  private streamedLength = 0
  private bufferedText = ''
  private timer: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly call: CallRequest,
    private readonly runId: string,
    private readonly deliver: ReplyHandler,
  ) {}

  toToolContext(): ToolContext {
    return new Proxy(this, OWN_PROPERTY_HANDLER)
  }

  get signal(): AbortSignal {
    return (this.controller ??= new AbortController()).signal
  }

  get attempt(): number {
    return this.call.attempt
  }

  /** The node id is percent-encoded, so the key is always a valid HTTP header value. */
  get idempotencyKey(): string {
    return `${this.runId}:${encodeURIComponent(this.call.node.id)}${this.call.kind === 'fallback' ? ':fallback' : ''}`
  }

  get upstream(): JsonObject {
    return getUpstreamValues(this.call.node)
  }

  get unreferenced(): JsonObject {
    return getUnreferencedValues(this.call.node)
  }

  get addNodes(): ToolContext['addNodes'] {
    return (nodes) => {
      for (const node of importNodes(nodes)) (this.added ??= []).push(node)
    }
  }

  get stream(): ToolContext['stream'] {
    return (text) => {
      this.streamedLength += String(text).length
      if (this.streamedLength > LIMITS.output) return
      this.bufferedText += String(text)
      this.timer ??= setTimeout(() => this.flush(), STREAM_FLUSH_INTERVAL_MS)
    }
  }

  get report(): ToolContext['report'] {
    return (details) => this.deliver({ type: 'report', call: this.call, details: sanitizeReport(details) })
  }

  flush(): void {
    if (this.timer === undefined) return
    clearTimeout(this.timer)
    this.deliver({ type: 'progress', call: this.call, text: this.bufferedText })
    this.timer = undefined
    this.bufferedText = ''
  }

  abort(): void {
    clearTimeout(this.timer)
    ;(this.controller ??= new AbortController()).abort()
  }
}

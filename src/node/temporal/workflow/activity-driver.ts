import { CancellationScope, log, proxyActivities } from '@temporalio/workflow'
import type { CallRequest, CallReply } from '../../../core/scheduler/messages.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { freezeJson } from '../../../plan/values/freeze.ts'
import type { Json } from '../../../plan/values/json.ts'
import { CallContext } from '../../../runtime/call-context.ts'
import { sanitizeReport } from '../../../runtime/sanitize-report.ts'
import type { ReplyHandler } from '../../../runtime/driver.ts'
import { isQuestion, RealDriver } from '../../../runtime/real-driver.ts'
import { getErrorMessage } from '../../../runtime/thrown.ts'
import type { Ask } from '../../../runtime/tool.ts'
import type { RemoteCallMessage } from '../../../runtime/remote/remote-call.ts'
import { getPayloadSizeError } from '../limits.ts'
import type { Activities, WorkerCapabilities, ActivityCall } from '../protocol.ts'

/** Some Temporal databases limit activity ids to 255 bytes. */
const MAX_NODE_ID_LENGTH = 60

/** Executes each call as an activity. Inherits the clock and question handling from `RealDriver`. */
export class ActivityDriver extends RealDriver {
  private readonly inFlight = new Map<CallRequest, CancellationScope>()
  private activityCount = 0

  constructor(
    private readonly state: RunState,
    private readonly capabilities: WorkerCapabilities,
    ask: Ask,
    private readonly reply: ReplyHandler,
  ) {
    super(state.header.id, Date.now() - Date.parse(state.header.started), { tools: new Map(), ask }, reply)
  }

  get isIdle(): boolean {
    return this.inFlight.size === 0
  }

  override call(call: CallRequest): void {
    if (isQuestion(call)) return super.call(call)
    const scope = new CancellationScope()
    this.inFlight.set(call, scope)
    scope
      .run(() => this.scheduleActivity(call))
      .then(
        (messages) => this.finishCall(call, toReplies(call, messages)),
        // Tool errors arrive as messages. An activity fails only if its worker died, shut down or lost the result.
        (error: unknown) => {
          if (this.inFlight.has(call))
            log.warn(`The call of "${call.node.id}" was interrupted. ${getErrorMessage(error)}`)
          this.finishCall(call, [{ type: 'lost', call }])
        },
      )
  }

  override abort(call: CallRequest): void {
    super.abort(call)
    this.inFlight.get(call)?.cancel()
    this.inFlight.delete(call)
  }

  private async scheduleActivity(call: CallRequest): Promise<RemoteCallMessage[]> {
    const { kind, node, tool, params, attempt } = call
    const { idempotencyKey, upstream, unreferenced } = new CallContext(call, this.state.header.id, this.reply)
    const activityCall: ActivityCall = {
      tool,
      params,
      attempt,
      idempotencyKey,
      unreferenced: Object.keys(unreferenced),
    }
    if (kind === 'replan') activityCall.replan = true
    const error = getPayloadSizeError(
      "The call, with its dependencies' values,",
      [activityCall, upstream],
      this.capabilities.hasStore,
    )
    if (error) return [{ error, permanent: true, noEffect: true }]
    return proxyActivities<Activities>({
      // Replay compares activity ids but not arguments. Including the node id prevents a scheduler change from giving
      // one node another node's result.
      activityId: `${++this.activityCount} ${[...node.id].slice(0, MAX_NODE_ID_LENGTH).join('')}`,
      heartbeatTimeout: this.capabilities.heartbeatTimeoutMs,
      // The scheduler handles timeouts and retries.
      startToCloseTimeout: '3650 days',
      retry: { maximumAttempts: 1 },
    }).call(activityCall, upstream)
  }

  private finishCall(call: CallRequest, replies: readonly CallReply[]): void {
    if (this.inFlight.delete(call)) for (const reply of replies) this.reply(reply)
  }
}

function toReplies(call: CallRequest, messages: readonly RemoteCallMessage[]): CallReply[] {
  const added = messages.flatMap((message) => ('nodes' in message ? (freezeJson(message.nodes) as Json[]) : []))
  return messages.flatMap((message): CallReply[] => {
    if ('output' in message) return [{ type: 'result', call, output: freezeJson(message.output), added }]
    if ('error' in message) return [{ type: 'error', call, ...message }]
    if ('text' in message) return [{ type: 'progress', call, text: message.text }]
    return 'report' in message ? [{ type: 'report', call, details: sanitizeReport(message.report) }] : []
  })
}

import type { NodeEvent } from '../../core/log/events.ts'
import { RunHistory } from '../../core/log/history.ts'
import type { CallRequest, CallReply } from '../../core/scheduler/messages.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import { listAttempts, type Attempt } from '../../core/log/attempts.ts'
import type { Json } from '../../plan/values/json.ts'
import { listNodeTools } from '../../plan/spec.ts'
import type { StartOptions } from '../run.ts'
import type { ScheduledReply } from '../simulation.ts'
import { defineTool, type Tools } from '../tool.ts'
import { assertCallMatchesRecording, RecordingError } from './call-matching.ts'

/**
 * Returns `options` modified so that each call receives its reply from `recorded`, with the recorded latency, on a
 * virtual clock.
 */
export function applyRecording<Options extends StartOptions>(recorded: RunState, options: Options): Options {
  const { imported, input, seed } = recorded.header
  if (imported) throw new TypeError('A recording must be a run of a plan, not an imported trace.')
  const history = new RunHistory(recorded)
  return {
    ...options,
    input: options.input === undefined ? input : options.input,
    seed: options.seed ?? seed,
    simulate: true,
    tools: { ...createIdempotentToolStubs(recorded), ...options.tools },
    play: (call: CallRequest) => replayCall(history, call),
  }
}

/**
 * Returns stubs for the tools that were idempotent in `recorded`, so that they are retried as recorded even if a test
 * supplies no tools.
 */
function createIdempotentToolStubs(recorded: RunState): Tools {
  const retried = recorded.nodes.filter(({ spec, maxAttempts }) => maxAttempts > (spec.retry.maxAttempts ?? 1))
  const toolStub = defineTool({ idempotent: true, run: () => null })
  return Object.fromEntries(retried.map(({ spec }) => [listNodeTools(spec)[0], toolStub]))
}

function replayCall(history: RunHistory, call: CallRequest): ScheduledReply[] {
  const node = history.state.findNode(call.node.id)
  if (!node) throw new RecordingError(call.node.id, 'is not in the recording')
  const events = history.listNodeEvents(node, Infinity)
  if (call.kind === 'replan') return replayReplan(call, events)
  assertCallMatchesRecording(call, node)
  if (call.kind === 'approval') return [replayApproval(call, node)]
  // A pinned node, or one that a fork reused, has a result but no call.
  if (node.status === 'done' && (node.pinned || node.reused))
    return [{ after: 0, reply: { type: 'result', call, output: node.output, added: getAddedNodes(events) } }]
  const attempt = listAttempts(events).findLast(({ start }) =>
    start.type === 'attempt_started'
      ? call.kind === 'attempt' && start.attempt === call.attempt
      : call.kind === 'fallback',
  )
  if (!attempt?.end) {
    const callDescription = call.kind === 'fallback' ? 'its fallback' : `attempt ${call.attempt}`
    throw new RecordingError(
      node.id,
      `has no recorded result for ${callDescription}: its recorded status is ${node.status}`,
    )
  }
  const reports = attempt.reports.map((report) => replayReport(call, report, attempt.start.t))
  const reply = getRecordedReply(call, attempt, node)
  return reply ? [...reports, { after: attempt.endedAt! - attempt.start.t, reply }] : reports
}

function getAddedNodes(events: readonly NodeEvent[]): readonly Json[] | undefined {
  return events.find((event) => event.type === 'node_settled')?.added
}

/** Returns undefined for a call that timed out or was canceled, since no reply was recorded. */
function getRecordedReply(call: CallRequest, { start, end, error }: Attempt, node: RunNode): CallReply | undefined {
  if (end?.type === 'node_settled' && end.status === 'done')
    return { type: 'result', call, output: node.output, added: end.added, madeUp: node.madeUp }
  if (error === undefined) return undefined
  if (end?.type !== 'attempt_failed') return { type: 'error', call, error }
  if (end.reason === 'timeout') return undefined
  // A tool may derive its attempt limit from the params, which its stub cannot do.
  const hadAttemptsLeft = start.type === 'attempt_started' && start.attempt < start.of
  const permanent = end.retry_at === undefined && (hadAttemptsLeft || call.node.spec.retry.maxAttempts === null)
  return { type: 'error', call, error, permanent, retryAfterMs: getRetryDelayMs(end), reason: end.reason }
}

function getRetryDelayMs({
  t,
  retry_at: retryAt,
  hold_until: holdUntil,
}: NodeEvent & { type: 'attempt_failed' }): number {
  return (holdUntil ?? retryAt ?? t) - t
}

function replayApproval(call: CallRequest, { status, reason, note, startedAt, endedAt }: RunNode): ScheduledReply {
  if (status !== 'done' && reason !== 'rejected') return { after: 0, reply: { type: 'unanswered', call } }
  return {
    after: endedAt! - startedAt!,
    reply: { type: 'answer', call, yes: status === 'done', ...(note && { note }) },
  }
}

function replayReplan(call: CallRequest, events: readonly NodeEvent[]): ScheduledReply[] {
  const end = events.find((event) => event.type === 'replanned' || event.type === 'replan_failed')
  if (!end) throw new RecordingError(call.node.id, 'has no recorded replan')
  const start = events.find(({ type }) => type === 'replan_started') ?? end
  const reply: CallReply =
    end.type === 'replanned' ? { type: 'result', call, output: end.nodes } : { type: 'error', call, error: end.error }
  const reports = events.flatMap((event) =>
    event.type === 'call_reported' && event.seq > start.seq ? replayReport(call, event, start.t) : [],
  )
  return [...reports, { after: end.t - start.t, reply }]
}

function replayReport(call: CallRequest, report: Attempt['reports'][number], startTime: number): ScheduledReply {
  const { t, seq: _seq, node: _node, type: _type, attempt: _attempt, ...details } = report
  return { after: t - startTime, reply: { type: 'report', call, details } }
}

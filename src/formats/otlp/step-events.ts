import {
  FAILURE_REASONS,
  OUTCOME_REASONS,
  SETTLED_STATUSES,
  WAIT_REASONS,
  type NodeChange,
  type NodeOutcome,
} from '../../core/log/events.ts'
import { NO_TOKENS } from '../../core/log/tokens.ts'
import { roundMs } from '../../plan/values/duration.ts'
import { isObject, type Json, type JsonObject } from '../../plan/values/json.ts'
import { getSpanErrorMessage } from './conventions.ts'
import { DAGSCOPE_ATTRIBUTES } from './attribute-names.ts'
import { toMilliseconds } from './span.ts'
import type { SpanTreeNode } from './span-tree.ts'
import type { TraceStep } from './steps.ts'

export type TimedNodeChange = NodeChange & { t: number }

function findEnumValue<T extends string>(options: readonly T[], value: Json | undefined): T | undefined {
  return options.find((option) => option === value)
}

/** Returns the changes of a step's node between its start and its end, excluding `expanded` events. */
export function buildStepChanges({ treeNode, isNative, calls, children }: TraceStep): TimedNodeChange[] {
  if (!isNative) {
    const started: TimedNodeChange = { t: treeNode.start, type: 'attempt_started', attempt: 1, of: 1 }
    const ended = treeNode.span.error === null ? [] : buildFailureChanges(treeNode, 1)
    return children.length > 0
      ? buildReportChanges(treeNode, 1)
      : [started, ...buildReportChanges(treeNode, 1), ...ended]
  }
  const eventChanges = treeNode.span.events.flatMap(({ name, time, attributes }) => {
    const t = Math.min(
      treeNode.end,
      Math.max(treeNode.start, roundMs(treeNode.start + toMilliseconds(time - treeNode.span.start))),
    )
    const wait =
      name === DAGSCOPE_ATTRIBUTES.waiting
        ? findEnumValue(WAIT_REASONS, attributes[DAGSCOPE_ATTRIBUTES.waiting])
        : undefined
    const reason =
      name === DAGSCOPE_ATTRIBUTES.gaveUp
        ? findEnumValue(FAILURE_REASONS, attributes[DAGSCOPE_ATTRIBUTES.reason])
        : undefined
    const error = String(attributes[DAGSCOPE_ATTRIBUTES.error])
    const change: TimedNodeChange | undefined = wait
      ? { t, type: 'node_waiting', for: wait }
      : reason && { t, type: 'gave_up', reason, error }
    return change ? { seq: Number(attributes[DAGSCOPE_ATTRIBUTES.seq]), changes: [change] } : []
  })
  const callChanges = calls.map((call) => ({
    seq: Number(call.span.attributes[DAGSCOPE_ATTRIBUTES.seq]),
    changes: buildCallChanges(call),
  }))
  return [...eventChanges, ...callChanges].toSorted((a, b) => a.seq - b.seq).flatMap(({ changes }) => changes)
}

function buildCallChanges(call: SpanTreeNode): TimedNodeChange[] {
  const { attributes, error } = call.span
  const [attempt, of] = [DAGSCOPE_ATTRIBUTES.attempt, DAGSCOPE_ATTRIBUTES.maxAttempts].map(
    (key) => Math.trunc(Number(attributes[key])) || 1,
  ) as [number, number]
  if (attributes[DAGSCOPE_ATTRIBUTES.kind] === 'fallback')
    return [{ t: call.start, type: 'fallback_started' }, ...buildReportChanges(call, 1)]
  const cutOff: TimedNodeChange[] =
    attributes[DAGSCOPE_ATTRIBUTES.status] === 'cut_off' ? [{ t: call.end, type: 'attempt_cut_off', attempt }] : []
  const ended = error === null ? cutOff : buildFailureChanges(call, attempt)
  return [{ t: call.start, type: 'attempt_started', attempt, of }, ...buildReportChanges(call, attempt), ...ended]
}

function buildFailureChanges({ span, end }: SpanTreeNode, attempt: number): TimedNodeChange[] {
  const backoff = span.attributes[DAGSCOPE_ATTRIBUTES.backoff]
  const reason = findEnumValue(FAILURE_REASONS, span.attributes[DAGSCOPE_ATTRIBUTES.reason]) ?? 'error'
  const retry = typeof backoff === 'number' && { retry_at: roundMs(end + backoff) }
  return [{ t: end, type: 'attempt_failed', attempt, reason, error: getSpanErrorMessage(span), ...retry }]
}

function buildReportChanges(
  { semantics: { model, request, reply }, tokens, end, span }: SpanTreeNode,
  attempt: number,
): TimedNodeChange[] {
  if (request === undefined && reply === undefined && tokens === NO_TOKENS) return []
  const details = {
    ...(model && { model }),
    ...(request !== undefined && { request }),
    ...(reply !== undefined && { reply }),
    ...(tokens !== NO_TOKENS && {
      tokens: {
        ...tokens,
        ...(span.attributes[DAGSCOPE_ATTRIBUTES.usageEstimated] === true && { estimated: true as const }),
      },
    }),
  }
  return [{ t: end, type: 'call_reported', attempt, ...details }]
}

/** Returns undefined for a native node that had not settled. */
export function buildStepOutcome({ treeNode, isNative }: TraceStep): NodeOutcome | undefined {
  const { span, semantics } = treeNode
  const { input, output } = semantics
  const common = {
    ...(span.error !== null && { reason: 'error' as const, error: getSpanErrorMessage(span) }),
    ...(input !== undefined && { params: isObject(input) ? input : { input } }),
    ...(output !== undefined && { output }),
    span: buildSpanDetails(treeNode),
  }
  if (!isNative) return { status: span.error === null ? 'done' : 'failed', ...common }
  const attributes = span.attributes
  const [status, reason] = [
    findEnumValue(SETTLED_STATUSES, attributes[DAGSCOPE_ATTRIBUTES.status]),
    findEnumValue(OUTCOME_REASONS, attributes[DAGSCOPE_ATTRIBUTES.reason]),
  ]
  return (
    status && {
      status,
      ...common,
      ...(reason && { reason }),
      ...(attributes[DAGSCOPE_ATTRIBUTES.error] && { error: String(attributes[DAGSCOPE_ATTRIBUTES.error]) }),
      ...(attributes[DAGSCOPE_ATTRIBUTES.cause] && { cause: String(attributes[DAGSCOPE_ATTRIBUTES.cause]) }),
      ...(reason === 'condition' && { note: String(attributes[DAGSCOPE_ATTRIBUTES.condition]) }),
      ...(attributes[DAGSCOPE_ATTRIBUTES.pinned] && { pinned: true }),
      ...(attributes[DAGSCOPE_ATTRIBUTES.reused] && { reused: true }),
      ...(attributes[DAGSCOPE_ATTRIBUTES.madeUp] && { made_up: true }),
    }
  )
}

/** Returns the recorded span data, excluding what other fields of the node already contain. */
function buildSpanDetails({ span, semantics, clockShift }: SpanTreeNode): JsonObject {
  const { id, start, end, resource, events, links } = span
  return {
    id,
    ...(resource['service.name'] && { service: resource['service.name'] }),
    start_ns: String(start),
    end_ns: String(end),
    ...(clockShift > 0n && { moved_ns: String(clockShift) }),
    attributes: semantics.otherAttributes,
    ...(events.length > 0 && {
      events: events.map(({ name, time, attributes }) => ({ name, time_ns: String(time), attributes })),
    }),
    ...(links.length > 0 && {
      links: links.map((link) => ({ trace: link.traceId, span: link.id, attributes: link.attributes })),
    }),
  }
}

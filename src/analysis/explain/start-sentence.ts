import type { NodeEvent } from '../../core/log/events.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import { formatMs } from '../../plan/values/duration.ts'
import type { CausalIndex } from '../causality/causal-index.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createExplanationMessage } from './explanation-messages.ts'
import { joinMessages } from '../../plan/messages/common-messages.ts'

/** Explains the time before the start of `node`, and the waits between its attempts. */
export function explainStartTime(causes: CausalIndex, node: RunNode, events: readonly NodeEvent[]): Message {
  const { id } = node
  const { pauses } = causes.state
  const startedAt = node.startedAt!
  const sentences = [
    startedAt
      ? createExplanationMessage('start.at', { id, time: formatMs(startedAt) })
      : createExplanationMessage('start.immediately', { id }),
  ]
  if (events[0]!.t > 0) sentences.push(describeReadiness(causes, node, events[0]!))
  const retryWaitMs = { backoff: 0, queue: 0 }
  for (const [index, event] of events.entries()) {
    const next = events[index + 1]
    if (!next || next.t === event.t) continue
    const ms = next.t - event.t
    const wait =
      event.type === 'node_waiting'
        ? event.for
        : event.type === 'gave_up'
          ? 'queue'
          : event.type === 'node_held' || event.type === 'node_acted'
            ? 'held'
            : null
    const awaited = causes.findAwaitedNode(next.seq)
    const endsAtResume = pauses.list.some(({ from, to }) => to === next.t && from < to)
    if (event.t < startedAt)
      sentences.push(describeWait(wait, ms, awaited === node ? undefined : awaited?.id, endsAtResume))
    else if (event.type === 'attempt_failed') retryWaitMs.backoff += ms
    else if (wait === 'queue') retryWaitMs.queue += ms
  }
  const pausedMs = pauses.measureBetween(causes.getReadyTime(events[0]!), startedAt)
  if (pausedMs > 0) sentences.push(createExplanationMessage('start.paused', { time: formatMs(pausedMs) }))
  if (retryWaitMs.backoff)
    sentences.push(createExplanationMessage('start.backoffTime', { time: formatMs(retryWaitMs.backoff) }))
  if (retryWaitMs.queue)
    sentences.push(createExplanationMessage('start.requeueTime', { time: formatMs(retryWaitMs.queue) }))
  return joinMessages('text.sentences', sentences)
}

function describeReadiness(causes: CausalIndex, node: RunNode, first: NodeEvent): Message {
  const time = formatMs(causes.getReadyTime(first))
  const awaited = causes.findAwaitedNode(first.seq)
  if (!awaited) return createExplanationMessage('start.ready', { time })
  const cause = awaited.id
  if (awaited === node.scope.container) return createExplanationMessage('start.reachedByContainer', { cause, time })
  if (causes.state.header.imported?.inferred.includes(node.id))
    return createExplanationMessage('start.inferredCause', { cause })
  if (awaited.replan !== null) return createExplanationMessage('start.afterReplan', { cause, time })
  if (causes.getSettledSeq(awaited) === node.addedAt) return createExplanationMessage('start.addedBy', { cause, time })
  if (awaited.race?.winner === awaited) return createExplanationMessage('start.afterRace', { cause, time })
  return createExplanationMessage('start.afterDependency', { cause, time })
}

function describeWait(wait: string | null, ms: number, cause: string | undefined, endsAtResume: boolean): Message {
  const time = formatMs(ms)
  if (wait === 'held') return createExplanationMessage('start.held', { time })
  if (wait === 'delay') return createExplanationMessage('start.delay', { time })
  if (wait === 'wave')
    return cause
      ? createExplanationMessage('start.waveBlockedBy', { time, cause })
      : createExplanationMessage('start.wave', { time })
  if (endsAtResume) return createExplanationMessage('start.queued', { time })
  return cause
    ? createExplanationMessage('start.queuedForSlot', { time, cause })
    : createExplanationMessage('start.rateLimited', { time })
}

import type { NodeState } from '../../core/log/node-state.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import { mayHaveTakenEffect } from '../../core/log/side-effects.ts'
import { describeWithheldCall, getFirstLine, describeOutcome } from '../../core/log/outcome-description.ts'
import { formatMs } from '../../plan/values/duration.ts'
import type { Json } from '../../plan/values/json.ts'
import { listOperands } from './operands.ts'
import type { CauseFinder } from './root-cause.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createExplanationMessage } from './explanation-messages.ts'
import { joinMessages } from '../../plan/messages/common-messages.ts'

const MAX_VALUE_LENGTH = 80

/** Returns `value` as JSON, truncated to `MAX_VALUE_LENGTH` characters. */
export function formatValuePreview(value: Json): string {
  const text = JSON.stringify(value)
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH - 1)}…` : text
}

/** Describes the outcome of `node`, or what it is waiting for. */
export function explainState(finder: CauseFinder, node: RunNode): Message {
  const { id } = node
  if (node.addedAt > finder.seq) return createExplanationMessage('why.notAdded', { id })
  const state = finder.history.getNodeStateAt(node, finder.seq)
  if (state.pinned) return createExplanationMessage('why.pinned', { id })
  const reused = state.reused ? [createExplanationMessage('why.reused')] : []
  const edited = state.acts.includes('params') ? [createExplanationMessage('why.paramsEdited')] : []
  const isUncertain = state.status === 'failed' && mayHaveTakenEffect(finder.history.state, node)
  const effect = isUncertain ? [createExplanationMessage('why.possibleEffect')] : []
  return joinMessages('text.sentences', [describeStatus(finder, node, state), ...effect, ...edited, ...reused])
}

function describeStatus(finder: CauseFinder, node: RunNode, state: NodeState): Message {
  const { id } = node
  const { attempts, reason } = state
  const error = formatErrorClause(state.error)
  switch (state.status) {
    case 'pending':
    case 'running':
      return describeWait(finder, node, state)
    case 'skipped':
      return describeSkip(finder, node, state)
    case 'cancelled':
      return createExplanationMessage('why.cancelled', { id, reason: describeOutcome(state, node.spec) ?? '' })
    case 'failed':
      if (state.acts.includes('fail')) return createExplanationMessage('why.failedManually', { id, error })
      if (state.cause) return createExplanationMessage('why.failedByCause', { id, cause: state.cause })
      if (attempts > 1) return createExplanationMessage('why.failedAfterAttempts', { id, attempts, error })
      return createExplanationMessage('why.failed', { id, error })
    case 'done':
      if (state.acts.includes('output')) return createExplanationMessage('why.manualOutput', { id })
      if (reason === 'fallback') return createExplanationMessage('why.usedFallback', { id, error })
      if (reason === 'max_rounds') return createExplanationMessage('why.maxRounds', { id })
      if (node.race) return createExplanationMessage('why.wonRace', { id, race: node.race.vertex.name })
      return attempts > 1
        ? createExplanationMessage('why.succeededOnAttempt', { id, attempts })
        : createExplanationMessage('why.succeeded', { id })
  }
}

/** Returns the first line of `error`, followed by the error of a failed fallback, which is on the last line. */
function formatErrorClause(error: string | null): string {
  const fallback = error?.match(/^The fallback failed too: .*/m)?.[0]
  return [getFirstLine(error), ...(fallback ? [fallback] : [])].map((line) => line.replace(/[.。]$/, '')).join('. ')
}

function describeSkip({ history, seq }: CauseFinder, node: RunNode, { reason, cause, note }: NodeState): Message {
  const { id, spec } = node
  if (reason === 'upstream_failed') return createExplanationMessage('why.upstreamFailed', { id, cause: cause ?? '' })
  if (reason === 'skipped_by_user') return createExplanationMessage('why.skippedManually', { id })
  if (reason === 'rejected')
    return note
      ? createExplanationMessage('why.rejectedWithNote', { id, note: formatErrorClause(note) })
      : createExplanationMessage('why.rejected', { id })
  // An imported run has only the text of the condition.
  if (reason === 'condition' && !spec.condition)
    return createExplanationMessage('why.conditionFalse', { id, condition: note ?? '' })
  if (reason !== 'condition' || !spec.condition)
    return createExplanationMessage('why.upstreamSkipped', { id, cause: cause ?? '' })
  const condition = spec.condition.text
  const values = listOperands(history, node, spec.condition, seq).map(({ path, value }) =>
    value === undefined
      ? createExplanationMessage('why.operandMissing', { path })
      : createExplanationMessage('why.operandValue', { path, value: formatValuePreview(value) }),
  )
  return values.length
    ? createExplanationMessage('why.conditionFalseWithOperands', {
        id,
        condition,
        values: joinMessages('text.list', values),
      })
    : createExplanationMessage('why.conditionFalse', { id, condition })
}

function describeWait(finder: CauseFinder, node: RunNode, state: NodeState): Message {
  const { id } = node
  const { attempts } = state
  const time = formatMs(state.until ?? 0)
  const error = formatErrorClause(state.error)
  switch (state.phase) {
    case null:
      return describeUndecidedNode(finder, node)
    case 'wave':
      return createExplanationMessage('why.awaitingWave', { id })
    case 'delay':
      return createExplanationMessage('why.delayed', { id, time })
    case 'queue':
      return createExplanationMessage('why.queued', { id })
    case 'approval':
      return createExplanationMessage('why.awaitingApproval', { id })
    case 'call':
      return createExplanationMessage('why.running', { id, attempts, max: state.maxAttempts })
    case 'backoff':
      return createExplanationMessage('why.backoff', {
        id,
        time,
        attempts,
        error,
      })
    case 'failing':
      return createExplanationMessage('why.lastAttemptFailed', { id, error })
    case 'fallback':
      return createExplanationMessage('why.runningFallback', { id, error })
    case 'cut_off':
      if (!state.repeats && state.repeatOf !== null) return describeWithheldCall(id, state.repeatOf)
      return createExplanationMessage('why.interrupted', { id })
    case 'held':
      if (state.hold!.at === 'failure') return createExplanationMessage('why.breakpointOnFailure', { id, error })
      return state.hold!.at === 'before'
        ? createExplanationMessage('why.breakpointBefore', { id })
        : createExplanationMessage('why.breakpointOnResult', { id })
    case 'children':
      return createExplanationMessage('why.awaitingChildren', { id })
  }
}

function describeUndecidedNode(finder: CauseFinder, node: RunNode): Message {
  const { history, seq } = finder
  const { id } = node
  const [first, ...otherDependencies] = finder.listPendingDependencies(node)
  if (first) {
    const dependency = first.name
    return otherDependencies.length
      ? createExplanationMessage('why.awaitingDependencies', { id, dependency, count: otherDependencies.length })
      : createExplanationMessage('why.awaitingDependency', { id, dependency })
  }
  if (history.getStatusAt(seq) === 'paused') return createExplanationMessage('why.awaitingResume', { id })
  const replanning = [...history.state.replansGranted].find(
    (failed) => failed.scope === node.scope && history.getNodeStateAt(failed, seq).replan === 'asked',
  )
  return replanning
    ? createExplanationMessage('why.awaitingReplan', { id, cause: replanning.id })
    : createExplanationMessage('why.awaitingEvaluation', { id })
}

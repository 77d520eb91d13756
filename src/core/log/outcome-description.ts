import type { NodeSpec } from '../../plan/spec.ts'
import type { NodeState } from './node-state.ts'
import { createOutcomeMessage } from './outcome-messages.ts'
import type { Message } from '../../plan/messages/message.ts'
import { createVerbatimMessage } from '../../plan/messages/common-messages.ts'

export function getFirstLine(text: string | null): string {
  return text?.split('\n', 1)[0] ?? ''
}

/** Returns a one-line description of the outcome of a settled `node`, or undefined for a plain success. */
export function describeOutcome(node: NodeState, spec: NodeSpec): Message | undefined {
  if (node.pinned) return createOutcomeMessage('outcome.pinned')
  const description = describeReason(node, spec)
  if (!node.reused) return description
  return description
    ? createOutcomeMessage('outcome.reusedWithReason', { reason: description })
    : createOutcomeMessage('outcome.reused')
}

/**
 * Describes why the call of the node `id` is withheld. `originalId` is the node whose call may have had a side effect.
 */
export function describeWithheldCall(id: string, originalId: string): Message {
  return originalId === id
    ? createOutcomeMessage('outcome.withheld')
    : createOutcomeMessage('outcome.withheldRepeat', { id: originalId })
}

function describeError(error: string | null): Message | undefined {
  const line = getFirstLine(error)
  return line ? createVerbatimMessage(line) : undefined
}

function describeReason(node: NodeState, spec: NodeSpec): Message | undefined {
  const { cause, error, note } = node
  switch (node.reason) {
    case null:
      if (node.acts.includes('output')) return createOutcomeMessage('outcome.manualOutput')
      if (spec.raceGroup !== null) return createOutcomeMessage('outcome.wonRace')
      return node.attempts > 1
        ? createOutcomeMessage('outcome.succeededOnAttempt', { attempt: node.attempts, max: node.maxAttempts })
        : undefined
    case 'upstream_failed':
      return createOutcomeMessage('outcome.upstreamFailed', { cause: cause ?? '' })
    case 'branch_not_taken':
      return createOutcomeMessage('outcome.branchNotTaken', { cause: cause ?? '' })
    case 'condition':
      return createOutcomeMessage('outcome.conditionFalse', { condition: spec.condition?.text ?? note ?? '' })
    case 'rejected':
      return note
        ? createOutcomeMessage('outcome.rejectedWithNote', { note })
        : createOutcomeMessage('outcome.rejected')
    case 'race_lost':
      return cause ? createOutcomeMessage('outcome.lostRace', { cause }) : createOutcomeMessage('outcome.groupLostRace')
    case 'run_aborted':
      return cause ? createOutcomeMessage('outcome.abortedBy', { cause }) : createOutcomeMessage('outcome.aborted')
    case 'stopped':
      return createOutcomeMessage('outcome.stopped')
    case 'skipped_by_user':
      return createOutcomeMessage('outcome.skippedManually')
    case 'replanned':
      return createOutcomeMessage('outcome.removedByReplan')
    case 'fallback':
      return createOutcomeMessage('outcome.fallback', { error: getFirstLine(error) })
    case 'max_rounds':
      return describeError(error) ?? createOutcomeMessage('outcome.maxRounds')
    case 'timeout':
    case 'error':
    case 'not_accepted':
    case 'bad_input':
      if (node.status !== 'cancelled') return describeError(error)
      return node.reason === 'timeout'
        ? createOutcomeMessage('outcome.groupTimedOut')
        : createOutcomeMessage('outcome.groupFailed')
  }
}

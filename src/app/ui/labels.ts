import type { NodeState } from '../../core/log/node-state.ts'
import { getCallParams } from '../../core/log/node-values.ts'
import { describeOutcome, describeWithheldCall, getFirstLine } from '../../core/log/outcome-description.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import { toText } from '../../plan/expressions/template.ts'
import { formatMs } from '../../plan/values/duration.ts'
import { getChild } from '../../plan/values/json.ts'
import type { StoredRun } from '../../project/records.ts'
import { t, translateMessage } from './i18n/translate.ts'
import { formatShortTime } from './short-time.ts'
import { getStatusLabel } from './status.tsx'

export const INTERVENTION_LABELS = {
  params: 'compare.params',
  output: 'compare.output',
  skip: 'status.manualSkip',
  fail: 'status.manualFailure',
  retry: 'status.manualRetry',
} as const

export function getNodeStatusLabel({ status, phase, reason, attempts, maxAttempts, repeats }: NodeState): string {
  switch (phase) {
    case 'wave':
      return t('status.nextWave')
    case 'delay':
      return t('status.delayed')
    case 'queue':
      return t('status.queued')
    case 'approval':
      return t('status.needsApproval')
    case 'cut_off':
      return repeats ? t('status.callInterrupted') : t('status.needsDecision')
    case 'held':
      return t('status.atBreakpoint')
    case 'backoff':
      return t('status.retry', { attempt: attempts + 1, max: maxAttempts })
    case 'fallback':
      return t('status.fallingBack')
    case 'call':
      return attempts > 1 ? `${getStatusLabel(status)} ${attempts}/${maxAttempts}` : getStatusLabel(status)
    default:
      return status === 'done' && reason === 'fallback' ? t('common.fallback') : getStatusLabel(status)
  }
}

/** Returns one line that describes the current activity or the outcome of `node`. */
export function describeNodeState(state: NodeState, node: RunNode): string {
  if (state.settled) {
    const outcome = describeOutcome(state, node.spec)
    return outcome ? translateMessage(outcome) : ''
  }
  if (state.held)
    return state.held.at === 'before'
      ? t('status.beforeStart')
      : state.held.at === 'result'
        ? t('debugger.breakOnResult')
        : getFirstLine(state.held.error)
  if (state.phase === 'approval') return toText(getChild(getCallParams(node), 'message') ?? null)
  if (state.phase === 'cut_off')
    return state.repeats
      ? t('status.possibleEffect')
      : translateMessage(describeWithheldCall(node.id, state.repeatOf ?? node.id))
  return state.text ? state.text.slice(-200).trimEnd().split('\n').at(-1)! : getFirstLine(state.error)
}

export function formatRunSummary({ started, mode, parent, status, duration, imported, sent }: StoredRun): string {
  return [
    formatShortTime(started),
    parent && t('status.forkTag'),
    mode === 'simulated' ? t('common.simulatedTag') : !imported && !sent && t('status.realTag'),
    imported ? t('status.traceTag') : sent && t('status.fromProgramTag'),
    status !== 'running' && formatMs(duration),
  ]
    .filter(Boolean)
    .join(' · ')
}

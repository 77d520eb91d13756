import { getCaseNames } from '../../../plan/spec.ts'
import type { RunStatus } from '../../../core/log/events.ts'
import { RunHistory } from '../../../core/log/history.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { resolveRunOutput } from '../../../core/log/summary.ts'
import { formatPreview } from '../../ui/card-text.ts'
import { t } from '../../ui/i18n/translate.ts'

const MAX_DECISIONS = 20

export interface RowSummary {
  runId: string
  simulated: boolean
  status: RunStatus
  /** The run's decisions: each branch's selected case, each race's winner and each node whose condition was true. */
  path: string
  answer: string
  duration: number
  tokens: string
}

export function summarizeRun(state: RunState): RowSummary {
  const decisions = state.nodes
    .filter(
      ({ status, spec }) => status === 'done' && (getCaseNames(spec) || spec.condition || spec.raceGroup !== null),
    )
    .slice(0, MAX_DECISIONS)
    .map(({ id, spec, output }) => (getCaseNames(spec) ? `${id}: ${output}` : id))
  const { output, error } = resolveRunOutput(state)
  const tokens = RunHistory.getShared(state).getTokensAt(state.events.length)
  return {
    runId: state.header.id,
    simulated: state.header.mode === 'simulated',
    status: state.status,
    path: decisions.join(' · ') || t('runs.noBranches'),
    answer: error ?? formatPreview(output, 200),
    duration: state.time,
    tokens: `${tokens.estimated ? '≈' : ''}${tokens.input + tokens.output}`,
  }
}

import { ChevronRight, MessageSquarePlus, Play, X } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import type { PlannerStep } from '../../../planner/request.ts'
import { useIsCommandEnabled } from '../../components/CommandButton.tsx'
import { formatTokenUsage } from '../../components/ModelCalls.tsx'
import { executeCommand } from '../../state/commands.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { useModelName } from '../../state/model-settings.ts'
import { PLAN_MODE_LABELS, type PlanningProgress } from '../../state/planner/planning-state.ts'
import { Planning } from '../../state/planner/planning.ts'
import { t, translateMessage, type LabelKey } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { StatusLabel } from '../../ui/status.tsx'
import './prompt.css'

const STRATEGY_LABELS: Record<PlannerStep['rung'], LabelKey> = {
  structured: 'planner.structuredStrategy',
  extracted: 'planner.extractedStrategy',
  retry: 'planner.retryStrategy',
  rules: 'planner.rulesStrategy',
}

/** Shows each planning strategy tried for the latest prompt, and the available next actions. */
export function PlanningProgressPanel({ progress }: { progress: PlanningProgress }): ReactNode {
  const { mode, steps, characters, result, error, retryWithRules } = progress
  const workspace = useWorkspace()
  const planning = workspace.getExtension(Planning)
  const busy = useStoreState(planning, (state) => state.busy)
  const hasModel = useModelName() !== null
  const failedSteps = steps.filter(({ problems }) => problems.length > 0)
  return (
    <section className="planner-progress" aria-label={t('planner.label')}>
      <div className="planner-step" role="status">
        {mode && <span className="chip">{t(PLAN_MODE_LABELS[mode])}</span>}
        {steps.map(({ rung: strategy, problems }, index) => (
          <Fragment key={strategy}>
            {index > 0 && <ChevronRight size={12} />}
            <StatusLabel status={problems.length ? 'failed' : 'done'} label={t(STRATEGY_LABELS[strategy])} />
          </Fragment>
        ))}
        {busy && <StatusLabel status="running" label={mode ? t('planner.planning') : t('planner.choosingMode')} />}
        <span className="hint clip" title={result && formatTokenUsage(result.tokens)}>
          {result
            ? formatTokenUsage(result.tokens)
            : busy && characters > 0 && t('common.characterCount', { count: characters })}
        </span>
        <span className="spacer" />
        {result && <NextSteps hasModel={hasModel} />}
        {!busy && <IconButton icon={X} label={t('common.dismiss')} onClick={() => planning.dismissProgress()} />}
      </div>
      {result?.madeBy === 'rules' && <p className="hint">{t('planner.madeByRules')}</p>}
      {result?.diff && <ChangeList diff={result.diff} />}
      {result && result.leftOut.length > 0 && (
        <p className="callout warning">{result.leftOut.map(translateMessage).join('\n')}</p>
      )}
      {error && (
        <div className="callout error" role="alert">
          <strong>{t('planner.failed')}</strong> {error}
          <div className="planner-step">
            {retryWithRules && (
              <button className="small" onClick={retryWithRules}>
                {t('planner.useRules')}
              </button>
            )}
            <button className="small" onClick={() => workspace.view.openSettings('model')}>
              {t('planner.modelSettings')}
            </button>
          </div>
        </div>
      )}
      {failedSteps.length > 0 && (
        <details>
          <summary>{t('planner.stepFailures')}</summary>
          <dl className="facts">
            {failedSteps.map(({ rung: strategy, problems }) => (
              <Fragment key={strategy}>
                <dt>{t(STRATEGY_LABELS[strategy])}</dt>
                <dd>{problems.map(translateMessage).join('\n')}</dd>
              </Fragment>
            ))}
          </dl>
        </details>
      )}
    </section>
  )
}

function NextSteps({ hasModel }: { hasModel: boolean }): ReactNode {
  const workspace = useWorkspace()
  const planning = workspace.getExtension(Planning)
  const isReviewing = useStoreState(planning, ({ review }) => review !== null)
  const isHosting = useStoreState(workspace.host, (host) => host.isHosting)
  const canRun = useIsCommandEnabled('run') && !isHosting
  const canUndo = useIsCommandEnabled('undo')
  const startRealRun = (): void => {
    workspace.view.selectNodes([])
    workspace.view.setMode('real')
    void executeCommand(workspace, 'run')
  }
  if (isReviewing)
    return (
      <>
        <button className="small" disabled={!canUndo} onClick={() => planning.undoRevision()}>
          {t('planner.undoRevision')}
        </button>
        <button className="small primary" onClick={() => planning.acceptRevision()}>
          {t('planner.accept')}
        </button>
      </>
    )
  return (
    <>
      <IconButton
        icon={MessageSquarePlus}
        label={t('planner.newConversation')}
        onClick={() => planning.clearConversation()}
      />
      {hasModel ? (
        <button className="small" disabled={!canRun} onClick={startRealRun}>
          <Play size={12} />
          {t('planner.getAnswer')}
        </button>
      ) : (
        <button className="small" onClick={() => workspace.view.openSettings('model')}>
          {t('planner.setModel')}
        </button>
      )}
    </>
  )
}

function ChangeList({ diff }: { diff: NonNullable<NonNullable<PlanningProgress['result']>['diff']> }): ReactNode {
  const kinds = [
    [t('planner.added'), 'done', diff.added],
    [t('planner.changed'), 'degraded', diff.changed],
    [t('planner.removed'), 'failed', diff.removed],
  ] as const
  return (
    <ul className="planner-step changes" aria-label={t('planner.changes')}>
      {kinds.flatMap(([label, displayStatus, ids]) =>
        ids.map((id) => (
          <li key={id} className={`status-${displayStatus}`}>
            {label} <code>{id}</code>
          </li>
        )),
      )}
    </ul>
  )
}

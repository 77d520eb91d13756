import { ChevronDown, ChevronRight, CircleAlert, Trophy } from 'lucide-react'
import type { ReactNode } from 'react'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { NodeState } from '../../../core/log/node-state.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { Slot } from '../../components/Slot.tsx'
import { useOptionalRun, useWorkspace } from '../../state/hooks.tsx'
import { formatCallLabel, formatNodeSettings, formatOutputPreview } from '../../ui/card-text.ts'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { describeNodeState, getNodeStatusLabel } from '../../ui/labels.ts'
import { getNodeIcon } from '../../ui/node-kinds.ts'
import { StatusLabel } from '../../ui/status.tsx'
import { ChildProgress } from './ChildProgress.tsx'
import type { CardData } from './NodeCard.tsx'
import { OriginBadge } from './OriginBadge.tsx'

interface Props {
  id: string
  data: CardData
  state: NodeState
  diamond: boolean
  isRaceWinner: boolean
}

/** Renders the header, status and summary of a node's card. */
export function CardContent({ id, data, state, diamond, isRaceWinner }: Props): ReactNode {
  const workspace = useWorkspace()
  const { source, run, loop, fold, inRun, problemMessage } = data
  const Icon = getNodeIcon(source, loop)
  const index = run && run.scope.index !== null && run.scope.body === run ? run.scope.index : null
  return (
    <>
      {diamond && (
        <svg className="diamond-shape" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
          <polygon points="0,50 50,0 100,50 50,100" />
        </svg>
      )}
      <div className="card-head">
        {isRaceWinner ? <Trophy size={14} className="card-icon" /> : <Icon size={14} className="card-icon" />}
        <span className="card-name clip" title={source.name}>
          {index === null
            ? (source.name ?? source.id)
            : run!.scope.container!.spec.source.repeat
              ? t('common.round', { number: index + 1 })
              : `${source.id}[${index}]`}
        </span>
        {!diamond && state.startedAt !== null && !state.reused && !state.pinned && <ElapsedTime state={state} />}
        {fold && (
          <IconButton
            className="nodrag"
            icon={fold === 'folded' ? ChevronRight : ChevronDown}
            label={t(fold === 'folded' ? 'canvas.expand' : 'canvas.collapse', { id })}
            onClick={() => workspace.view.setUnfolded(id, fold === 'folded')}
          />
        )}
      </div>
      <div className="card-line">
        {inRun && (
          <StatusLabel
            status={getDisplayStatus(state)}
            label={getNodeStatusLabel(state)}
            icon={state.until === null ? undefined : <Countdown state={state} />}
          />
        )}
        <code className="clip">{diamond && inRun ? formatOutputPreview(state) : formatCallLabel(source, loop)}</code>
      </div>
      {!diamond && (
        <div className="card-line card-summary">
          {run && inRun ? (
            <OutcomeSummary run={run} state={state} hiddenCount={data.hiddenCount} />
          ) : (
            <SettingsSummary data={data} />
          )}
        </div>
      )}
      {diamond && problemMessage && <CircleAlert size={14} className="diamond-problem" aria-label={problemMessage} />}
      {run && <OriginBadge node={run} state={state} />}
      {!inRun && <Slot name="card.overlay" id={id} />}
      <Slot name="card.indicators" id={id} inRun={inRun} />
      {run && (state.phase === 'approval' || state.phase === 'cut_off') && (
        <Slot name="card.decision" node={run} phase={state.phase} />
      )}
    </>
  )
}

function SettingsSummary({ data: { source, problemMessage, hasError } }: { data: CardData }): ReactNode {
  if (!problemMessage) return <span className="clip">{formatNodeSettings(source)}</span>
  return (
    <span className={`status clip ${hasError ? 'status-failed' : 'status-degraded'}`} title={problemMessage}>
      <CircleAlert size={13} />
      <span className="clip">{problemMessage}</span>
    </span>
  )
}

function OutcomeSummary({
  run,
  state,
  hiddenCount,
}: {
  run: RunNode
  state: NodeState
  hiddenCount: number
}): ReactNode {
  const workspace = useWorkspace()
  if (run.scopes && state.startedAt !== null) return <ChildProgress container={run} hiddenCount={hiddenCount} />
  // `OriginBadge` already labels a reused or pinned result.
  const line = state.status === 'done' && (state.reused || state.pinned) ? '' : describeNodeState(state, run)
  const { cause } = state
  if (cause !== null) {
    return (
      <button
        className="link clip nodrag"
        title={line}
        onClickCapture={(event) => (event.stopPropagation(), workspace.view.revealNode(cause))}
      >
        {line}
      </button>
    )
  }
  const text =
    line ||
    (state.status === 'done'
      ? formatOutputPreview(state)
      : state.status === 'pending'
        ? formatNodeSettings(run.spec.source)
        : '')
  return (
    <span className={state.text && !state.settled ? 'clip streaming' : 'clip'} title={text}>
      <span>{text}</span>
    </span>
  )
}

function ElapsedTime({ state: { startedAt, endedAt } }: { state: NodeState }): ReactNode {
  const text = useOptionalRun(({ time }) => {
    const elapsed = Math.max(0, (endedAt ?? time) - startedAt!)
    return endedAt === null && elapsed < 60_000 ? `${(elapsed / 1000).toFixed(1)} s` : formatMs(elapsed)
  })
  return <span className="card-time">{text}</span>
}

/** A progress ring that shows the remaining time of a backoff or a delay. */
function Countdown({ state: { since, until } }: { state: NodeState }): ReactNode {
  const remainingPercent = useOptionalRun(({ time }) =>
    Math.round(Math.max(0, Math.min(1, (until! - time) / (until! - since! || 1))) * 100),
  )
  return (
    <svg className="countdown" width="13" height="13" viewBox="0 0 14 14" aria-hidden>
      <circle cx="7" cy="7" r="5.5" />
      <circle cx="7" cy="7" r="5.5" pathLength="100" strokeDasharray={`${remainingPercent} 100`} />
    </svg>
  )
}

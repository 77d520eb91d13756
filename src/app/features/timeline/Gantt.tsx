import { memo, useEffect, useMemo, useRef, type CSSProperties, type MouseEvent, type ReactNode } from 'react'
import { findCriticalPath } from '../../../analysis/causality/critical-path.ts'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { RunHistory } from '../../../core/log/history.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { useNodeState, useRun, useRunSession, useView, useWorkspace } from '../../state/hooks.tsx'
import type { RunSessionState } from '../../state/run-session.ts'
import { t } from '../../ui/i18n/translate.ts'
import { getSpanLabel } from '../../ui/span-label.ts'
import { buildSpans, type TimelineSpan } from '../../ui/spans.ts'
import { StatusIcon } from '../../ui/status.tsx'
import { VirtualList } from '../../ui/VirtualList.tsx'
import { PauseMarkers } from './PauseMarkers.tsx'
import { flattenDepthFirst, formatIndentedName } from './waterfall.ts'

export function Gantt(): ReactNode {
  const run = useRunSession()!
  const history = useRun((runState) => runState.history)
  const chart = useRef<HTMLDivElement>(null)
  const { nodes, header, root } = history.state
  const rows = useMemo(() => (header.imported ? flattenDepthFirst(root.listNodes()) : nodes), [nodes, header, root])
  const rowCount = useRun(({ seq }) => (header.imported ? rows.length : history.countNodesAt(seq)))
  const selectedNode = useView(({ selected }) => history.state.findNode(selected[0] ?? ''))
  const selectedIndex = useMemo(() => selectedNode && rows.indexOf(selectedNode), [selectedNode, rows])

  const ended = useRun(() => history.state.ended)
  const critical = useMemo(() => new Set(ended ? findCriticalPath(history.state) : []), [history, ended])

  // CSS positions the bars from `--span`, so a growing `duration` re-renders no row.
  useEffect(() => {
    const setChartDuration = ({ duration }: RunSessionState): void =>
      chart.current?.style.setProperty('--span', `${duration || 1}`)
    setChartDuration(run.state)
    return run.subscribe(setChartDuration)
  }, [run])

  return (
    <div ref={chart} className={header.imported ? 'gantt waterfall' : 'gantt'}>
      <VirtualList
        label={t('timeline.gantt')}
        count={rowCount}
        activeIndex={selectedIndex}
        renderRow={(index) => <Row history={history} node={rows[index]!} critical={critical.has(rows[index]!)} />}
      >
        <PauseMarkers history={history} />
        <Cursor />
      </VirtualList>
    </div>
  )
}

function Cursor(): ReactNode {
  const fraction = useRun(({ time, duration }) => time / (duration || 1))
  return <div className="gantt-cursor" style={{ '--share': fraction } as CSSProperties} />
}

/** Only a span that has not ended re-renders as the cursor moves. */
const Bar = memo(function Bar(span: TimelineSpan): ReactNode {
  const { phase, displayStatus, from, to, error } = span
  const end = useRun(({ time }) => to ?? time)
  return (
    <i
      className={`span ${phase} status-${displayStatus}`}
      style={{ left: `calc(${from} / var(--span) * 100%)`, width: `calc(${end - from} / var(--span) * 100%)` }}
      title={[getSpanLabel(span), to !== null && formatMs(to - from), error].filter(Boolean).join(' · ')}
    />
  )
})

const Row = memo(function Row({
  history,
  node,
  critical,
}: {
  history: RunHistory
  node: RunNode
  critical: boolean
}): ReactNode {
  const workspace = useWorkspace()
  const run = useRunSession()!
  const state = useNodeState(node)
  const selected = useView((view) => view.selected.includes(node.id))
  const spans = buildSpans(history.listNodeEvents(node, run.state.seq))
  const seekToPointer = ({ currentTarget, clientX }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect()
    run.seekTime(Math.max(0, (clientX - left) / width) * run.state.duration)
  }
  return (
    <div
      className={critical ? 'list-row critical' : 'list-row'}
      aria-current={selected}
      onClick={() => workspace.view.revealNode(node.id)}
    >
      <button className="gantt-name">
        <StatusIcon status={getDisplayStatus(state)} />
        <span className="clip" title={node.id}>
          {history.state.header.imported ? formatIndentedName(node) : node.id}
        </span>
        {critical && (
          <span className="critical-tag" title={t('timeline.onCriticalPath')}>
            {t('timeline.critical')}
          </span>
        )}
      </button>
      <div className="gantt-track" onDoubleClick={seekToPointer}>
        {spans.map((span, index) => (
          <Bar key={index} {...span} />
        ))}
        {state.settled && spans.length === 0 && (
          <i
            className={`moment status-${getDisplayStatus(state)}`}
            style={{ left: `calc(${state.endedAt} / var(--span) * 100%)` }}
          />
        )}
      </div>
      <span className="gantt-time">
        {state.settled && state.startedAt !== null && formatMs(state.endedAt! - state.startedAt)}
      </span>
    </div>
  )
})

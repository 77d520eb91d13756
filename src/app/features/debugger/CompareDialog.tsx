import { useEffect, useMemo, useState, type ReactNode } from 'react'
import { diffRuns } from '../../../analysis/diff/diff.ts'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { loadStoredRun } from '../../state/runs/run-files.ts'
import { formatOutputPreview } from '../../ui/card-text.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { Field } from '../../ui/Field.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { describeNodeState, formatRunSummary } from '../../ui/labels.ts'
import { StatusIcon, StatusLabel } from '../../ui/status.tsx'
import { ROW_HEIGHT, VirtualList } from '../../ui/VirtualList.tsx'
import { formatNodeDuration, NodeOutcome } from './NodeOutcome.tsx'

const MAX_VISIBLE_ROWS = 10
const CHANGE_LABELS = {
  presence: 'compare.onlyInOne',
  definition: 'compare.definition',
  status: 'compare.status',
  params: 'compare.params',
  output: 'compare.output',
  error: 'compare.error',
  attempts: 'compare.attempts',
} as const

/** Compares the active run with another stored run. The default is the run that it was forked from. */
export function CompareDialog(): ReactNode {
  const workspace = useWorkspace()
  const [state] = useState(() => workspace.run!.log)
  const otherRuns = useStoreState(workspace.library, (library) => library.runs).filter(
    ({ id }) => id !== state.header.id,
  )
  const [otherId, setOtherId] = useState(
    (otherRuns.find(({ id }) => id === state.header.fork?.parent) ?? otherRuns[0])?.id,
  )
  const [otherRun, setOtherRun] = useState<RunState | Error>()
  useEffect(() => {
    let isCurrent = true
    if (otherId)
      void loadStoredRun(workspace, otherId)
        .catch((error: Error) => error)
        .then((loaded) => isCurrent && setOtherRun(loaded))
    return () => void (isCurrent = false)
  }, [workspace, otherId])
  return (
    <Dialog
      wide
      title={t('compare.title')}
      onClose={() => workspace.view.closeDialog()}
      buttons={<button onClick={() => workspace.view.closeDialog()}>{t('common.close')}</button>}
    >
      <Field label={t('compare.selectRun')}>
        <select value={otherId} onChange={({ target }) => setOtherId(target.value)}>
          {otherRuns.map((run) => (
            <option key={run.id} value={run.id}>
              {run.name} · {formatRunSummary(run)}
            </option>
          ))}
        </select>
      </Field>
      {otherRun instanceof Error ? (
        <p className="callout error">{otherRun.message}</p>
      ) : (
        otherRun && <Differences key={otherRun.header.id} before={otherRun} after={state} />
      )}
    </Dialog>
  )
}

function Differences({ before, after }: { before: RunState; after: RunState }): ReactNode {
  const { rows, first, inputChanged } = useMemo(() => diffRuns(before, after), [before, after])
  const [selectedRow, setSelectedRow] = useState(first ?? rows[0])
  const formatChanges = (row: (typeof rows)[number]): string =>
    row.changed.map((change) => t(CHANGE_LABELS[change])).join(', ')
  const renderHeading = (title: string, run: RunState): ReactNode => (
    <span>
      {title} <StatusLabel status={run.status} />{' '}
      <span className="hint">
        {formatMs(run.time)}
        {run.header.mode === 'simulated' && ` · ${t('common.simulatedTag')}`}
      </span>
    </span>
  )
  const renderRow = (index: number): ReactNode => {
    const row = rows[index]!
    return (
      <button
        className={row.changed.length ? 'list-row diff-row changed' : 'list-row diff-row'}
        aria-current={row === selectedRow}
        onClick={() => setSelectedRow(row)}
      >
        <code className="clip">{row.id}</code>
        <DiffCell node={row.a} />
        <DiffCell node={row.b} />
        <span className="clip">{formatChanges(row)}</span>
      </button>
    )
  }
  return (
    <>
      <p>
        {inputChanged && `${t('compare.inputsDiffer')} `}
        {first ? t('compare.firstDifference', { id: first.id, changes: formatChanges(first) }) : t('compare.identical')}
      </p>
      <div className="diff-table">
        <div className="diff-row diff-head">
          <span>{t('common.node')}</span>
          {renderHeading(t('compare.otherRun'), before)}
          {renderHeading(t('common.thisRun'), after)}
          <span>{t('compare.differences')}</span>
        </div>
        <VirtualList
          label={t('common.nodes')}
          count={rows.length}
          activeIndex={rows.indexOf(first!)}
          style={{ height: Math.min(rows.length, MAX_VISIBLE_ROWS) * ROW_HEIGHT }}
          renderRow={renderRow}
        />
      </div>
      {selectedRow && (
        <div className="side-by-side">
          <NodeOutcome title={t('compare.nodeInOtherRun', { id: selectedRow.id })} node={selectedRow.a} />
          <NodeOutcome title={t('compare.nodeInThisRun', { id: selectedRow.id })} node={selectedRow.b} />
        </div>
      )}
    </>
  )
}

function DiffCell({ node }: { node: RunNode | null }): ReactNode {
  if (!node) return <span />
  return (
    <span className="diff-cell">
      <StatusIcon status={getDisplayStatus(node)} />
      <span className="clip">{formatOutputPreview(node) || describeNodeState(node, node)}</span>
      <span className="hint">{formatNodeDuration(node)}</span>
    </span>
  )
}

import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { StoredRun } from '../../../project/records.ts'
import { useRunSession, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { openStoredRun, removeRun } from '../../state/runs/run-files.ts'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'
import { formatRunSummary } from '../../ui/labels.ts'
import { getStatusLabel, StatusIcon } from '../../ui/status.tsx'

export function RunHistoryList(): ReactNode {
  const runs = useStoreState(useWorkspace().library, (library) => library.runs)
  return (
    <>
      <h2>{t('shell.history')}</h2>
      {runs.length === 0 && <p className="hint">{t('shell.historyHint')}</p>}
      <ul className="run-list">
        {flattenForkTree(runs).map(({ run, depth }) => (
          <RunRow key={run.id} run={run} depth={depth} />
        ))}
      </ul>
    </>
  )
}

/** Returns `runs` in depth-first order, each followed by its forks. The tree with the newest run comes first. */
function flattenForkTree(runs: readonly StoredRun[]): { run: StoredRun; depth: number }[] {
  const byId = new Map(runs.map((run) => [run.id, run]))
  const findRoot = (run: StoredRun): StoredRun => {
    const ancestors = new Set([run])
    for (const { parent } of ancestors) if (byId.has(parent!)) ancestors.add(byId.get(parent!)!)
    return [...ancestors].at(-1)!
  }
  const visited = new Set<StoredRun>()
  const flattenSubtree = (run: StoredRun, depth: number): { run: StoredRun; depth: number }[] =>
    visited.has(run)
      ? []
      : [
          { run, depth },
          ...(visited.add(run) &&
            runs
              .filter(({ parent }) => parent === run.id)
              .toReversed()
              .flatMap((fork) => flattenSubtree(fork, depth + 1))),
        ]
  return runs.flatMap((run) => flattenSubtree(findRoot(run), 0))
}

function RunRow({ run, depth }: { run: StoredRun; depth: number }): ReactNode {
  const workspace = useWorkspace()
  const isActive = useRunSession()?.id === run.id
  const isLive = useStoreState(
    workspace.host,
    ({ isHosting }) => (isHosting && isActive) || workspace.host.isRunLive(run.id),
  )
  const status = isLive ? 'running' : run.status === 'running' ? 'paused' : run.status
  const showRun = (): void =>
    isLive && isActive
      ? workspace.view.setShowing('run')
      : void openStoredRun(workspace, run.id).catch(workspace.notices.createErrorReporter(t('runs.cannotShow')))
  return (
    <li aria-current={isActive} className={depth ? 'fork' : undefined} style={{ marginLeft: Math.min(depth, 3) * 8 }}>
      <button
        className="quiet"
        title={`${run.name}: ${getStatusLabel(status)} · ${formatRunSummary(run)}`}
        onClick={showRun}
      >
        <StatusIcon status={status} />
        <span className="run-row">
          <span className="clip">{run.name || t('common.untitled')}</span>
          <span className="hint clip">{formatRunSummary(run)}</span>
        </span>
      </button>
      {!isLive && (
        <IconButton
          icon={X}
          label={t('shell.deleteRun')}
          onClick={() =>
            void removeRun(workspace, run.id).catch(workspace.notices.createErrorReporter(t('shell.deleteRunFailed')))
          }
        />
      )}
    </li>
  )
}

import type { ReactNode } from 'react'
import { getDisplayStatus } from '../../../core/log/display-status.ts'
import type { RunNode } from '../../../core/log/run-node.ts'
import { useOptionalRun } from '../../state/hooks.tsx'
import { getNodeStateAtCursor } from '../../state/run-session.ts'
import { t } from '../../ui/i18n/translate.ts'

/** Up to this many children get one segment each. Above it, the bar has one segment per status. */
const MAX_SEGMENTS = 24

/**
 * Shows the settled and total child counts of `container` ("37/100"), or its current round, with a bar of child
 * statuses.
 */
export function ChildProgress({ container, hiddenCount }: { container: RunNode; hiddenCount: number }): ReactNode {
  // Serialized to one string, so that the card re-renders only when a count or status changes.
  const progressKey = useOptionalRun((cursor) => {
    const { history, seq } = cursor
    const { total, done, failed, settled } = history.getProgressAt(container, seq)
    const children = total > MAX_SEGMENTS ? [] : history.listChildrenAt(container, seq)
    const childStatuses = children.map((child) => getDisplayStatus(getNodeStateAtCursor(cursor, child)))
    return [total, settled, done, failed, ...childStatuses].join(' ')
  })
  if (progressKey === undefined) return null
  const [total = 0, settled = 0, done = 0, failed = 0] = progressKey.split(' ', 4).map(Number)
  const childStatuses = progressKey.split(' ').slice(4)
  const { work } = container.spec
  return (
    <>
      <span className="progress" aria-hidden>
        {childStatuses.map((displayStatus, index) => (
          <i key={index} className={`status-${displayStatus}`} />
        ))}
        {total > MAX_SEGMENTS &&
          [
            ['done', done],
            ['failed', failed],
            ['skipped', settled - done - failed],
            ['pending', total - settled],
          ].map(
            ([displayStatus, count]) =>
              Number(count) > 0 && (
                <i key={displayStatus} className={`status-${displayStatus}`} style={{ flexGrow: count }} />
              ),
          )}
      </span>
      <span className="progress-count">
        {work.kind === 'repeat' ? t('canvas.roundProgress', { round: total, max: work.max }) : `${settled}/${total}`}
        {failed > 0 && ` · ${t('canvas.failedCount', { count: failed })}`}
        {hiddenCount > 0 && ` · ${t('canvas.hiddenCount', { count: hiddenCount })}`}
      </span>
    </>
  )
}

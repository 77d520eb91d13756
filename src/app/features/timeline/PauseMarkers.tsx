import { Pause as PauseIcon } from 'lucide-react'
import type { CSSProperties, ReactNode } from 'react'
import type { RunHistory } from '../../../core/log/history.ts'
import type { PauseInterval } from '../../../core/log/pauses.ts'
import { findUpperBound } from '../../../plan/values/binary-search.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { useRun } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'

/** Renders a vertical band on the Gantt chart for each pause up to the cursor. */
export function PauseMarkers({ history }: { history: RunHistory }): ReactNode {
  const { list } = history.state.pauses
  const pauseCount = useRun(({ seq }) => findUpperBound(list, (pause) => pause.seq, seq))
  return list.slice(0, pauseCount).map((pause) => <PauseMarker key={pause.seq} pause={pause} />)
}

function PauseMarker({ pause }: { pause: PauseInterval }): ReactNode {
  const durationMs = useRun(({ time }) => Math.max(0, Math.min(time, pause.to ?? time) - pause.from))
  const time = formatMs(pause.from)
  const label =
    durationMs > 0
      ? t('timeline.pausedWithCalls', { time, duration: formatMs(durationMs) })
      : t('timeline.pausedAt', { time })
  return (
    <div
      className="gantt-pause"
      role="img"
      title={label}
      style={{ '--from': pause.from, '--length': durationMs } as CSSProperties}
    >
      <PauseIcon size={11} />
    </div>
  )
}

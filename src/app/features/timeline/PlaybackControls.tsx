import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react'
import type { CSSProperties, ReactNode } from 'react'
import { formatMs } from '../../../plan/values/duration.ts'
import { useDerivedState, useOptionalRun, useRunSession, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { isActiveRunLive } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { IconButton } from '../../ui/IconButton.tsx'

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 100, 10_000]

export function PlaybackControls(): ReactNode {
  const workspace = useWorkspace()
  const run = useRunSession()
  const disabled = run === null
  const playback = useOptionalRun((runState) => runState.playback) ?? 'still'
  const speed = useStoreState(workspace.host, (host) => host.speed)
  const isLive = useDerivedState(isActiveRunLive)
  return (
    <div className="transport">
      <IconButton
        icon={ChevronFirst}
        label={t('timeline.toStart')}
        disabled={disabled}
        onClick={() => run?.seekEvent(0)}
      />
      <IconButton
        icon={ChevronLeft}
        label={t('timeline.previousEvent')}
        disabled={disabled}
        onClick={() => run?.stepCursor(-1)}
      />
      <IconButton
        icon={playback === 'still' ? Play : Pause}
        label={playback === 'still' ? t('timeline.play') : t('timeline.pausePlayback')}
        disabled={disabled}
        onClick={() => run?.togglePlayback()}
      />
      <IconButton
        icon={ChevronRight}
        label={t('timeline.nextEvent')}
        disabled={disabled}
        onClick={() => run?.stepCursor(1)}
      />
      <IconButton icon={ChevronLast} label={t('timeline.toEnd')} disabled={disabled} onClick={() => run?.seekToEnd()} />
      <select
        aria-label={t('timeline.speed')}
        value={speed}
        onChange={({ target }) => workspace.host.setSpeed(Number(target.value))}
      >
        {SPEEDS.map((option) => (
          <option key={option} value={option}>
            {option > 100 ? t('timeline.maxSpeed') : `${option}×`}
          </option>
        ))}
      </select>
      <TimelineSlider />
      {isLive && (
        <button className="quiet live" aria-pressed={playback === 'live'} onClick={() => run?.seekToEnd()}>
          {t('timeline.live')}
        </button>
      )}
    </div>
  )
}

function TimelineSlider(): ReactNode {
  const run = useRunSession()
  const time = useOptionalRun((runState) => runState.time) ?? 0
  const duration = useOptionalRun((runState) => runState.duration) ?? 0
  const fillStyle = { '--filled': `${duration ? (100 * time) / duration : 0}%` } as CSSProperties
  return (
    <>
      <input
        type="range"
        aria-label={t('timeline.label')}
        aria-valuetext={formatMs(time)}
        style={fillStyle}
        disabled={run === null}
        min={0}
        max={duration}
        step="any"
        value={time}
        onChange={({ target }) => run?.seekTime(target.valueAsNumber)}
      />
      <span className="clock">
        {formatMs(time)} / {formatMs(duration)}
      </span>
    </>
  )
}

import type { RunHistory } from '../../core/log/history.ts'

/** In presentation mode, the maximum wall-clock time between two events. */
const MAX_IDLE_MS = 1500

/** The position in a run that every view shows: after event `seq`, at `time`. */
export interface PlaybackCursor {
  /** The run's elapsed time in milliseconds. While it executes, this exceeds the time of its last event. */
  duration: number
  seq: number
  time: number
  /** `live` holds the cursor at the end of an executing run. */
  playback: 'live' | 'playing' | 'still'
}

/** Where a run is executing: in this tab's worker, in another tab or program, or nowhere. */
export type RunExecutor = 'worker' | 'remote' | 'none'

export interface PlaybackOptions {
  speed: number
  /** Whether a question to the user is open, which limits a simulated run to real time. */
  isAwaitingInput: boolean
  /** Whether long gaps between events are skipped. */
  skipsIdleTime: boolean
}

interface PlaybackFrame {
  cursor: PlaybackCursor
  /** Whether the clock or the cursor is still advancing. */
  needsNextFrame: boolean
  /** Whether the worker should skip to its next event. */
  isWorkerIdle: boolean
}

/** Advances the run's clock and `cursor` by `elapsedMs` of wall-clock time. */
export function advancePlayback(
  history: RunHistory,
  executor: RunExecutor,
  cursor: PlaybackCursor,
  { speed, isAwaitingInput, skipsIdleTime }: PlaybackOptions,
  elapsedMs: number,
): PlaybackFrame {
  const { playback, seq, time } = cursor
  const { header, status } = history.state
  const isReal = header.mode === 'real'
  const isRunning =
    status === 'running' && (executor === 'worker' || (executor === 'remote' && isReal && !header.imported))
  const clockRate = isReal ? 1 : isAwaitingInput ? Math.min(1, speed) : speed
  // Between events, the run's clock is extrapolated. Each batch of events corrects it.
  const duration = cursor.duration + (isRunning && clockRate !== Infinity ? elapsedMs * clockRate : 0)
  const isIdle = skipsIdleTime && time - history.getTimeAt(seq) > MAX_IDLE_MS * speed
  const playbackTime = Math.max(time + elapsedMs * speed, isIdle ? history.getTimeAt(seq + 1) : 0)
  const nextTime = playback === 'live' ? duration : Math.min(duration, playbackTime)
  const hasReachedEnd = playback === 'playing' && nextTime >= duration
  return {
    cursor: {
      duration,
      ...(playback === 'still' ? { time, seq } : { time: nextTime, seq: history.getSeqAt(nextTime) }),
      playback: hasReachedEnd ? (executor === 'none' ? 'still' : 'live') : playback,
    },
    needsNextFrame: isRunning || (playback === 'playing' && !hasReachedEnd),
    isWorkerIdle: isIdle && playback === 'live' && isRunning && executor === 'worker',
  }
}

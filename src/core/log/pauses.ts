import { findUpperBound } from '../../plan/values/binary-search.ts'

/** An interval in milliseconds of run time. */
export interface TimeInterval {
  readonly from: number
  readonly to: number
}

export interface PauseInterval {
  /** The `seq` of its `run_paused` event. */
  readonly seq: number
  readonly from: number
  /** The end time, or null while the run is still paused. */
  to: number | null
  /** The total duration of all earlier pauses. */
  readonly earlierMs: number
}

/**
 * Tracks the pauses of a run. During a pause, run time advances only while a call is in flight, so a duration may be 0.
 */
export class PauseTracker {
  readonly list: PauseInterval[] = []

  /** Records whether the run is paused after the event `seq` at time `t`. */
  recordStatus(isPaused: boolean, seq: number, t: number): void {
    const last = this.list.at(-1)
    if (last?.to === null) {
      if (!isPaused) last.to = t
    } else if (isPaused) this.list.push({ seq, from: t, to: null, earlierMs: this.measureUpTo(t) })
  }

  /** Returns the milliseconds between `from` and `to` during which the run was paused. */
  measureBetween(from: number, to: number): number {
    return this.list.length === 0 ? 0 : this.measureUpTo(to) - this.measureUpTo(from)
  }

  private measureUpTo(t: number): number {
    const pause = this.list[findUpperBound(this.list, ({ from }) => from, t) - 1]
    return pause ? pause.earlierMs + Math.min(t, pause.to ?? t) - pause.from : 0
  }
}

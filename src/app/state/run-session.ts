import type { RunHistory } from '../../core/log/history.ts'
import { NodeState } from '../../core/log/node-state.ts'
import type { RunNode } from '../../core/log/run-node.ts'
import type { RunState } from '../../core/log/run-state.ts'
import type { Draft } from '../editing/draft.ts'
import type { Layout } from '../editing/edits.ts'
import { advancePlayback, type PlaybackCursor, type PlaybackOptions, type RunExecutor } from './playback.ts'
import { Store } from './store.ts'

export interface OpenRun {
  history: RunHistory
  layout: Layout
  /** The draft from which the run was started, or null if it is unavailable. */
  draft: Draft | null
  /** The id of the run's plan in the library. A fork applies that plan's edits. */
  planId: string | null
  /** Whether the run was received from another program. */
  isExternal?: boolean
}

export interface RunSessionState extends OpenRun, PlaybackCursor {
  executor: RunExecutor
  /** The number of events so far. */
  length: number
}

export interface RunSessionContext {
  getPlaybackOptions(): PlaybackOptions
  skipWorkerIdleTime(): void
  /** Called when the user moves the cursor. */
  onSeek(): void
}

export const NOT_STARTED = new NodeState()

/** Returns the state of `node` after event `seq`, or `NOT_STARTED` if `node` is not part of `history`. */
export function getNodeStateAtCursor({ history, seq }: RunSessionState, node: RunNode | null | undefined): NodeState {
  return node && history.state.nodes[node.ordinal] === node ? history.getNodeStateAt(node, seq) : NOT_STARTED
}

/** One open run: its log, its layout and the cursor into it. The cursor starts at the end. */
export class RunSession extends Store<RunSessionState> {
  #frameId: number | undefined
  #isDisposed = false

  constructor(
    run: OpenRun,
    executor: RunExecutor,
    private readonly context: RunSessionContext,
  ) {
    const { events, time } = run.history.state
    const { length } = events
    const playback = executor === 'none' ? 'still' : 'live'
    super({ ...run, executor, length, seq: length, duration: time, time, playback })
    if (executor !== 'none') this.#startPlaybackLoop()
  }

  get id(): string {
    return this.log.header.id
  }

  /** The run's state after its last event, whatever the cursor. */
  get log(): RunState {
    return this.state.history.state
  }

  get isLive(): boolean {
    return this.state.executor !== 'none'
  }

  /** Returns the state of `node` at the cursor. */
  getNodeState(node: RunNode | null | undefined): NodeState {
    return getNodeStateAtCursor(this.state, node)
  }

  moveNodes(positions: Layout): void {
    this.setState({ layout: { ...this.state.layout, ...positions } })
  }

  /** Associates the run with the plan `planId`, whose edits a fork then applies. */
  attachPlan(planId: string, draft: Draft | null): void {
    this.setState({ planId, draft })
  }

  /** Replaces the log with a rebuilt one, and keeps the cursor's time. */
  replaceHistory(history: RunHistory, layout: Layout): void {
    this.setState({ history, layout, seq: history.getSeqAt(this.state.time) })
  }

  /** Publishes the events that were appended to the log. A cursor that follows the end moves with them. */
  publishNewEvents(): void {
    const { playback, seq, length } = this.state
    const { events, time } = this.log
    const followsEnd = playback === 'live' || (playback === 'still' && seq >= length && !this.isLive)
    this.setState({ length: events.length, duration: time, ...(followsEnd && { seq: events.length, time }) })
    this.#startPlaybackLoop()
  }

  /** Records where the run is executing, and starts or ends live playback. */
  setExecutor(executor: RunExecutor): void {
    const { executor: previous, playback, seq, length } = this.state
    if (executor === previous) return
    const hasEnded = executor === 'none' && playback === 'live'
    // After a reload, the run is opened from storage before it is known to be live.
    const hasResumed = previous === 'none' && seq >= length
    const { time } = this.log
    this.setState({
      executor,
      ...(hasResumed && { playback: 'live' }),
      ...(hasEnded && { playback: 'still', duration: time, time }),
    })
    if (hasResumed) this.#startPlaybackLoop()
  }

  seekTime(target: number): void {
    const { history, duration } = this.state
    // The slider rounds its maximum, so a `target` near `duration` is snapped to it to include the last events.
    const time = target > duration - 1e-3 ? duration : target
    this.#moveCursor({ time, seq: history.getSeqAt(time), playback: 'still' })
  }

  seekEvent(target: number): void {
    const seq = Math.max(0, Math.min(this.state.length, target))
    this.#moveCursor({ seq, time: this.state.history.getTimeAt(seq), playback: 'still' })
  }

  /** Moves the cursor one event in `direction`, skipping `progress` events. */
  stepCursor(direction: 1 | -1): void {
    let next = this.state.seq + direction
    while (this.log.events[next - 1]?.type === 'progress') next += direction
    this.seekEvent(next)
  }

  seekToEnd(): void {
    const { length, duration } = this.state
    this.#moveCursor({ seq: length, time: duration, playback: this.isLive ? 'live' : 'still' })
  }

  togglePlayback(): void {
    const { playback, seq, length } = this.state
    if (playback !== 'still') return this.#moveCursor({ playback: 'still' })
    this.#moveCursor({ playback: 'playing', ...(seq === length && !this.isLive && { seq: 0, time: 0 }) })
    this.#startPlaybackLoop()
  }

  dispose(): void {
    this.#isDisposed = true
    if (this.#frameId !== undefined) cancelAnimationFrame(this.#frameId)
  }

  #moveCursor(cursor: Partial<PlaybackCursor>): void {
    this.setState(cursor)
    this.context.onSeek()
  }

  /** The loop stops when neither the clock nor the cursor advances, so an idle page requests no frames. */
  #startPlaybackLoop(previousFrameTime = performance.now()): void {
    if (this.#isDisposed) return
    this.#frameId ??= requestAnimationFrame(() => {
      this.#frameId = undefined
      const { state, context } = this
      const now = performance.now()
      const options = context.getPlaybackOptions()
      const frame = advancePlayback(state.history, state.executor, state, options, now - previousFrameTime)
      if (frame.isWorkerIdle) context.skipWorkerIdleTime()
      this.setState(frame.cursor)
      if (frame.needsNextFrame) this.#startPlaybackLoop(now)
    })
  }
}

import type { NodeEvent } from '../../core/log/events.ts'
import { NodeState, type NodePhase } from '../../core/log/node-state.ts'
import { getDisplayStatus } from '../../core/log/display-status.ts'

/** A time interval of one node: an attempt, a backoff or a wait. */
export interface TimelineSpan {
  phase: NodePhase
  from: number
  /** The end time, or null if the span has not ended. */
  to: number | null
  attempt: number
  /** The status with which the span ended, or `running`. */
  displayStatus: ReturnType<typeof getDisplayStatus>
  error: string | null
}

export function buildSpans(events: readonly NodeEvent[]): TimelineSpan[] {
  const state = new NodeState()
  const spans: TimelineSpan[] = []
  for (const event of events) {
    if (event.type === 'progress' || event.type === 'call_reported' || state.settled) continue
    state.apply(event)
    const lastSpan = spans.at(-1)
    if (lastSpan?.phase === 'children' && state.phase === 'children') continue
    if (lastSpan?.to === null) {
      const failed = event.type === 'attempt_failed'
      Object.assign(lastSpan, {
        to: event.t,
        displayStatus: failed
          ? 'failed'
          : state.held?.at === 'result'
            ? 'done'
            : state.settled
              ? getDisplayStatus(state)
              : 'cancelled',
        error: failed ? event.error : null,
      })
    }
    if (state.phase && state.phase !== 'failing')
      spans.push({
        phase: state.phase,
        from: event.t,
        to: null,
        attempt: state.attempts,
        displayStatus: 'running',
        error: null,
      })
  }
  return spans
}

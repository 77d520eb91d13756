import type { NodeEvent } from './events.ts'

/** In the `error` of a node whose fallback failed, separates the node's own error from the fallback's. */
export const FALLBACK_ERROR_SEPARATOR = '\nThe fallback failed too: '

/** One call by a node: a regular attempt or its fallback call. */
export interface Attempt {
  start: NodeEvent & { type: 'attempt_started' | 'fallback_started' }
  /** Undefined while the call is in flight. */
  end?: NodeEvent & { type: 'attempt_failed' | 'attempt_cut_off' | 'node_settled' }
  /** The time at which the call returned or was aborted. It precedes `end` if the result was paused at a breakpoint. */
  endedAt?: number
  reports: (NodeEvent & { type: 'call_reported' })[]
  error?: string | undefined
}

/** Groups a node's `events` into its calls. */
export function listAttempts(events: readonly NodeEvent[]): Attempt[] {
  const attempts: Attempt[] = []
  for (const event of events) {
    const last = attempts.at(-1)
    if (event.type === 'attempt_started' || event.type === 'fallback_started')
      attempts.push({ start: event, reports: [] })
    else if (!last || last.end) continue
    else if (event.type === 'call_reported') last.reports.push(event)
    else if (event.type === 'attempt_cut_off') last.end = event
    else if (event.type === 'attempt_failed') Object.assign(last, { end: event, error: event.error })
    else if (event.type === 'node_settled') {
      last.end = event
      if (event.status === 'failed') last.error = event.error?.split(FALLBACK_ERROR_SEPARATOR).at(-1)
    }
    if (last && (last.end === event || event.type === 'node_held')) last.endedAt ??= event.t
  }
  return attempts
}

import { useEffect, useMemo, useReducer, useState, type ReactNode } from 'react'
import type { RunEvent } from '../../../core/log/events.ts'
import { getSeq } from '../../../core/log/node-log.ts'
import { findUpperBound } from '../../../plan/values/binary-search.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { useRun, useRunSession, useView, useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { VirtualList } from '../../ui/VirtualList.tsx'
import { describeEvent } from './event-text.ts'

const SLICE_MS = 15

/**
 * Returns an incremental filter of `events` by `query`. Each call resumes where the previous one stopped, and runs for
 * at most `SLICE_MS`.
 */
function createEventFilter(
  events: readonly RunEvent[],
  query: string,
): (length: number) => { matched: RunEvent[]; done: boolean } {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const matched: RunEvent[] = []
  let nextIndex = 0
  const matchesQuery = (event: RunEvent): boolean => {
    if (words.length === 0) return event.type !== 'progress'
    const text = `${event.node ?? ''} ${event.type} ${describeEvent(event)}`.toLowerCase()
    return words.every((word) => text.includes(word))
  }
  return (length) => {
    const [end, deadline] = [Math.min(length, events.length), performance.now() + SLICE_MS]
    for (; nextIndex < end && (nextIndex % 256 > 0 || performance.now() < deadline); nextIndex++)
      if (matchesQuery(events[nextIndex]!)) matched.push(events[nextIndex]!)
    return { matched, done: nextIndex >= end }
  }
}

export function EventList(): ReactNode {
  const workspace = useWorkspace()
  const run = useRunSession()!
  const history = useRun((runState) => runState.history)
  const [query, setQuery] = useState('')
  const filterEvents = useMemo(() => createEventFilter(history.state.events, query), [history, query])
  const { matched: events, done } = filterEvents(useRun((runState) => runState.length))
  const [, continueFiltering] = useReducer((sliceCount: number) => sliceCount + 1, 0)
  useEffect(() => {
    const timer = done ? undefined : setTimeout(continueFiltering)
    return () => clearTimeout(timer)
  })
  const seq = useRun((runState) => runState.seq)
  const selected = useView((view) => view.selected)
  const currentIndex = findUpperBound(events, getSeq, seq) - 1
  const renderRow = (index: number): ReactNode => {
    const event = events[index]!
    const failed = event.type === 'attempt_failed' || (event.type === 'node_settled' && event.status === 'failed')
    const classes = [
      'list-row event-row',
      event.seq > seq && 'future',
      failed && 'failure',
      selected.includes(event.node!) && 'related',
    ]
    const jumpToEvent = (): void => {
      run.seekEvent(event.seq)
      if (event.node !== undefined) workspace.view.revealNode(event.node)
    }
    return (
      <button className={classes.filter(Boolean).join(' ')} aria-current={index === currentIndex} onClick={jumpToEvent}>
        <span className="event-time">{formatMs(event.t)}</span>
        <code className="clip">{event.node}</code>
        <span className="clip">{describeEvent(event)}</span>
      </button>
    )
  }
  return (
    <div className="events">
      <input
        type="search"
        aria-label={t('timeline.filterEvents')}
        placeholder={t('timeline.filterEvents')}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      {events.length ? (
        <VirtualList
          label={t('timeline.events')}
          count={events.length}
          activeIndex={currentIndex}
          renderRow={renderRow}
        />
      ) : (
        <p className="empty">{done ? t('timeline.noEvents') : '…'}</p>
      )}
    </div>
  )
}

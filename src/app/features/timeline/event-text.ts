import type { RunEvent } from '../../../core/log/events.ts'
import { describeWithheldCall, getFirstLine } from '../../../core/log/outcome-description.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { formatPreview } from '../../ui/card-text.ts'
import { formatTokenUsage } from '../../components/ModelCalls.tsx'
import { INTERVENTION_LABELS } from '../../ui/labels.ts'
import { t, translateMessage } from '../../ui/i18n/translate.ts'
import { getStatusLabel } from '../../ui/status.tsx'
import { getSpanLabel } from '../../ui/span-label.ts'

export function describeEvent(event: RunEvent): string {
  switch (event.type) {
    case 'node_waiting':
      return getSpanLabel({ phase: event.for, attempt: 0 })
    case 'attempt_started':
      return t('events.attemptStarted', { attempt: event.attempt, max: event.of })
    case 'attempt_failed': {
      const failed = t('events.attemptFailed', {
        attempt: event.attempt,
        error: getFirstLine(event.error),
      })
      return event.retry_at === undefined
        ? failed
        : `${failed} · ${t('events.retryIn', { wait: formatMs(event.retry_at - event.t) })}`
    }
    case 'attempt_cut_off':
      return t('events.attemptInterrupted', { attempt: event.attempt })
    case 'repeat_detected':
      return translateMessage(describeWithheldCall(event.node, event.of))
    case 'progress':
      return t('events.streamed', { text: formatPreview(event.text, 120) })
    case 'gave_up':
      return t('events.gaveUp', { error: getFirstLine(event.error) })
    case 'fallback_started':
      return t('events.fallbackStarted')
    case 'expanded':
      return event.items ? t('events.expanded', { count: event.items.length }) : t('events.childrenStarted')
    case 'node_settled': {
      const output =
        event.output !== undefined && (event.made_up ? t('compare.simulatedOutput') : formatPreview(event.output, 120))
      const added = event.added && t('events.nodesAdded', { count: event.added.length })
      return [
        getStatusLabel(event.status),
        event.pinned && t('canvas.pinned'),
        event.reused && t('canvas.reused'),
        event.reason,
        event.cause,
        getFirstLine(event.error ?? null),
        output,
        added,
      ]
        .filter(Boolean)
        .join(' · ')
    }
    case 'node_held':
      return t('status.atBreakpoint')
    case 'node_acted':
      return t('canvas.manualActions', { actions: t(INTERVENTION_LABELS[event.act]) })
    case 'call_reported':
      return [t('values.modelCall', { attempt: event.attempt }), event.tokens && formatTokenUsage(event.tokens)]
        .filter(Boolean)
        .join(' · ')
    case 'replan_started':
      return t('events.replanRequested')
    case 'replan_failed':
      return t('results.replanFailed', { error: getFirstLine(event.error) })
    case 'replanned':
      return t('events.replanned', {
        count: event.nodes.length,
        removed: event.dropped.length,
      })
    case 'run_paused':
      return event.reason === 'interrupted' ? t('status.interrupted') : t('status.paused')
    case 'run_resumed':
      return t('events.resumed')
    case 'run_pin_changed':
      return event.output === undefined
        ? t('events.unpinned', { id: event.id })
        : t('events.pinned', { id: event.id, output: formatPreview(event.output, 120) })
    case 'run_stopped':
      return t('events.stopped')
    case 'run_ended':
      return t('events.runEnded', { status: getStatusLabel(event.status) })
  }
}

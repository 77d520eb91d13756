import { t } from './i18n/translate.ts'
import type { TimelineSpan } from './spans.ts'

export function getSpanLabel({ phase, attempt }: Pick<TimelineSpan, 'phase' | 'attempt'>): string {
  switch (phase) {
    case 'call':
    case 'failing':
      return t('timeline.attemptSpan', { attempt })
    case 'backoff':
      return t('timeline.backoffSpan')
    case 'queue':
      return t('timeline.queueSpan')
    case 'wave':
      return t('timeline.waveSpan')
    case 'delay':
      return t('common.delay')
    case 'approval':
    case 'cut_off':
      return t('timeline.userSpan')
    case 'held':
      return t('status.atBreakpoint')
    case 'fallback':
      return t('timeline.fallbackSpan')
    case 'children':
      return t('timeline.childrenSpan')
  }
}

import type { ReactNode } from 'react'
import type { RunHeader } from '../../../core/log/events.ts'
import { useDerivedState } from '../../state/hooks.tsx'
import { getRunOrigin } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'

/** Labels the active run's mode and origin. A simulated run is labeled as such for every origin. */
export function OriginTags({ header: { mode, imported } }: { header: RunHeader }): ReactNode {
  const origin = useDerivedState(getRunOrigin)
  const originLabels = {
    page: t('common.real'),
    tab: t('traces.inOtherTab'),
    program: t('traces.fromProgram'),
    trace: t('traces.imported'),
  }
  return (
    <>
      {mode === 'simulated' && <span className="mode-tag simulated">{t('common.simulated')}</span>}
      {(mode === 'real' || origin !== 'page') && <span className="mode-tag">{originLabels[origin]}</span>}
      {!!imported?.inferred.length && (
        <span className="hint desktop-only" title={t('traces.inferredOrderHint')}>
          ╌ {t('traces.inferredOrder')}
        </span>
      )}
    </>
  )
}

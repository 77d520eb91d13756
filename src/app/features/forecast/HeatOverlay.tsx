import type { CSSProperties, ReactNode } from 'react'
import { t } from '../../ui/i18n/translate.ts'
import { useForecast, useHeatRate } from '../../state/forecast/forecast-store.ts'
import { formatPercent } from '../../../analysis/forecast/percent.ts'

/** Tints the card `id` by its forecast failure rate or critical-path rate. */
export function HeatOverlay({ id }: { id: string }): ReactNode {
  const rate = useHeatRate(id)
  const isFailureRate = useForecast(({ heat }) => heat === 'failure_rate')
  if (!rate) return null
  return (
    <span
      className={isFailureRate ? 'heat status-failed' : 'heat status-degraded'}
      style={{ '--share': rate } as CSSProperties}
    >
      <span className="card-badge">
        {isFailureRate
          ? t('forecast.failureShare', { share: formatPercent(rate) })
          : t('forecast.criticalShare', { share: formatPercent(rate) })}
      </span>
    </span>
  )
}

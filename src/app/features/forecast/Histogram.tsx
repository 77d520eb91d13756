import { useMemo, type ReactNode } from 'react'
import { formatMs } from '../../../plan/values/duration.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { ForecastSeries } from '../../state/forecast/forecast-store.ts'

const BIN_COUNT = 48
const PERCENTILES = ['p50', 'p95', 'p99'] as const

/**
 * Plots durations up to 1.15 times the 99th percentile. The last bin includes all longer ones, so that an outlier does
 * not compress the axis.
 */
export function Histogram({ series }: { series: readonly ForecastSeries[] }): ReactNode {
  const upperBoundMs = Math.max(...series.map(({ result }) => result.duration_ms.p99)) * 1.15 || 1
  const counts = useMemo(
    () =>
      series.map(({ result }) => {
        const bins = Array.from({ length: BIN_COUNT }, () => 0)
        for (const duration of result.durations)
          bins[Math.min(BIN_COUNT - 1, Math.floor((duration / upperBoundMs) * BIN_COUNT))]!++
        return bins
      }),
    [series, upperBoundMs],
  )
  const maxCount = Math.max(...counts.flat())
  const { duration_ms: durations } = series[0]!.result
  return (
    <figure className="histogram" role="img" aria-label={t('forecast.histogram')}>
      <div>
        {counts.map((bins, seriesIndex) => (
          <div key={seriesIndex} className={`bars series-${seriesIndex}`}>
            {bins.map((count, bin) => (
              <i
                key={bin}
                style={{ height: count && `max(2px, ${(100 * count) / maxCount}%)` }}
                title={`${formatMs((bin * upperBoundMs) / BIN_COUNT)}: ${count}`}
              />
            ))}
          </div>
        ))}
        {PERCENTILES.map((percentile, row) => (
          <span
            key={percentile}
            className="percentile"
            style={{ left: `${(100 * durations[percentile]) / upperBoundMs}%`, paddingTop: row * 13 }}
          >
            {percentile}
          </span>
        ))}
      </div>
      <figcaption>
        <span>0</span>
        <span>{formatMs(upperBoundMs / 2)}</span>
        <span>{formatMs(upperBoundMs)}+</span>
      </figcaption>
    </figure>
  )
}

import { useState, type ReactNode } from 'react'
import { formatPercent } from '../../../analysis/forecast/percent.ts'
import { isError } from '../../../plan/problem.ts'
import { formatMs } from '../../../plan/values/duration.ts'
import { toPlanId } from '../../editing/draft.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { fillFromRecordedRuns } from '../../state/forecast/calibration.ts'
import {
  ForecastStore,
  useForecast,
  useForecastIsCurrent,
  type ForecastSeries,
} from '../../state/forecast/forecast-store.ts'
import { listPlanVariants } from '../../state/forecast/variants.ts'
import { usePlan, useView, useWorkspace } from '../../state/hooks.tsx'
import { openSample } from '../../state/runs/run-commands.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Histogram } from './Histogram.tsx'

const RUN_COUNTS = [200, 2000, 20_000]

export function ForecastPanel(): ReactNode {
  const workspace = useWorkspace()
  const { id, draft, checked } = usePlan((plan) => plan)
  const { progress, heat, planId, series: storedSeries } = useForecast((forecast) => forecast)
  const forecastStore = workspace.getExtension(ForecastStore)
  const series = planId === id ? storedSeries : []
  const isCurrent = useForecastIsCurrent()
  const selected = useView((view) => view.selected[0] && toPlanId(view.selected[0]))
  const [runCount, setRunCount] = useState(RUN_COUNTS[1]!)
  const [variantLabel, setVariantLabel] = useState('')
  const spec = checked.graph.getNode(selected ?? '')?.spec
  const previousVariants = series[0] && !isCurrent ? [{ label: t('forecast.baseline'), draft: series[0].draft }] : []
  const variants = [
    ...previousVariants,
    ...listPlanVariants(draft, selected, spec?.work.kind === 'call' ? spec.estimate : undefined),
  ]
  return (
    <div className="forecast">
      <div className="forecast-controls">
        <select
          aria-label={t('forecast.runs')}
          value={runCount}
          onChange={({ target }) => setRunCount(Number(target.value))}
        >
          {RUN_COUNTS.map((count) => (
            <option key={count} value={count}>
              {t('forecast.runCount', { count })}
            </option>
          ))}
        </select>
        <select
          aria-label={t('forecast.compareWith')}
          value={variantLabel}
          onChange={({ target }) => setVariantLabel(target.value)}
        >
          <option value="">{t('forecast.comparePlaceholder')}</option>
          {variants.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
        </select>
        {progress === null ? (
          <button
            className="primary"
            disabled={checked.problems.some(isError)}
            onClick={() =>
              void forecastStore.computeForecast(
                runCount,
                variants.find(({ label }) => label === variantLabel),
              )
            }
          >
            {t('forecast.start')}
          </button>
        ) : (
          <>
            <progress aria-label={t('forecast.title')} value={progress} />
            <button onClick={() => forecastStore.cancelForecast()}>{t('common.cancel')}</button>
          </>
        )}
        <span className="spacer" />
        {series.length > 0 && (
          <select
            aria-label={t('forecast.heatMap')}
            value={heat}
            onChange={({ target }) => forecastStore.setHeat(target.value as typeof heat)}
          >
            <option value="critical_rate">{t('forecast.heatCritical')}</option>
            <option value="failure_rate">{t('forecast.heatFailures')}</option>
          </select>
        )}
        <button
          className="quiet"
          onClick={() =>
            void fillFromRecordedRuns(workspace).catch(
              workspace.notices.createErrorReporter(t('forecast.historyUnreadable')),
            )
          }
        >
          {t('forecast.calibrate')}
        </button>
      </div>
      {series.length === 0 ? (
        <p className="empty">{t('forecast.hint')}</p>
      ) : (
        <div className="forecast-results">
          <div>
            <table>
              <thead>
                <tr>
                  <th scope="col">{t('common.simulated')}</th>
                  <th scope="col">{t('forecast.success')}</th>
                  <th scope="col">p50</th>
                  <th scope="col">p95</th>
                  <th scope="col">p99</th>
                  <th scope="col">{t('common.replay')}</th>
                </tr>
              </thead>
              <tbody>
                {series.map((entry, seriesIndex) => (
                  <SeriesRow key={seriesIndex} series={entry} seriesIndex={seriesIndex} />
                ))}
              </tbody>
            </table>
            {!isCurrent && <p className="hint">{t('forecast.stale')}</p>}
            {isCurrent && series[1] && (
              <button
                className="small"
                onClick={() =>
                  editPlan(workspace, ({ layout }) => ({ ...series[1]!.draft, ...(layout && { layout }) }))
                }
              >
                {t('forecast.applyVariant', { variant: series[1].label })}
              </button>
            )}
          </div>
          <Histogram series={series} />
        </div>
      )}
    </div>
  )
}

function SeriesRow({
  series: { label, draft, result },
  seriesIndex,
}: {
  series: ForecastSeries
  seriesIndex: number
}): ReactNode {
  const workspace = useWorkspace()
  const { p50, p95, p99 } = result.duration_ms
  const { slowest_seed: slowestSeed, failing_seed: failingSeed } = result
  return (
    <tr>
      <th scope="row">
        <i className={`swatch series-${seriesIndex}`} />
        {label}
      </th>
      <td>{formatPercent(result.success_rate)}</td>
      {[p50, p95, p99].map((ms, index) => (
        <td key={index}>{formatMs(ms)}</td>
      ))}
      <td>
        <button className="link" onClick={() => void openSample(workspace, draft, slowestSeed)}>
          {t('forecast.slowest')}
        </button>{' '}
        {failingSeed !== null && (
          <button className="link" onClick={() => void openSample(workspace, draft, failingSeed)}>
            {t('forecast.failing')}
          </button>
        )}
      </td>
    </tr>
  )
}

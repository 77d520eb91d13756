import { proxy } from 'comlink'
import type { Forecast } from '../../../analysis/forecast/forecast.ts'
import { getOwn } from '../../../plan/values/json.ts'
import { isEqualIgnoringLayout, toPlanId } from '../../editing/draft.ts'
import { t } from '../../ui/i18n/translate.ts'
import { reportIfTextInvalid } from '../editing/edit-plan.ts'
import { usePlan, useStoreState, useView, useWorkspace } from '../hooks.tsx'
import { getRunSetup } from '../runs/run-setup.ts'
import { Store } from '../store.ts'
import type { Workspace } from '../workspace.ts'
import type { PlanVariant } from './variants.ts'

export interface ForecastSeries extends PlanVariant {
  result: Forecast
}

interface ForecastState {
  planId: string
  /** The plan's forecast, followed by that of the compared variant, if any. */
  series: readonly ForecastSeries[]
  /** The completed fraction while a forecast is running, and otherwise null. */
  progress: number | null
  heat: 'failure_rate' | 'critical_rate'
}

export class ForecastStore extends Store<ForecastState> {
  private isCancelled = false

  constructor(private readonly workspace: Workspace) {
    super({ planId: '', series: [], progress: null, heat: 'critical_rate' })
  }

  /** Simulates the plan and `variant` `runCount` times each, with the same seeds, so that differences are not noise. */
  async computeForecast(runCount: number, variant: PlanVariant | undefined): Promise<void> {
    const { workspace } = this
    if (reportIfTextInvalid(workspace)) return
    const { id: planId, draft } = workspace.plan.state
    const plans = [{ label: t('common.thisPlan'), draft }, ...(variant ? [variant] : [])]
    const worker = workspace.getService('forecastWorker')
    const series: ForecastSeries[] = []
    this.isCancelled = false
    this.setState({ progress: 0 })
    try {
      for (const [index, plan] of plans.entries()) {
        const onProgress = proxy((completedRunCount: number): void => {
          if (this.state.progress !== null)
            this.setState({ progress: (index + completedRunCount / runCount) / plans.length })
        })
        series.push({
          ...plan,
          result: await worker.forecast(plan.draft, runCount, getRunSetup(workspace), onProgress),
        })
      }
      this.setState({ planId, series })
      workspace.view.setShowing('plan')
    } catch (error) {
      if (!this.isCancelled) workspace.notices.createErrorReporter(t('forecast.failed'))(error)
    } finally {
      this.setState({ progress: null })
    }
  }

  cancelForecast(): void {
    this.isCancelled = true
    void this.workspace.getService('forecastWorker').cancel()
  }

  setHeat(heat: ForecastState['heat']): void {
    this.setState({ heat })
  }
}

export function useForecast<Slice>(select: (state: ForecastState) => Slice): Slice {
  return useStoreState(useWorkspace().getExtension(ForecastStore), select)
}

/** Returns whether the forecast was computed for the current draft, ignoring its layout. */
export function useForecastIsCurrent(): boolean {
  const forecast = useForecast(({ series }) => series[0]?.draft)
  return usePlan(({ draft }) => forecast !== undefined && isEqualIgnoringLayout(forecast, draft))
}

/** Returns the failure rate or critical-path rate of node `id`, or undefined unless a current forecast is open. */
export function useHeatRate(id: string): number | undefined {
  const isOpen = useView(({ drawer, showing }) => drawer === 'forecast' && showing === 'plan')
  const isCurrent = useForecastIsCurrent()
  return useForecast(({ series, heat }) =>
    isOpen && isCurrent ? getOwn(series[0]!.result.nodes, toPlanId(id))?.[heat] : undefined,
  )
}

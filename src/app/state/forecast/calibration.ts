import { isObject } from '../../../plan/values/json.ts'
import { updateNode, type Draft } from '../../editing/draft.ts'
import { t } from '../../ui/i18n/translate.ts'
import { editPlan, undoEdit } from '../editing/edit-plan.ts'
import type { Workspace } from '../workspace.ts'

/** The maximum number of recent real runs from which latencies and failure rates are measured. */
const MAX_CALIBRATION_RUNS = 50

export async function fillFromRecordedRuns(workspace: Workspace): Promise<void> {
  const { id } = workspace.plan.state
  const recorded = workspace.library.state.runs
    .filter(({ planId, mode }) => planId === id && mode === 'real')
    .slice(0, MAX_CALIBRATION_RUNS)
  const measured = await workspace.getService('forecastWorker').calibrate(recorded.map((run) => run.id))
  if (measured.size === 0)
    return workspace.notices.show({
      severity: 'info',
      title: t('forecast.noHistory'),
    })
  const applyCalibration = (draft: Draft, [node, simulate]: [string, object]): Draft =>
    updateNode(draft, node, (definition) => ({
      ...definition,
      simulate: { ...(isObject(definition.simulate) && definition.simulate), ...simulate },
    }))
  if (workspace.plan.state.id !== id || !editPlan(workspace, (draft) => [...measured].reduce(applyCalibration, draft)))
    return
  workspace.notices.show({
    lifetime: 'until edited',
    severity: 'info',
    title: t('forecast.calibrated', {
      count: measured.size,
      runs: t('forecast.realRunCount', { count: recorded.length }),
    }),
    action: { label: t('common.undo'), run: () => undoEdit(workspace) },
  })
}

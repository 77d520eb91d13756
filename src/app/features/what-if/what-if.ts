import { getChild, isObject } from '../../../plan/values/json.ts'
import { updateNode, type Draft } from '../../editing/draft.ts'
import { rerunSimulated } from '../../state/runs/run-commands.ts'
import type { Workspace } from '../../state/workspace.ts'
import { t } from '../../ui/i18n/translate.ts'

/**
 * Reruns the open simulation with the same seed. Node `id` takes the branch case `takenCase`, or fails if that is null.
 * Changes apply to the run's plan and pins, so they accumulate until the next normal run. The draft is not modified.
 */
export function simulateWhatIf(workspace: Workspace, id: string, takenCase: string | null): Promise<void> {
  const { header, pins = workspace.plan.getActivePins() } = workspace.run!.log
  const { plan, seed, input } = header
  if (takenCase !== null)
    return rerunSimulated(workspace, { plan: plan as Draft, pins: { ...pins, [id]: takenCase }, seed, input })
  const failingPlan = updateNode(plan as Draft, id, (node) => {
    const { rounds: _rounds, ...script } = isObject(node.simulate) ? node.simulate : {}
    const latency = script.latency ?? getChild(getChild(script.attempts, 0), 'latency')
    return {
      ...node,
      simulate: {
        ...script,
        ...(latency !== undefined && { latency }),
        fail_rate: 1,
        attempts: [{ error: t('canvas.whatIfError') }],
      },
    }
  })
  return rerunSimulated(workspace, {
    plan: failingPlan,
    pins: Object.fromEntries(Object.entries(pins).filter(([pinnedId]) => pinnedId !== id)),
    seed,
    input,
  })
}

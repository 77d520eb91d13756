import type { RunState } from '../../../core/log/run-state.ts'
import { isError } from '../../../plan/problem.ts'
import type { Answer } from '../../../runtime/tool.ts'
import { isEqualIgnoringLayout, type Draft } from '../../editing/draft.ts'
import type { ForkPoint, NewRunRequest } from '../../services/workers/run-worker.ts'
import type { WorkerConfig } from '../../services/workers/worker-config.ts'
import { t } from '../../ui/i18n/translate.ts'
import { getDefaultInput } from '../debug-settings.ts'
import { reportIfTextInvalid } from '../editing/edit-plan.ts'
import type { OpenRun } from '../run-session.ts'
import { isRunOfActivePlan, reportIfPlanHidden } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { Consent } from './consent.ts'
import { applyTypedPins } from './held-edits.ts'
import { hostRun } from './hosted-run.ts'
import { getPermissionsWithPins, listPinChanges } from './live-pins.ts'
import { getPlanPermissions, getRunPermissions, type RequiredPermissions } from './required-permissions.ts'
import { getRunSetup } from './run-setup.ts'
import { checkHostedRunServer } from './server-check.ts'

const UNATTENDED_OPTIONS = { speed: Infinity, breakpoints: [] }

/**
 * Starts a run of the active plan. If `unattended`, the run ignores breakpoints, never prompts the user, and simulates at
 * unlimited speed.
 */
export async function startRun(
  workspace: Workspace,
  {
    runTo,
    input: selectedInput,
    unattended,
  }: Pick<WorkerConfig, 'runTo'> & Pick<NewRunRequest, 'input' | 'unattended'> = {},
): Promise<void> {
  if (reportIfPlanHidden(workspace) || reportIfTextInvalid(workspace) || !(await applyTypedPins(workspace))) return
  const { id, draft, checked } = workspace.plan.state
  const { mode } = workspace.view.state
  if (checked.problems.some(isError)) {
    workspace.view.setDrawer('problems')
    workspace.view.setShowing('plan')
    return workspace.notices.show({
      severity: 'error',
      title: t('runs.planInvalid'),
      lines: [t('runs.planInvalidHint')],
    })
  }
  const pins = workspace.plan.getActivePins()
  const input =
    selectedInput === undefined
      ? getDefaultInput(draft, workspace.plan.debugSettings.state.earlierTurns)
      : selectedInput
  if (
    mode === 'real' &&
    !(await workspace.getExtension(Consent).requestConsent(id, getPlanPermissions(checked, input, pins)))
  )
    return
  const seed = crypto.getRandomValues(new Uint16Array(1))[0]!
  await hostRun(workspace, { layout: workspace.plan.getRenderedLayout(), draft, planId: id }, (worker, listener) =>
    worker.start(
      { plan: draft, planId: id, mode, seed, input, pins, unattended },
      { ...getRunSetup(workspace), runTo, ...(unattended && UNATTENDED_OPTIONS) },
      listener,
    ),
  )
}

/** Replays the forecast sample with `seed` as a normal simulated run. */
export async function openSample(workspace: Workspace, plan: Draft, seed: number): Promise<void> {
  const { id: planId, draft } = workspace.plan.state
  const sample = { plan, planId, mode: 'simulated', seed, unattended: true } as const
  const origin = {
    layout: workspace.plan.getRenderedLayout(),
    draft: isEqualIgnoringLayout(plan, draft) ? draft : null,
    planId,
  }
  workspace.view.setDrawer('gantt')
  await hostRun(workspace, origin, (worker, listener) =>
    worker.start(sample, { ...getRunSetup(workspace), ...UNATTENDED_OPTIONS }, listener),
  )
}

/** Simulates a `variation` of the active run, after stopping that run if it is still executing. */
export async function rerunSimulated(
  workspace: Workspace,
  variation: Pick<NewRunRequest, 'plan' | 'pins' | 'seed' | 'input'>,
): Promise<void> {
  const run = workspace.run!.state
  await workspace.host.stopRun()
  await hostRun(workspace, run, (worker, listener) =>
    worker.start(
      { ...variation, planId: workspace.plan.state.id, mode: 'simulated' },
      getRunSetup(workspace),
      listener,
    ),
  )
}

/** Returns whether the run may make its calls. Simulated runs make no calls, so they skip the consent dialog. */
export async function ensureConsent(
  workspace: Workspace,
  { planId, history: { state } }: OpenRun,
  getPermissions: (state: RunState) => RequiredPermissions,
): Promise<boolean> {
  return (
    state.header.mode === 'simulated' ||
    workspace.getExtension(Consent).requestConsent(planId ?? state.header.id, getPermissions(state))
  )
}

/** Resumes the active run after a reload or a closed tab interrupted it. */
export async function resumeRun(workspace: Workspace, initialAnswer?: [node: string, answer: Answer]): Promise<void> {
  const run = workspace.run!.state
  const { state } = run.history
  if (isRunOfActivePlan(workspace) && !(await applyTypedPins(workspace))) return
  // Read from the database, because the run's plan may not be the active one.
  const debugSettings =
    run.planId === null ? undefined : await workspace.getService('store').getDebugSettings(run.planId)
  const pinChanges = debugSettings ? listPinChanges(state, debugSettings) : []
  if (!(await ensureConsent(workspace, run, () => getPermissionsWithPins(state, pinChanges)))) return
  await hostRun(workspace, run, (worker, listener) =>
    worker.resume(state.header.id, { ...getRunSetup(workspace), pinChanges }, listener, initialAnswer),
  )
}

export async function startFork(workspace: Workspace, forkPoint: ForkPoint): Promise<void> {
  const run = workspace.run!.state
  const { header, compiled } = run.history.state
  const { id: planId, draft, checked } = workspace.plan.state
  const editedPlan = run.planId === planId ? { plan: draft, planId } : null
  const { createForkState } = await import('../../../analysis/fork/fork.ts')
  const request = { ...forkPoint, plan: editedPlan ? checked : compiled }
  if (!(await ensureConsent(workspace, run, (state) => getRunPermissions(state, createForkState(state, request)))))
    return
  await hostRun(
    workspace,
    editedPlan ? { layout: workspace.plan.getRenderedLayout(), draft, planId } : run,
    (worker, listener) => worker.fork(header.id, forkPoint, editedPlan, getRunSetup(workspace), listener),
  )
}

export async function submitAnswer(workspace: Workspace, node: string, reply: Answer): Promise<void> {
  if (!workspace.host.state.isHosting) await resumeRun(workspace, [node, reply])
  else if (await checkHostedRunServer(workspace)) await workspace.getService('runWorker').answerQuestion(node, reply)
}

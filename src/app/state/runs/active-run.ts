import { RunHistory } from '../../../core/log/history.ts'
import type { RunState } from '../../../core/log/run-state.ts'
import { jsonEquals, type JsonObject } from '../../../plan/values/json.ts'
import { t } from '../../ui/i18n/translate.ts'
import { resolveLayout } from '../compute-layout.ts'
import type { RunSession } from '../run-session.ts'
import type { Workspace } from '../workspace.ts'

/** Activates `session` and closes the run that was active. */
export function replaceActiveRun(workspace: Workspace, session: RunSession): void {
  const previous = workspace.run
  workspace.activateRun(session)
  if (previous) workspace.closeRun(previous)
}

export function closeRun(workspace: Workspace): void {
  if (workspace.run) workspace.closeRun(workspace.run)
  workspace.view.reset('plan')
}

/** Throws if this tab hosts a run, which must not be replaced implicitly. */
export function assertNotHosting({ host }: Workspace): void {
  if (host.state.isHosting) throw new Error(t('runs.inProgress'))
}

/** Shows `state` in place of the active run. Throws if this tab hosts a run. */
export async function showRun(workspace: Workspace, state: RunState): Promise<void> {
  const plan = state.header.plan as JsonObject
  const layout = await resolveLayout(workspace, plan, state.compiled.graph)
  assertNotHosting(workspace)
  const { id, draft } = workspace.plan.state
  const storedRun = workspace.library.state.runs.find((run) => run.id === state.header.id)
  const isSamePlan = jsonEquals({ version: 1, ...draft, layout: null }, { ...plan, layout: null })
  const session = workspace.openRun({
    history: RunHistory.getShared(state),
    layout,
    draft: isSamePlan ? draft : null,
    planId: isSamePlan ? id : (storedRun?.planId ?? null),
    isExternal: storedRun?.sent !== undefined,
  })
  replaceActiveRun(workspace, session)
  workspace.view.reset('run')
}

/** Updates the active run to `state` if both have the same id. Returns whether they do. */
export async function updateActiveRun(workspace: Workspace, state: RunState): Promise<boolean> {
  const { view } = workspace
  const isActive = (): boolean => workspace.run?.id === state.header.id
  if (!isActive()) return false
  if (workspace.run!.log !== state) {
    const layout = await resolveLayout(workspace, state.header.plan as JsonObject, state.compiled.graph)
    if (!isActive()) return false
    workspace.run!.replaceHistory(RunHistory.getShared(state), layout)
    // A trace's graph is rebuilt as spans are received. The viewport is refitted until the user selects a node.
    if (view.state.showing === 'run' && view.state.selected.length === 0) view.fitViewport()
  }
  workspace.run!.publishNewEvents()
  return true
}

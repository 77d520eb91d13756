import { isEqualIgnoringLayout, type Draft } from '../editing/draft.ts'
import { t } from '../ui/i18n/translate.ts'
import type { RunSession } from './run-session.ts'
import type { Workspace } from './workspace.ts'

export type RunOrigin = 'page' | 'tab' | 'program' | 'trace'

/** Returns the active run if the canvas shows it. */
export function getShownRun({ view, run }: Workspace): RunSession | null {
  return view.state.showing === 'run' ? run : null
}

function isRunOfDraft(run: RunSession | null, draft: Draft): boolean {
  return !run || (run.state.draft !== null && isEqualIgnoringLayout(run.state.draft, draft))
}

/** Returns whether the canvas shows the current draft, or a run of it. */
export function isShownPlanEditable(workspace: Workspace): boolean {
  return isRunOfDraft(getShownRun(workspace), workspace.plan.state.draft)
}

/** Returns false while the planner's preview replaces the plan and the run. */
export function isCanvasShown({ view }: Workspace): boolean {
  return view.state.preview === null
}

/** Returns whether the canvas shows the current draft of the active plan, or a run of it, and no preview. */
export function isPlanShown(workspace: Workspace): boolean {
  return isCanvasShown(workspace) && isShownPlanEditable(workspace)
}

export function isRunOfActivePlan({ plan, run }: Workspace): boolean {
  return run?.state.planId === plan.state.id
}

/** Returns whether the active run is on the canvas, or in the timeline below a version of its plan. */
export function isRunShown(workspace: Workspace): boolean {
  return isCanvasShown(workspace) && (getShownRun(workspace) !== null || isRunOfActivePlan(workspace))
}

/** Returns whether the canvas shows the plan that the active run executes, so that all its next calls are visible. */
export function isRunPlanShown(workspace: Workspace): boolean {
  const { view, plan, run } = workspace
  return isRunShown(workspace) && (view.state.showing === 'run' || isRunOfDraft(run, plan.state.draft))
}

/** Returns whether the nodes on the canvas belong to a version of the active plan, which owns the breakpoints and pins. */
export function areDebugSettingsShown(workspace: Workspace): boolean {
  return workspace.view.state.showing === 'plan' || isRunOfActivePlan(workspace)
}

/** Returns true, after notifying the user, if the canvas shows a run of another plan or of another version. */
export function reportIfPlanHidden(workspace: Workspace): boolean {
  if (isShownPlanEditable(workspace)) return false
  workspace.notices.show({ severity: 'info', lifetime: 'until edited', title: t('inspector.pressEdit') })
  return true
}

/** Returns whether this tab is starting or hosting a run, or the active run is executing elsewhere. */
export function isActiveRunLive({ host, run }: Workspace): boolean {
  return host.state.isHosting || (run?.isLive ?? false)
}

/**
 * Returns the origin of the active run, or `tab` while another tab hosts it. Only a `page` run can be resumed or
 * answered in this tab.
 */
export function getRunOrigin({ host, run }: Workspace): RunOrigin {
  const { isHosting, hostedRunIds, incomingRunIds } = host.state
  if (!run) return 'page'
  if (run.log.header.imported) return 'trace'
  if (run.state.isExternal || incomingRunIds.has(run.id)) return 'program'
  return !isHosting && hostedRunIds.has(run.id) ? 'tab' : 'page'
}

export function isSourceShown(workspace: Workspace): boolean {
  const { sourceOpen, presenting } = workspace.view.state
  return sourceOpen && !presenting && isShownPlanEditable(workspace)
}

/** Returns whether the active run has neither ended nor is executing anywhere. */
export function isActiveRunInterrupted(workspace: Workspace): boolean {
  return workspace.run !== null && !workspace.run.log.ended && !isActiveRunLive(workspace)
}

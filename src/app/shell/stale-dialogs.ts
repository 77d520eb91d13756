import type { Draft } from '../editing/draft.ts'
import { Consent } from '../state/runs/consent.ts'
import type { Workspace } from '../state/workspace.ts'

interface DialogTarget {
  planId: string
  draft: Draft
  runId: string | undefined
}

function getDialogTarget({ plan, run }: Workspace): DialogTarget {
  return { planId: plan.state.id, draft: plan.state.draft, runId: run?.id }
}

function closeDialogsOn(workspace: Workspace, change: 'switch' | 'edit'): void {
  const { registry, view } = workspace
  workspace.getExtension(Consent).declineRequest()
  const closesOn = registry.dialogs.get(view.state.dialog ?? '')?.closesOn
  if (closesOn === 'edit' || closesOn === change) view.closeDialog()
}

/**
 * Closes dialogs whose plan or run is replaced, for example by a dropped file or a change on disk, so that they cannot
 * act on the replacement.
 */
export function closeStaleDialogs(workspace: Workspace): void {
  let target = getDialogTarget(workspace)
  workspace.subscribeToAll(() => {
    const previous = target
    const { planId, draft, runId } = (target = getDialogTarget(workspace))
    if (draft !== previous.draft) closeDialogsOn(workspace, planId === previous.planId ? 'edit' : 'switch')
    // A dialog stays open while the runs that it starts are hosted.
    if (runId !== previous.runId && !workspace.host.state.isHosting) closeDialogsOn(workspace, 'switch')
  })
}

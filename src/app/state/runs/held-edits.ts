import { findDraftNode, toPlanId } from '../../editing/draft.ts'
import { t, translateError } from '../../ui/i18n/translate.ts'
import type { PendingEdit } from '../pending-edits.ts'
import type { RunSession } from '../run-session.ts'
import type { Workspace } from '../workspace.ts'

async function applyEdit(workspace: Workspace, { kind, node, value, error }: PendingEdit): Promise<void> {
  if (value === undefined) throw new Error(error)
  if (kind === 'pin') workspace.plan.debugSettings.setPin(node, value)
  else
    await workspace
      .getService('runWorker')
      .act(node, kind === 'params' ? { kind, params: value } : { kind: 'output', output: value })
}

/** Applies `edits`. At the first rejected edit, notifies the user and returns false. */
export async function applyEdits(workspace: Workspace, edits: readonly PendingEdit[]): Promise<boolean> {
  // Unparsable edits are sorted first, so that they are reported before any other edit is applied.
  for (const edit of edits.toSorted((a, b) => Number(a.value !== undefined) - Number(b.value !== undefined))) {
    try {
      await applyEdit(workspace, edit)
      workspace.pendingEdits.discard(edit)
    } catch (error) {
      workspace.pendingEdits.reportBlockingEdit(edit, translateError(error))
      return false
    }
  }
  return true
}

/** Applies the pending pin edits of the open plan. Notifies the user and returns false if one is invalid. */
export function applyTypedPins(workspace: Workspace): Promise<boolean> {
  return applyEdits(workspace, listTypedPins(workspace))
}

function listTypedPins(workspace: Workspace): PendingEdit[] {
  const { id, draft } = workspace.plan.state
  return workspace.pendingEdits.list(id, 'pin').filter(({ node }) => findDraftNode(draft, toPlanId(node)))
}

/** The runs whose pending edits are being applied. */
const continuingRuns = new WeakSet<RunSession>()

/** Applies the params, outputs and pins typed during a pause, then calls `sendCommand` unless one was rejected. */
export async function continueWithEdits(workspace: Workspace, sendCommand: () => Promise<void>): Promise<void> {
  const run = workspace.run!
  if (continuingRuns.has(run)) return
  const state = run.log
  const heldEdits = workspace.pendingEdits
    .list(state.header.id, 'params', 'output')
    .filter(({ node }) => state.findNode(node)?.hold)
  const unsent = heldEdits.find(({ kind, node }) => kind === 'params' && state.findNode(node)!.hold!.at !== 'before')
  if (unsent) return workspace.pendingEdits.reportBlockingEdit(unsent, t('debugger.retryToApply'))
  continuingRuns.add(run)
  try {
    if (await applyEdits(workspace, [...heldEdits, ...listTypedPins(workspace)])) await sendCommand()
  } finally {
    continuingRuns.delete(run)
  }
}

import { toPlanId } from '../../../plan/ids.ts'
import { getParentId, type Draft } from '../../editing/draft.ts'
import type { Layout } from '../../editing/edits.ts'
import { joinId } from '../../editing/renames.ts'
import { t } from '../../ui/i18n/translate.ts'
import type { PendingEdit } from '../pending-edits.ts'
import { replaceDraft } from '../plan-document.ts'
import { reportIfPlanHidden } from '../visibility.ts'
import type { Workspace } from '../workspace.ts'
import { applyNameEdit, isEditCurrent } from './pending-field-edits.ts'

function reportIfYamlInvalid({ plan, view, notices }: Workspace): boolean {
  plan.flushUnparsedText()
  if (plan.state.document.textIs !== 'broken') return false
  view.setSourceOpen(true)
  notices.show({
    severity: 'error',
    lifetime: 'until edited',
    title: t('editing.invalidYaml'),
  })
  return true
}

/**
 * Applies `transform` to the active plan's draft and returns whether the plan changed. `autoLayout` positions nodes
 * without writing to the plan. `baseText`, if set, is patched to the new draft instead of the document's text.
 */
export function editPlan(
  workspace: Workspace,
  transform: (draft: Draft) => Draft,
  mergeKey?: string,
  autoLayout?: Layout,
  baseText?: string,
): boolean {
  const { plan } = workspace
  plan.flushUnparsedText()
  const { document, draft } = plan.state
  const next = transform(draft)
  if (next === draft || reportIfPlanHidden(workspace) || reportIfYamlInvalid(workspace)) return false
  const edited = { ...replaceDraft(document, next), autoLayout, ...(baseText !== undefined && { text: baseText }) }
  plan.commitDocument(edited, mergeKey)
  return true
}

export function undoEdit(workspace: Workspace): void {
  if (!reportIfPlanHidden(workspace)) workspace.plan.undo()
}

export function redoEdit(workspace: Workspace): void {
  if (!reportIfPlanHidden(workspace)) workspace.plan.redo()
}

function listCurrentEdits({ plan, pendingEdits }: Workspace, ...kinds: PendingEdit['kind'][]): PendingEdit[] {
  const { id, draft } = plan.state
  return pendingEdits.list(id, ...kinds).filter((pending) => isEditCurrent(draft, pending))
}

/** Applies the valid pending name edits from the inspector. A renamed node stays selected. */
export function applyPendingNames(workspace: Workspace): void {
  const { view, pendingEdits } = workspace
  const pending = listCurrentEdits(workspace, 'name').find(({ error }) => error === undefined)
  if (!pending || reportIfPlanHidden(workspace) || reportIfYamlInvalid(workspace)) return
  const { node, path, text } = pending
  pendingEdits.discard(pending)
  editPlan(workspace, (draft) => applyNameEdit(draft, pending))
  if (path?.[0] === 'id' && view.state.selected.map(toPlanId).includes(node))
    view.selectNodes([joinId(getParentId(node), text)])
  applyPendingNames(workspace)
}

/**
 * Applies all pending text to the plan. Returns true, after showing an error, if the YAML or a field is invalid: acting
 * on the last valid plan would ignore that text.
 */
export function reportIfTextInvalid(workspace: Workspace): boolean {
  if (reportIfYamlInvalid(workspace)) return true
  applyPendingNames(workspace)
  const [invalid] = listCurrentEdits(workspace, 'name', 'field')
  if (invalid) workspace.pendingEdits.reportBlockingEdit(invalid, invalid.error!)
  return invalid !== undefined
}

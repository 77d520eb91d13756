import { isEditCurrent } from '../../state/editing/pending-field-edits.ts'
import { usePlan, useShallow, useStoreState, useWorkspace } from '../../state/hooks.tsx'

/** Returns whether the YAML pane or a field contains text that is not applied to the document, and so is not saved. */
export function useHasUnappliedText(): boolean {
  const { pendingEdits } = useWorkspace()
  const planId = usePlan(({ id }) => id)
  const edits = useStoreState(
    pendingEdits,
    useShallow(() => pendingEdits.list(planId, 'name', 'field')),
  )
  const hasFieldText = usePlan(({ draft }) => edits.some((edit) => isEditCurrent(draft, edit)))
  return usePlan(({ unparsed }) => unparsed !== undefined) || hasFieldText
}

import { useState, type ReactNode } from 'react'
import { setAtPath } from '../../editing/draft.ts'
import { editPlan } from '../../state/editing/edit-plan.ts'
import { useDerivedState, usePlan, useShownRun, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { getPlanTitle } from '../../state/plan-document.ts'
import { isShownPlanEditable } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'

export function PlanTitle(): ReactNode {
  const workspace = useWorkspace()
  const title = usePlan(({ document }) => getPlanTitle(document) ?? '')
  const hasName = usePlan(({ draft }) => draft.name !== undefined)
  // Prevents the file's base name from reappearing in a field that the user has just cleared.
  const [isCleared, setCleared] = useState(false)
  const run = useShownRun()
  const editable = useDerivedState(isShownPlanEditable)
  const planId = usePlan(({ id }) => id)
  const fileName = useStoreState(workspace.saveStatus, ({ filePlan }) =>
    filePlan?.planId === planId ? filePlan.name : undefined,
  )
  return (
    <input
      className="plan-name"
      aria-label={t('shell.title')}
      placeholder={fileName ?? t('common.untitled')}
      readOnly={!editable}
      value={editable ? (isCleared && !hasName ? '' : title) : ((run && workspace.library.getRunTitle(run)) ?? '')}
      onChange={({ target }) => {
        setCleared(target.value === '')
        editPlan(workspace, (draft) => setAtPath(draft, ['name'], target.value || undefined), 'name')
      }}
      onBlur={() => setCleared(false)}
    />
  )
}

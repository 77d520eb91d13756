import { History, Pencil, RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import { useDerivedState, useView, useWorkspace } from '../../state/hooks.tsx'
import { editRunPlan } from '../../state/library/open-plan.ts'
import { resumeRun } from '../../state/runs/run-commands.ts'
import { getRunOrigin, isActiveRunInterrupted, isRunPlanShown } from '../../state/visibility.ts'
import type { Workspace } from '../../state/workspace.ts'
import { t } from '../../ui/i18n/translate.ts'

function canResumeRun(workspace: Workspace): boolean {
  return isActiveRunInterrupted(workspace) && getRunOrigin(workspace) === 'page' && isRunPlanShown(workspace)
}

/** The buttons after the status of the active run. */
export function RunStatusActions(): ReactNode {
  const workspace = useWorkspace()
  const isRunOnCanvas = useView(({ showing }) => showing === 'run')
  const canResume = useDerivedState(canResumeRun)
  return (
    <>
      {canResume && (
        <button className="primary" onClick={() => void resumeRun(workspace)}>
          <RotateCw size={13} />
          {t('common.resume')}
        </button>
      )}
      <CommandButton id="fork" variant="quiet" />
      <CommandButton id="compare" />
      {isRunOnCanvas ? (
        <button className="quiet" onClick={() => void editRunPlan(workspace)}>
          <Pencil size={13} />
          {t('common.edit')}
        </button>
      ) : (
        <button className="quiet" onClick={() => workspace.view.setShowing('run')}>
          <History size={13} />
          {t('common.show')}
        </button>
      )}
    </>
  )
}

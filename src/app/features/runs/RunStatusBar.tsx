import type { ReactNode } from 'react'
import { Slot } from '../../components/Slot.tsx'
import { useDerivedState, useOptionalRun, useWorkspace } from '../../state/hooks.tsx'
import { isActiveRunInterrupted, isRunShown } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { StatusLabel } from '../../ui/status.tsx'

/** The toolbar above the canvas that shows the status of the active run, if any. */
export function RunStatusBar(): ReactNode {
  const { library } = useWorkspace()
  const header = useOptionalRun(({ history }) => history.state.header)
  const status = useOptionalRun(({ history, seq }) => history.getStatusAt(seq))
  const isAtEnd = useOptionalRun(({ seq, length }) => seq === length)
  const isInterrupted = useDerivedState(isActiveRunInterrupted)
  const otherRunTitle = useDerivedState((workspace) =>
    workspace.run && !isRunShown(workspace) ? library.getRunTitle(workspace.run.state) || t('common.untitled') : null,
  )
  if (!header || !status) return <div hidden data-run-status="idle" />
  return (
    <div className="floating-toolbar" data-run-status={status}>
      {otherRunTitle && <span className="clip">{otherRunTitle}</span>}
      <Slot name="canvas.runTags" header={header} />
      <span role="status">
        {isInterrupted && isAtEnd ? (
          <StatusLabel status="paused" label={t('status.interrupted')} />
        ) : (
          <StatusLabel status={status} />
        )}
      </span>
      <Slot name="canvas.runActions" />
    </div>
  )
}

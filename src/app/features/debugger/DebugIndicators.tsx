import { Pin } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDebugSettings, useDerivedState, useWorkspace } from '../../state/hooks.tsx'
import { areDebugSettingsShown, getRunOrigin } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'

/** Renders a card's breakpoint toggle and, when a plan is shown, its pin badge. */
export function DebugIndicators({ id, inRun }: { id: string; inRun: boolean }): ReactNode {
  const workspace = useWorkspace()
  const hasBreakpoint = useDebugSettings(({ breakpoints }) => breakpoints.some(({ node }) => node === id))
  const pinned = useDebugSettings(({ pins }) => !inRun && Object.hasOwn(pins, id))
  const isExternalRun = useDerivedState(getRunOrigin) !== 'page'
  const isShown = useDerivedState(areDebugSettingsShown)
  if (inRun && (isExternalRun || !isShown)) return null
  const label = t('debugger.breakpointOn', { id })
  return (
    <>
      <button
        className="breakpoint nodrag"
        tabIndex={-1}
        aria-label={label}
        title={label}
        aria-pressed={hasBreakpoint}
        onClick={() =>
          hasBreakpoint
            ? workspace.plan.debugSettings.clearBreakpoints(id)
            : workspace.plan.debugSettings.toggleBreakpoint(id, 'before')
        }
      />
      {pinned && (
        <span className="card-badge pinned">
          <Pin size={10} />
          {t('canvas.pinned')}
        </span>
      )}
    </>
  )
}

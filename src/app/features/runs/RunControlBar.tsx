import type { ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import { useDerivedState, useView, useWorkspace } from '../../state/hooks.tsx'
import { isShownPlanEditable } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'

export function RunControlBar(): ReactNode {
  const workspace = useWorkspace()
  const selectedMode = useView((view) => view.mode)
  // While this tab hosts a run, the Run button continues it in that run's mode.
  const hostedMode = useDerivedState(({ host, run }) => (host.state.isHosting ? run?.log.header.mode : undefined))
  const editable = useDerivedState(isShownPlanEditable)
  const mode = hostedMode ?? selectedMode
  return (
    <div className="run-controls">
      <div className="segments" role="radiogroup" aria-label={t('common.mode')}>
        {(['simulated', 'real'] as const).map((option) => (
          <label key={option}>
            <input
              type="radio"
              name="mode"
              checked={mode === option}
              disabled={hostedMode !== undefined && hostedMode !== option}
              onChange={() => workspace.view.setMode(option)}
            />
            {option === 'real' ? t('common.real') : t('common.simulated')}
          </label>
        ))}
      </div>
      <CommandButton id="run" variant="primary" disabledHint={editable ? undefined : t('shell.pressEdit')} />
      <CommandButton id="input" />
      <CommandButton id="pause" />
      <CommandButton id="step" />
      <CommandButton id="stop" />
    </div>
  )
}

import { useState, type ReactNode } from 'react'
import type { Breakpoint } from '../../../core/scheduler/breakpoints.ts'
import { getOwn, type Json } from '../../../plan/values/json.ts'
import { getConditionError } from '../../state/debug-settings.ts'
import { useDebugSettings, useDerivedState, usePendingEdit, usePlan, useWorkspace } from '../../state/hooks.tsx'
import { areDebugSettingsShown } from '../../state/visibility.ts'
import { Field, Section } from '../../ui/Field.tsx'
import { t, type LabelKey } from '../../ui/i18n/translate.ts'
import { ValueEditor } from './ValueEditor.tsx'

const BREAKPOINT_OPTIONS: readonly [Breakpoint['on'], LabelKey][] = [
  ['before', 'debugger.breakBefore'],
  ['result', 'debugger.breakOnResult'],
  ['failure', 'debugger.breakOnFailure'],
]

/** Edits the breakpoints and the pin of node `id`. `suggested` is the initial value of a new pin. */
export function DebugSection({ id, suggested }: { id: string; suggested: Json }): ReactNode {
  const workspace = useWorkspace()
  const breakpoints = useDebugSettings((debugSettings) => debugSettings.breakpoints).filter(({ node }) => node === id)
  const pin = useDebugSettings(({ pins }) => getOwn(pins, id))
  const pinTarget = { kind: 'pin', scope: usePlan((plan) => plan.id), node: id } as const
  const [hadTypedPin] = useState(usePendingEdit(pinTarget) !== undefined)
  const when = breakpoints[0]?.when ?? ''
  if (!useDerivedState(areDebugSettingsShown)) return null
  return (
    <Section title={t('debugger.sectionTitle')} open={breakpoints.length > 0 || pin !== undefined || hadTypedPin}>
      <div className="button-row" role="group" aria-label={t('common.stop')}>
        {BREAKPOINT_OPTIONS.map(([on, label]) => (
          <label key={on} className="check">
            <input
              type="checkbox"
              checked={breakpoints.some((breakpoint) => breakpoint.on === on)}
              onChange={() => workspace.plan.debugSettings.toggleBreakpoint(id, on)}
            />
            {t(label)}
          </label>
        ))}
      </div>
      {breakpoints.length > 0 && (
        <Field label={t('debugger.breakpointCondition')} error={getConditionError(when)}>
          <input
            className="code"
            spellCheck={false}
            placeholder="$.index == 3"
            value={when}
            onChange={({ target }) => workspace.plan.debugSettings.setBreakCondition(id, target.value)}
          />
        </Field>
      )}
      <ValueEditor
        target={pinTarget}
        label={pin === undefined ? t('debugger.outputToPin') : t('debugger.pinnedOutput')}
        value={pin === undefined ? suggested : pin}
        action={pin === undefined ? t('debugger.pin') : t('debugger.updatePin')}
        onApply={(output) => workspace.plan.debugSettings.setPin(id, output)}
      />
      {pin !== undefined && (
        <button
          className="small"
          onClick={() => (
            workspace.pendingEdits.discard(pinTarget),
            workspace.plan.debugSettings.setPin(id, undefined)
          )}
        >
          {t('debugger.unpin')}
        </button>
      )}
      <p className="hint">{t('debugger.pinHint')}</p>
    </Section>
  )
}

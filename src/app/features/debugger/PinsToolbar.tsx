import { Pin, PinOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDebugSettings, useDerivedState, usePlan, usePlanSession, useShallow } from '../../state/hooks.tsx'
import { areDebugSettingsShown } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Menu, MenuItem } from '../../ui/Menu.tsx'

/**
 * Lists every pin that the next run will use, including those in a collapsed group, on one loop item or outside the
 * viewport.
 */
export function PinsToolbar(): ReactNode {
  useDebugSettings((debugSettings) => debugSettings.pins)
  const plan = usePlanSession()
  const isShown = useDerivedState(areDebugSettingsShown)
  const ids = usePlan(useShallow(() => Object.keys(plan.getActivePins())))
  if (!isShown || ids.length === 0) return null
  return (
    <div className="floating-toolbar pins-toolbar">
      <Menu
        trigger={
          <button className="quiet">
            <Pin size={13} />
            {t('debugger.pinnedCount', { count: ids.length })}
          </button>
        }
      >
        {ids.map((id) => (
          <MenuItem
            key={id}
            icon={PinOff}
            label={t('debugger.unpinNode', { id })}
            onSelect={() => plan.debugSettings.setPin(id, undefined)}
          />
        ))}
      </Menu>
    </div>
  )
}

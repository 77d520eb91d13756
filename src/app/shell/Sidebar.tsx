import type { ReactNode } from 'react'
import { Slot } from '../components/Slot.tsx'
import { useWorkspace } from '../state/hooks.tsx'
import { t } from '../ui/i18n/translate.ts'

const SIDEBAR_SLOTS = ['sidebar.top', 'sidebar.bottom'] as const

export function Sidebar(): ReactNode {
  const { registry } = useWorkspace()
  if (SIDEBAR_SLOTS.every((name) => registry.listSlotComponents(name).length === 0)) return null
  return (
    <nav className="sidebar" aria-label={t('shell.sidebar')}>
      {SIDEBAR_SLOTS.map((name) => (
        <Slot key={name} name={name} />
      ))}
    </nav>
  )
}

import type { ReactNode } from 'react'
import { Slot } from '../components/Slot.tsx'

export function Toolbar({ iconUrl }: { iconUrl: string }): ReactNode {
  return (
    <header className="toolbar">
      <h1>
        <img src={iconUrl} alt="" width="20" height="20" />
        <span>dagscope</span>
      </h1>
      <Slot name="toolbar.start" />
      <Slot name="toolbar.center" />
      <span className="spacer" />
      <span className="desktop-only">
        <Slot name="toolbar.desktop" />
      </span>
      <Slot name="toolbar.end" />
    </header>
  )
}

import type { ReactNode } from 'react'
import { Slot } from '../../components/Slot.tsx'
import { t } from '../../ui/i18n/translate.ts'

/** The toolbars above the canvas. */
export function CanvasBar({ hiddenCount }: { hiddenCount: number }): ReactNode {
  return (
    <div className="canvas-bar">
      <Slot name="canvas.tools" />
      <Slot name="canvas.bar" />
      {hiddenCount > 0 && (
        <div className="floating-toolbar hint">{t('canvas.hiddenNodes', { count: hiddenCount })}</div>
      )}
      <Slot name="canvas.status" />
    </div>
  )
}

import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import { useDerivedState, useWorkspace } from '../../state/hooks.tsx'
import { isPlanShown } from '../../state/visibility.ts'
import { t } from '../../ui/i18n/translate.ts'

export function EditingTools(): ReactNode {
  const workspace = useWorkspace()
  const canAdd = useDerivedState(isPlanShown)
  return (
    <div className="floating-toolbar canvas-tools">
      <button
        className="quiet"
        aria-label={t('common.addNode')}
        disabled={!canAdd}
        onClick={() => workspace.view.openPalette({ only: 'add' })}
      >
        <Plus size={14} />
        <span>{t('common.addNode')}</span>
      </button>
      <CommandButton id="tidy" />
      <CommandButton id="find" />
    </div>
  )
}

import type { ReactNode } from 'react'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'

export function TaskProgress(): ReactNode {
  const task = useStoreState(useWorkspace().tasks, (state) => state.task)
  if (!task) return null
  return (
    <div className="floating-toolbar task-progress">
      <span className="clip">{task.label}</span>
      <progress aria-label={task.label} value={task.progress} />
      <button className="quiet" onClick={task.cancel}>
        {t('common.cancel')}
      </button>
    </div>
  )
}

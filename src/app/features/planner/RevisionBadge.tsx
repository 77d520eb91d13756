import type { ReactNode } from 'react'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { Planning } from '../../state/planner/planning.ts'
import { t } from '../../ui/i18n/translate.ts'

export function RevisionBadge({ id, inRun }: { id: string; inRun: boolean }): ReactNode {
  const changeKind = useStoreState(useWorkspace().getExtension(Planning), ({ review }) => review?.changeKinds.get(id))
  if (inRun || !changeKind) return null
  return (
    <span className={`card-badge revised status-${changeKind === 'added' ? 'done' : 'degraded'}`}>
      {changeKind === 'added' ? t('planner.added') : t('planner.changed')}
    </span>
  )
}

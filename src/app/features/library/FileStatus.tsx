import { FileCheck, FileX } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePlan, useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { useHasUnappliedText } from './use-unapplied-text.ts'

/** Shows the name of the file that the open plan is saved to, and whether the latest edit is saved. */
export function FileStatus(): ReactNode {
  const { saveStatus } = useWorkspace()
  const filePlan = useStoreState(saveStatus, (state) => state.filePlan)
  const isOpen = usePlan(({ id }) => id === filePlan?.planId)
  const hasUnappliedText = useHasUnappliedText() && isOpen
  const isSaved = filePlan?.error === undefined && !saveStatus.hasUnsavedFileEdits() && !hasUnappliedText
  if (!filePlan || (isSaved && !isOpen)) return null
  const { name } = filePlan
  const Icon = isSaved ? FileCheck : FileX
  const title = isSaved ? t('library.savedTo', { name }) : t('library.notSavedTo', { name })
  return (
    <span className="file-status hint" title={title}>
      <Icon size={14} />
      <span className="clip">{isSaved ? name : t('library.notSaved')}</span>
    </span>
  )
}

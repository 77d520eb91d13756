import type { ReactNode } from 'react'
import { t } from '../../ui/i18n/translate.ts'

export type ConflictChoice = 'replace' | 'keep both' | 'skip'

/** Asks how to handle a dropped file when a document with the same `title` has different text. */
export function ConflictPrompt({
  title,
  onChoose,
}: {
  title: string
  onChoose: (choice: ConflictChoice) => void
}): ReactNode {
  return (
    <div className="callout warning conflict-prompt" role="group" aria-label={title}>
      <span role="status">{t('settings.documentConflict', { name: title })}</span>
      <button onClick={() => onChoose('replace')}>{t('settings.replace')}</button>
      <button onClick={() => onChoose('keep both')}>{t('settings.keepBoth')}</button>
      <button onClick={() => onChoose('skip')}>{t('common.skip')}</button>
    </div>
  )
}

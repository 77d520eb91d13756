import { t } from '../../ui/i18n/translate.ts'
import type { Workspace } from '../workspace.ts'

export function createMoveKeysAction(workspace: Workspace): { label: string; run: () => void } {
  return {
    label: t('editing.moveKeys'),
    run: () =>
      void import('./move-inline-keys.ts').then(({ moveInlineKeysToSecrets }) => moveInlineKeysToSecrets(workspace)),
  }
}

/**
 * Returns true, and shows an error with a fix, if the plan contains an API key. Such a plan must not be saved to a
 * file, exported, shared as a link or sent to a model.
 */
export function reportIfPlanHasKeys(workspace: Workspace): boolean {
  workspace.plan.flushUnparsedText()
  if (!workspace.plan.state.checked.problems.some(({ code }) => code === 'key_in_plan')) return false
  workspace.notices.show({
    severity: 'error',
    lifetime: 'until edited',
    title: t('editing.inlineKey'),
    action: createMoveKeysAction(workspace),
  })
  return true
}

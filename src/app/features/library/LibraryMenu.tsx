import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { StoredPlan } from '../../../project/records.ts'
import { CommandMenuItem } from '../../components/CommandButton.tsx'
import { EXAMPLES } from '../../examples/examples.ts'
import { useStoreState, useWorkspace } from '../../state/hooks.tsx'
import { ImportBatchStore } from '../../state/library/import-batch.ts'
import { openExample, openFromLibrary } from '../../state/library/open-plan.ts'
import { getPlanTitle } from '../../state/plan-document.ts'
import { t } from '../../ui/i18n/translate.ts'
import { Menu, MenuHeading, MenuItem } from '../../ui/Menu.tsx'
import { formatShortTime } from '../../ui/short-time.ts'

function getPlanLabel(plan: StoredPlan): string {
  const { file } = plan
  const title = getPlanTitle(plan) ?? t('common.untitled')
  if (!file) return title
  return `${title} · ${file.isUnsaved ? t('shell.unsavedCopy', { name: file.name }) : file.name}`
}

export function LibraryMenu(): ReactNode {
  const workspace = useWorkspace()
  const canChoose = useStoreState(workspace.getExtension(ImportBatchStore), ({ batch }) => batch !== undefined)
  const plans = useStoreState(workspace.library, (library) => library.plans)
  return (
    <Menu
      onOpen={() => void workspace.library.refresh()}
      trigger={
        <button className="quiet">
          {t('shell.library')}
          <ChevronDown size={13} />
        </button>
      }
    >
      <CommandMenuItem id="newPlan" />
      <CommandMenuItem id="open" />
      {canChoose && <CommandMenuItem id="choose" />}
      <CommandMenuItem id="deletePlan" />
      {plans.length > 0 && <MenuHeading>{t('shell.yourPlans')}</MenuHeading>}
      {plans.map((plan) => (
        <MenuItem
          key={plan.id}
          label={getPlanLabel(plan)}
          hint={formatShortTime(plan.updated)}
          onSelect={() => void openFromLibrary(workspace, plan.id)}
        />
      ))}
      <MenuHeading>{t('common.examples')}</MenuHeading>
      {EXAMPLES.map(({ label, text }) => (
        <MenuItem key={label} label={t(label)} onSelect={() => openExample(workspace, text)} />
      ))}
    </Menu>
  )
}

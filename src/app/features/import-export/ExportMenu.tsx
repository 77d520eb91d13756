import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { CommandMenuItem } from '../../components/CommandButton.tsx'
import { t } from '../../ui/i18n/translate.ts'
import { Menu, MenuHeading } from '../../ui/Menu.tsx'

export function ExportMenu(): ReactNode {
  return (
    <Menu
      trigger={
        <button className="quiet">
          <Download size={14} />
          {t('shell.export')}
        </button>
      }
    >
      <MenuHeading>{t('shell.planExports')}</MenuHeading>
      <CommandMenuItem id="savePlan" />
      <CommandMenuItem id="share" />
      <CommandMenuItem id="exportSchema" />
      <MenuHeading>{t('shell.canvasExports')}</MenuHeading>
      <CommandMenuItem id="exportPng" />
      <CommandMenuItem id="exportSvg" />
      <CommandMenuItem id="exportMermaid" />
      <MenuHeading>{t('shell.runExports')}</MenuHeading>
      <CommandMenuItem id="saveRun" />
      <CommandMenuItem id="exportReplay" />
      <CommandMenuItem id="exportOtlp" />
    </Menu>
  )
}

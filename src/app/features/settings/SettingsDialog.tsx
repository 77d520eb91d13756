import type { ComponentType, ReactNode } from 'react'
import { useView, useWorkspace } from '../../state/hooks.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { t, type LabelKey } from '../../ui/i18n/translate.ts'
import { TabGroup, TabList, TabPanel } from '../../ui/Tabs.tsx'
import { AccessPanel } from './AccessPanel.tsx'
import { AppearancePanel } from './AppearancePanel.tsx'
import { KnowledgePanel } from './KnowledgePanel.tsx'
import { McpPanel } from './McpPanel.tsx'
import { ModelPanel } from './ModelPanel.tsx'
import { ServicesPanel } from './ServicesPanel.tsx'
import './settings.css'

const PANELS: Record<string, [title: LabelKey, Panel: ComponentType]> = {
  model: ['common.model', ModelPanel],
  services: ['common.tools', ServicesPanel],
  mcp: ['settings.mcpServers', McpPanel],
  knowledge: ['settings.knowledgeBase', KnowledgePanel],
  access: ['settings.access', AccessPanel],
}

export function SettingsDialog(): ReactNode {
  const { view } = useWorkspace()
  const closeDialog = (): void => view.closeDialog()
  const tab = useView((ui) => ui.settingsTab)
  const [title, Panel] = PANELS[tab]!
  return (
    <Dialog
      title={t('common.settings')}
      onClose={closeDialog}
      buttons={
        <>
          <AppearancePanel />
          <button className="primary" onClick={closeDialog}>
            {t('common.done')}
          </button>
        </>
      }
    >
      <TabGroup current={tab} onChange={(settingsTab) => view.openSettings(settingsTab)}>
        <div className="settings-tabs">
          <TabList label={t('common.settings')} tabs={Object.entries(PANELS).map(([id, [name]]) => [id, t(name)])} />
          <TabPanel
            value={tab}
            className="settings-panel"
            aria-labelledby={undefined}
            aria-label={t('settings.sectionTitle', { name: t(title) })}
          >
            <Panel />
          </TabPanel>
        </div>
      </TabGroup>
    </Dialog>
  )
}

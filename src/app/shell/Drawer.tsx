import { ChevronsDown, ChevronsUp } from 'lucide-react'
import { useState, type PointerEvent, type ReactNode } from 'react'
import { Slot } from '../components/Slot.tsx'
import type { DrawerPanel } from '../state/feature.ts'
import { useRunSession, useView, useWorkspace } from '../state/hooks.tsx'
import { t } from '../ui/i18n/translate.ts'
import { IconButton } from '../ui/IconButton.tsx'
import { TabGroup, TabList, TabPanel } from '../ui/Tabs.tsx'

export function Drawer(): ReactNode {
  const { registry, view } = useWorkspace()
  const panelId = useView(({ drawer }) => drawer)
  const [height, setHeight] = useState<number>()
  const panel = panelId === null ? undefined : registry.drawerPanels.get(panelId)
  const [firstPanelId = null] = registry.drawerPanels.keys()
  const resizeDrawer = ({ currentTarget, pointerId, clientY }: PointerEvent): void => {
    if (currentTarget.hasPointerCapture(pointerId))
      setHeight(Math.max(60, Math.min(innerHeight - 240, innerHeight - clientY - 40)))
  }
  return (
    <TabGroup current={panelId} onChange={(id) => view.setDrawer(id)}>
      <section className="drawer" aria-label={t('common.replay')}>
        <div
          className="drawer-grip"
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={resizeDrawer}
        />
        <div className="drawer-bar">
          <Slot name="drawer.controls" />
          <TabList
            label={t('shell.views')}
            tabs={[...registry.drawerPanels].map(([id, { label, Badge }]) => [
              id,
              <>
                {t(label)}
                {Badge && <Badge />}
              </>,
            ])}
          />
          <IconButton
            icon={panel ? ChevronsDown : ChevronsUp}
            label={panel ? t('shell.hidePanel') : t('shell.showPanel')}
            onClick={() => view.setDrawer(panel ? null : firstPanelId)}
          />
        </div>
        {panel && (
          <TabPanel value={panelId!} className={panel.isTall ? 'drawer-body tall' : 'drawer-body'} style={{ height }}>
            <PanelContent panel={panel} />
          </TabPanel>
        )}
      </section>
    </TabGroup>
  )
}

function PanelContent({ panel: { Content, needsRun } }: { panel: DrawerPanel }): ReactNode {
  const run = useRunSession()
  if (run || !needsRun) return <Content />
  return <p className="empty">{t('shell.emptyTimeline')}</p>
}

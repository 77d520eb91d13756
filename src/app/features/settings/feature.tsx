import { Settings } from 'lucide-react'
import { lazy } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import type { Feature } from '../../state/feature.ts'

const SettingsDialog = lazy(async () => ({ default: (await import('./SettingsDialog.tsx')).SettingsDialog }))

export const settingsFeature: Feature = {
  commands: {
    settings: {
      label: 'common.settings',
      icon: Settings,
      isTargetShown: null,
      perform: ({ view }) => view.openDialog('settings'),
    },
  },
  dialogs: { settings: { Content: SettingsDialog } },
  slots: { 'toolbar.end': () => <CommandButton id="settings" /> },
}

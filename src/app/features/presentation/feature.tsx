import { Presentation } from 'lucide-react'
import { CommandButton } from '../../components/CommandButton.tsx'
import type { Feature } from '../../state/feature.ts'

export const presentationFeature: Feature = {
  commands: {
    present: {
      label: 'shell.present',
      icon: Presentation,
      keys: ['p'],
      isTargetShown: null,
      isChecked: ({ view }) => view.state.presenting,
      perform: ({ view }) => view.setPresenting(!view.state.presenting),
    },
  },
  slots: { 'toolbar.desktop': () => <CommandButton id="present" /> },
}

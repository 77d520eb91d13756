import { Command, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import { CommandButton } from '../../components/CommandButton.tsx'
import type { Feature } from '../../state/feature.ts'
import { useView } from '../../state/hooks.tsx'
import { isCanvasShown } from '../../state/visibility.ts'
import { CommandPalette } from './CommandPalette.tsx'
import { Palette } from './Palette.tsx'
import './palette.css'

function OpenCommandPalette(): ReactNode {
  const options = useView(({ palette }) => palette)
  return options && <CommandPalette {...options} />
}

export const paletteFeature: Feature = {
  commands: {
    commands: {
      label: 'palette.commands',
      icon: Command,
      keys: ['mod+k'],
      worksInTextInput: true,
      isTargetShown: null,
      perform: ({ view }) => view.openPalette(),
    },
    find: {
      label: 'palette.findNode',
      icon: Search,
      keys: ['/', 'mod+f'],
      isTargetShown: isCanvasShown,
      perform: ({ view }) => view.openPalette({ only: 'find' }),
    },
  },
  slots: { 'sidebar.top': Palette, 'toolbar.end': () => <CommandButton id="commands" />, overlay: OpenCommandPalette },
}
